// Source: kubernetes/apiextensions-apiserver v0.34.3, pkg/apiserver/schema/{pruning,defaulting,objectmeta}.

import { memoize } from '../../../src/engine/collections.js';
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { asList, asObject, entriesOf, isList, mapFields, mapItems, own, withFields } from '../plain-data.js';
import { decodeGo } from './go-types.js';
import { objectMeta, typeMeta } from './object-meta.js';
import { ANY, fieldSchema, keptFieldSchema, type Schema } from './schema.js';

const SCALARS: readonly Schema['type'][] = ['string', 'integer', 'number', 'boolean'];

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';

function objectSchema(node: JsonObject, resource: boolean, lenient: boolean): Omit<Schema, 'type'> {
  const fields = new Map(entriesOf(asObject(node.properties)).map(([key, child]) => [key, compile(child, lenient)]));
  if (resource) for (const [key, schema] of Object.entries(typeMeta)) fields.set(key, schema);
  const common = { fields, atomic: node['x-kubernetes-map-type'] === 'atomic' };
  if (isJsonObject(node.additionalProperties))
    return { ...common, values: compile(node.additionalProperties, lenient) };
  if (node.additionalProperties === true || node[PRESERVE] === true) return { ...common, values: ANY };
  return lenient || fields.size === 0 ? { ...common, values: ANY, prunesValues: true } : common;
}

/** `belowOpen`: an ancestor preserves unknown fields. Apply then accepts them here too, but they are still pruned. */
function compile(source: Json | undefined, belowOpen: boolean, root = false): Schema {
  const node = asObject(source);
  const lenient = belowOpen || node[PRESERVE] === true;
  const common = { rules: node, nullable: node.nullable === true, default: node.default ?? undefined };

  if (node.type === 'array') {
    const listType = node['x-kubernetes-list-type'];
    const keys = listType === 'map' ? asList(node['x-kubernetes-list-map-keys']).map(String) : undefined;
    return { type: 'array', ...common, items: compile(node.items, lenient), keys, atomic: !keys && listType !== 'set' };
  }
  if (root || node.type === 'object' || node.properties) {
    return {
      type: 'object',
      ...common,
      ...objectSchema(node, root || node['x-kubernetes-embedded-resource'] === true, lenient),
    };
  }
  return { type: SCALARS.find((type) => type === node.type) ?? 'any', ...common };
}

/** Compiles a CRD's `openAPIV3Schema`. */
export function structural(source: Json): Schema {
  return compile(source, false, true);
}

/** Drops unknown fields and the nulls that nothing will replace, and normalises metadata. */
export function pruneUnknown(schema: Schema, value: Json): Json {
  if (schema.type === 'any') return value;
  if (isList(value)) return mapItems(value, (item) => pruneUnknown(schema.items ?? ANY, item));
  if (!isJsonObject(value)) return value;
  return mapFields(value, (field, key) => {
    const child = keptFieldSchema(schema, key);
    if (!child || (field === null && !child.nullable && child.default === undefined)) return undefined;
    return child === objectMeta ? decodeGo(objectMeta, field, 'encode') : pruneUnknown(child, field);
  });
}

const fieldsWithDefaults = memoize(({ fields }: Schema) =>
  [...(fields ?? [])].filter(([, child]) => child.default !== undefined),
);

export function fillDefaults(schema: Schema, given: Json): Json {
  const value = given === null && !schema.nullable ? (schema.default ?? null) : given;
  if (schema.type === 'any' || schema === objectMeta) return value;
  if (isList(value)) return mapItems(value, (item) => fillDefaults(schema.items ?? ANY, item));
  if (!isJsonObject(value)) return value;
  let filled = value;
  for (const [key, child] of fieldsWithDefaults(schema)) {
    if (own(value, key) === undefined) filled = withFields(filled, { [key]: child.default });
  }
  return mapFields(filled, (field, key) => fillDefaults(fieldSchema(schema, key) ?? ANY, field));
}
