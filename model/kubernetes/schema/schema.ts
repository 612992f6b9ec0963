import type { Json, JsonObject } from '../../../src/engine/json.js';

/** The shape of a value, for custom and built-in kinds alike. */
export interface Schema {
  readonly type: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean' | 'int-or-string' | 'any';
  readonly fields?: ReadonlyMap<string, Schema>;
  /** The schema of keys that `fields` does not declare. Without it they are unknown. */
  readonly values?: Schema;
  /** Undeclared keys pass an apply's check of structure, and are pruned afterwards. */
  readonly prunesValues?: boolean;
  readonly items?: Schema;
  /** The key fields of a map list. A list that has none and is not atomic is a set. */
  readonly keys?: readonly string[];
  readonly atomic?: boolean;
  readonly nullable?: boolean;
  readonly default?: Json;
  /** The OpenAPI node, which holds a custom resource's validation rules. */
  readonly rules?: JsonObject;

  /** How Go writes the field's zero value: a pointer keeps it, `always` lacks omitempty, others leave it out. */
  readonly go?: 'pointer' | 'always';
  /** A built-in type's defaulting function. */
  readonly complete?: (value: JsonObject) => JsonObject;
  /** Go's spelling of a value with its own encoding, or `undefined` if it does not parse. */
  readonly canonical?: (value: Json) => Json | undefined;
  /** Go's error for a value that `canonical` does not take. */
  readonly misfit?: (value: Json) => string | undefined;
  /** The name of the Go type, for errors. */
  readonly goType?: string;
  /** Strategic merge patch: the list is replaced, merged by this key, or (`true`) merged as a set. */
  readonly mergeKey?: string | true;
  readonly retainKeys?: boolean;
}

/** What the server deduces where there is no schema: maps are granular, lists atomic. */
export const ANY: Schema = { type: 'any', nullable: true };
const ANY_LIST: Schema = { type: 'array', atomic: true, items: ANY };
const ANY_MAP: Schema = { type: 'object', values: ANY };
const ANY_SCALAR: Schema = { type: 'string' };

/** The schema narrowed to the form that this value has. */
export function shapeFor(schema: Schema, value: Json | undefined): Schema {
  if (schema.type !== 'any') return schema;
  if (Array.isArray(value)) return ANY_LIST;
  return typeof value === 'object' || value === undefined ? ANY_MAP : ANY_SCALAR;
}

export function fieldSchema(schema: Schema, key: string): Schema | undefined {
  return schema.type === 'any' ? ANY : (schema.fields?.get(key) ?? schema.values);
}

/** Undefined for a field that pruning drops. */
export const keptFieldSchema = (schema: Schema, key: string): Schema | undefined =>
  schema.prunesValues ? schema.fields?.get(key) : fieldSchema(schema, key);
