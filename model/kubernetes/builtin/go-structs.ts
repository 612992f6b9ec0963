/*
 * Compiles the field tables into schemas, when a kind is first used. A line of a table is a Go struct: its name, then
 * its fields as `name:type=default`. A field with no type is a string. `+` before the name marks a kind.
 *
 *   s i l b       string, int32, int64, bool          *T    a pointer, which keeps a zero value
 *   {}T           a map                               !T    written even when it is zero or nil
 *   []T           an atomic list                      @T    atomic
 *   [a,b]T  [=]T  a list with these keys, a set       ^T    a strategic merge patch retains keys
 *   [a~b]T        merged by `b` in a strategic merge patch, or not at all if that is left out
 */
import type { Json, JsonObject } from '../../../src/engine/json.js';
import {
  atomic,
  bytes,
  defaults,
  flag,
  integer,
  intOrString,
  mapOf,
  microTime,
  struct,
  text,
  time,
} from '../schema/go-types.js';
import { objectMeta, typeMeta } from '../schema/object-meta.js';
import type { Schema } from '../schema/schema.js';
import { CORE_FIELDS } from './core-fields.js';
import { GROUP_FIELDS } from './group-fields.js';
import { quantity } from './quantity.js';
import { STRUCT_DEFAULTS } from './struct-defaults.js';

const LEAVES: Readonly<Record<string, Schema>> = {
  s: text,
  i: { ...integer, goType: 'int32' },
  l: integer,
  b: flag,
  bytes,
  Time: time,
  MicroTime: microTime,
  Quantity: quantity,
  IntOrString: intOrString,
  ObjectMeta: objectMeta,
};
const FIELD = /^(\w+)(?::(!?)(\*?)((?:\[.*\])?[^=]*)(?:=(.*))?)?$/;
const LIST = /^\[([^~\]]*)(?:~([^\]]*))?\](.*)$/;

const compiled = new Map<string, Schema | undefined>();

function lineOf(apiVersion: string, name: string): string | undefined {
  const table = apiVersion === 'v1' ? CORE_FIELDS : GROUP_FIELDS[apiVersion];
  return new RegExp(`^[+@]*${name} .*`, 'm').exec(table ?? '')?.[0];
}

function typeOf(apiVersion: string, notation: string): Schema {
  const inner = (from: number): Schema => typeOf(apiVersion, notation.slice(from));
  if (notation[0] === '@') return atomic(inner(1));
  if (notation[0] === '^') return { ...inner(1), retainKeys: true };
  if (notation[0] === '{') return mapOf(inner(2));
  const [isList, keyList = '', patchKey, item = ''] = LIST.exec(notation) ?? [];
  if (!isList) return LEAVES[notation] ?? structOf(apiVersion, notation) ?? (structOf('v1', notation) as Schema);
  const keys = keyList && keyList !== '=' ? keyList.split(',') : undefined;
  const merged = patchKey ?? keys?.[0] ?? keyList;
  const mergeKey = merged === '=' || merged || undefined;
  return { type: 'array', items: typeOf(apiVersion, item), keys, atomic: !keyList, mergeKey };
}

function fieldOf(apiVersion: string, word: string): [string, Schema] {
  const [, name = '', written, isPointer, notation = 's', fallback] = FIELD.exec(word) ?? [];
  const type = typeOf(apiVersion, notation);
  // An item that lacks one of its list's keys is known by that field's default.
  const zero = written && !isPointer ? { s: '', i: 0, l: 0 }[notation] : undefined;
  return [
    name,
    {
      ...type,
      go: written ? 'always' : isPointer ? 'pointer' : undefined,
      nullable: type.nullable || Boolean(written && isPointer),
      default: fallback === undefined ? zero : (JSON.parse(fallback) as Json),
    },
  ];
}

function compile(apiVersion: string, name: string, line: string): Schema {
  const [head = '', ...words] = line.split(' ');
  const fields = words.map((word) => fieldOf(apiVersion, word));
  const declared = fields.filter(([, field]) => field.default || (field.default !== undefined && isPointer(field)));
  const byMarker = declared.length > 0 ? defaults(Object.fromEntries(declared.map(withDefault))) : undefined;
  const byFunction = STRUCT_DEFAULTS[name];
  const complete =
    byMarker && byFunction ? (value: JsonObject) => byFunction(byMarker(value)) : (byMarker ?? byFunction);
  const schema = struct({ ...(head.includes('+') && typeMeta), ...Object.fromEntries(fields) }, complete);
  return { ...schema, goType: `v1.${name}`, atomic: head.includes('@') };
}

const isPointer = ({ go, nullable }: Schema): boolean => go === 'pointer' || nullable === true;
const withDefault = ([name, field]: [string, Schema]): [string, Json | undefined] => [name, field.default];

function structOf(apiVersion: string, name: string): Schema | undefined {
  const key = `${apiVersion} ${name}`;
  if (!compiled.has(key)) {
    const line = lineOf(apiVersion, name);
    compiled.set(key, line === undefined ? undefined : compile(apiVersion, name, line));
  }
  return compiled.get(key);
}

/** The Go type of a built-in kind at an API version, if the tables have it. */
export function goSchemaOf(apiVersion: string, kind: string): Schema | undefined {
  const isTabled = (apiVersion === 'v1' || Object.hasOwn(GROUP_FIELDS, apiVersion)) && /^\w+$/.test(kind);
  const schema = isTabled ? structOf(apiVersion, kind) : undefined;
  return schema?.fields?.has('apiVersion') && schema.fields.has('metadata') ? schema : undefined;
}
