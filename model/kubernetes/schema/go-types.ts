// A notation for the Go structs of built-in kinds, and what a round trip through them does to JSON.

import { memoize } from '../../../src/engine/collections.js';
import { countersIn } from '../../../src/engine/counters.js';
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { isBase64, isEmpty, isList, mapFields, mapItems, own, withFields } from '../plain-data.js';
import { ANY, type Schema } from './schema.js';

type Fields = Readonly<Record<string, Schema>>;

export const text: Schema = { type: 'string' };
export const integer: Schema = { type: 'integer' };
export const flag: Schema = { type: 'boolean' };
export const intOrString: Schema = { type: 'int-or-string', go: 'pointer' };
export const pointer = (schema: Schema): Schema => ({ ...schema, go: 'pointer' });
/** A field without `omitempty`. If it is a string and a list's key, an item that lacks it has the key ''. */
export const always = (schema: Schema): Schema => ({
  ...schema,
  go: 'always',
  ...(schema === text && { default: '' }),
});
export const atomic = (schema: Schema): Schema => ({ ...schema, atomic: true });
export const mapOf = (values: Schema): Schema => ({ type: 'object', values });
export const listOf = (items: Schema): Schema => ({ type: 'array', items, atomic: true });
export const setOf = (items: Schema): Schema => ({ type: 'array', items, mergeKey: true });
/** A struct whose fields are not modelled: they are kept as given. */
export const openStruct: Schema = pointer(mapOf(ANY));

export function keyedList(items: Schema, ...keys: [string, ...string[]]): Schema {
  return { type: 'array', items, keys, mergeKey: keys[0] };
}

/** A pointer to a struct; wrap it in `always` for a struct held by value. */
export function struct(fields: Fields, complete?: Schema['complete']): Schema {
  return { type: 'object', fields: new Map(Object.entries(fields)), go: 'pointer', complete };
}

export function each(schema: Schema, names: string): Fields {
  return Object.fromEntries(names.split(' ').map((name) => [name, schema]));
}

export function defaults(values: JsonObject): (value: JsonObject) => JsonObject {
  return (value) =>
    withFields(
      value,
      mapFields(values, (fallback, key) => own(value, key) ?? fallback),
    );
}

export const time: Schema = {
  type: 'string',
  nullable: true,
  canonical: (value) => {
    if (typeof value !== 'string' || !/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(value)) return;
    // Under search, a design's time has a counter in place of its fraction.
    if (countersIn(value).length > 0) return value;
    const instant = Date.parse(value);
    return Number.isNaN(instant) ? undefined : `${new Date(instant).toISOString().slice(0, 19)}Z`;
  },
};

export const microTime: Schema = {
  ...time,
  canonical: (value) => {
    if (countersIn(String(value)).length > 0) return time.canonical?.(value);
    const [, micros] = /(\.\d{6})(?:Z|[+-])/.exec(String(value)) ?? [];
    const seconds = micros && time.canonical?.(value);
    return seconds ? String(seconds).replace('Z', `${micros}Z`) : undefined;
  },
};

/** Go's []byte, in base64. A null is stored as null, but a read shows it as the empty string. */
export const bytes: Schema = {
  type: 'string',
  nullable: true,
  goType: '[]uint8',
  canonical: (value) => {
    if (isList(value) && value.every(Number.isInteger)) return Buffer.from(value as number[]).toString('base64');
    const encoded = typeof value === 'string' ? value.replace(/[\r\n]/g, '') : '!';
    return isBase64(encoded) ? encoded : undefined;
  },
  misfit: (value) => {
    if (typeof value !== 'string') return undefined;
    const stray = value.search(/[^A-Za-z0-9+/=\r\n]/);
    return `illegal base64 data at input byte ${stray < 0 ? value.length - (value.length % 4) : stray}`;
  },
};

export function goTypeOf(schema: Schema): string {
  if (schema.goType) return schema.goType;
  if (schema.items) return `[]${goTypeOf(schema.items)}`;
  if (schema.values) return `map[string]${goTypeOf(schema.values)}`;
  const scalars: Partial<Record<Schema['type'], string>> = {
    integer: 'int64',
    'int-or-string': 'int32',
    boolean: 'bool',
  };
  return scalars[schema.type] ?? schema.type;
}

/** Thrown when JSON does not fit the Go type. */
export class Undecodable {
  constructor(
    readonly message: string,
    readonly misfit?: { readonly schema: Schema; readonly value: Json },
  ) {}
}

/** Go names the innermost struct, and then the fields that lead to the value from the top. */
function within(error: Undecodable, { goType = '' }: Schema, key: string): Undecodable {
  const placed = (_: string, struct: string): string => `Go struct field ${struct || goType.replace('v1.', '')}.${key}`;
  return new Undecodable(error.message.replace(/Go struct field (\w*)/, placed), error.misfit);
}

/** Decoding fills in defaults, and tells an empty map or list from none. Encoding does neither. */
type Pass = 'decode' | 'encode';

function zeroOf(schema: Schema, pass: Pass): Json {
  if (schema.nullable) return null;
  if (schema.fields) return decodeGo(schema, {}, pass);
  if (schema.canonical && schema.type !== 'string') return '0';
  if (schema.type === 'string') return '';
  if (schema.type === 'boolean') return false;
  return schema.type === 'integer' || schema.type === 'int-or-string' ? 0 : null;
}

function isOmitted(value: Json, pass: Pass): boolean {
  if (typeof value !== 'object' || value === null) return !value;
  return pass === 'encode' && (isList(value) ? value.length === 0 : isEmpty(value));
}

function fits(schema: Schema, value: Json): boolean {
  if (schema.type === 'array') return isList(value);
  if (schema.type === 'object') return isJsonObject(value);
  if (schema.type === 'int-or-string') return typeof value === 'string' || Number.isInteger(value);
  return schema.type === 'integer' ? Number.isInteger(value) : typeof value === schema.type;
}

const alwaysWritten = memoize(({ fields }: Schema) => [...(fields ?? [])].filter(([, child]) => child.go === 'always'));

function decodeStruct(schema: Schema, value: JsonObject, pass: Pass, stored: Json | undefined): JsonObject {
  let decoded = mapFields(value, (field, key) => {
    const declared = schema.fields?.get(key);
    const child = declared ?? schema.values;
    if (!child || (field === null && (declared || child === ANY))) return undefined;
    try {
      const result = decodeGo(child, field, pass, isJsonObject(stored) ? stored[key] : undefined);
      return declared && !declared.go && isOmitted(result, pass) ? undefined : result;
    } catch (error) {
      throw error instanceof Undecodable && declared ? within(error, schema, key) : error;
    }
  });
  for (const [key, child] of alwaysWritten(schema)) {
    if (decoded[key] === undefined) decoded = withFields(decoded, { [key]: zeroOf(child, pass) });
  }
  return pass === 'decode' && schema.complete ? schema.complete(decoded) : decoded;
}

/** The value as the Go type has it. Parts that it shares with the `stored` value are in that form already. */
export function decodeGo(schema: Schema, value: Json, pass: Pass, stored?: Json): Json {
  if (schema.type === 'any' || value === stored) return value;
  if (value === null) return zeroOf(schema, pass);
  const spelt = schema.canonical ? schema.canonical(value) : fits(schema, value) ? value : undefined;
  if (spelt === undefined) {
    const found = isList(value) ? 'array' : typeof value === 'boolean' ? 'bool' : typeof value;
    const mismatch = `json: cannot unmarshal ${found} into Go struct field  of type ${goTypeOf(schema)}`;
    throw new Undecodable(schema.misfit?.(value) ?? mismatch, { schema, value });
  }
  if (!isList(spelt)) return isJsonObject(spelt) ? decodeStruct(schema, spelt, pass, stored) : spelt;
  return mapItems(spelt, (item, index) =>
    decodeGo(schema.items ?? ANY, item, pass, isList(stored) ? stored[index] : undefined),
  );
}

/** As `decodeGo`, but a value that does not fit is returned as the reason. */
export function tryDecodeGo(schema: Schema, value: Json, pass: Pass): Json | Undecodable {
  try {
    return decodeGo(schema, value, pass);
  } catch (error) {
    if (error instanceof Undecodable) return error;
    throw error;
  }
}
