import { isJsonObject, type Json, type JsonObject } from '../../src/engine/json.js';

export type MutableObject = Record<string, Json | undefined>;

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function asList(value: Json | undefined): readonly Json[] {
  return isList(value) ? value : [];
}

export function asObject(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function own(object: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Assignment under which `__proto__` is plain data, and `undefined` removes. */
export function setField(draft: MutableObject, key: string, value: Json | undefined): void {
  if (value === undefined) delete draft[key];
  else if (key !== '__proto__') draft[key] = value;
  else Object.defineProperty(draft, key, { value, enumerable: true, writable: true, configurable: true });
}

export function entriesOf(object: JsonObject): [string, Json][] {
  return Object.entries(object).filter((entry): entry is [string, Json] => entry[1] !== undefined);
}

export function isEmpty(object: JsonObject): boolean {
  for (const key in object) if (object[key] !== undefined) return false;
  return true;
}

/** The object with these fields set or removed; the same object if nothing differs. */
export function withFields<T extends JsonObject>(object: T, fields: JsonObject): T {
  let draft: MutableObject | undefined;
  for (const key in fields) {
    if (own(object, key) === fields[key]) continue;
    draft ??= { ...object };
    setField(draft, key, fields[key]);
  }
  return (draft ?? object) as T;
}

export function withPath<T extends JsonObject>(object: T, path: readonly string[], value: Json | undefined): T {
  const [key = '', ...rest] = path;
  if (rest.length === 0) return withFields(object, { [key]: value });
  const child = own(object, key);
  if (value === undefined && !isJsonObject(child)) return object;
  return withFields(object, { [key]: withPath(asObject(child), rest, value) });
}

/** Maps each field, dropping those mapped to `undefined`; the same object if nothing differs. */
export function mapFields(object: JsonObject, change: (value: Json, key: string) => Json | undefined): JsonObject {
  let draft: MutableObject | undefined;
  for (const key in object) {
    const value = object[key];
    const changed = value === undefined ? undefined : change(value, key);
    if (changed === value && value !== undefined) continue;
    draft ??= { ...object };
    setField(draft, key, changed);
  }
  return draft ?? object;
}

export function mapItems(list: readonly Json[], change: (item: Json, index: number) => Json): readonly Json[] {
  const changed = list.map(change);
  return changed.every((item, index) => item === list[index]) ? list : changed;
}

export function deepCopy(value: Json): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (isList(value)) return value.map(deepCopy);
  const copy: MutableObject = {};
  for (const key in value) if (value[key] !== undefined) setField(copy, key, deepCopy(value[key]));
  return copy;
}

export function compareText(a: string | undefined = '', b: string | undefined = ''): number {
  return a < b ? -1 : Number(a > b);
}

/** JSON as Go writes it: keys sorted and HTML escaped. */
export function goJson(value: Json): string {
  if (typeof value === 'string' && /^[\w ./:-]*$/.test(value)) return `"${value}"`;
  if (isList(value)) return `[${value.map(goJson).join(',')}]`;
  if (isJsonObject(value)) {
    const fields = entriesOf(value).sort(([a], [b]) => compareText(a, b));
    return `{${fields.map(([key, field]) => `${goJson(key)}:${goJson(field)}`).join(',')}}`;
  }
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const isBase64 = (text: string): boolean => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
