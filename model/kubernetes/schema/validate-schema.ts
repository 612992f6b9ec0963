// Source: kubernetes/kube-openapi pkg/validation/validate, and apiextensions-apiserver v0.34.3,
// pkg/apiserver/validation (ratcheting) and pkg/apiserver/schema/listtype.

import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { itemElement } from '../fields/path-element.js';
import { asList, asObject, entriesOf, goJson, isList, own } from '../plain-data.js';
import { type Cause, causes } from '../status.js';
import { celCauses } from './cel-rules.js';
import { ANY, fieldSchema, type Schema } from './schema.js';
import { valueRuleCauses } from './value-rules.js';

function typeName(value: Json): string {
  if (value === null) return 'null';
  if (isList(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

function typeCause(schema: Schema, value: Json, path: string): Cause | undefined {
  const found = typeName(value);
  const wanted = schema.rules?.['x-kubernetes-int-or-string'] ? ['integer', 'string'] : [schema.type];
  if (wanted.includes('any') || (value === null && schema.nullable)) return undefined;
  if (wanted.includes(found) || (found === 'integer' && schema.type === 'number')) return undefined;
  return causes.wrongType(path, found, `${path} in body must be of type ${wanted.join(',')}: "${found}"`);
}

function join(path: string, key: string): string {
  return path ? `${path}.${key}` : key;
}

function validateFields(schema: Schema, value: JsonObject, old: Json | undefined, path: string, found: Cause[]): void {
  for (const [key, field] of entriesOf(value)) {
    const child = fieldSchema(schema, key);
    if (child?.rules) validate(child, field, isJsonObject(old) ? own(old, key) : undefined, join(path, key), found);
  }
  for (const key of asList(schema.rules?.required)) {
    if (own(value, String(key)) === undefined) found.push(causes.required(join(path, String(key))));
  }
}

function validate(schema: Schema, value: Json, old: Json | undefined, path: string, found: Cause[]): void {
  // Ratcheting: a value that the write leaves as it was is never blamed.
  if (jsonEqual(value, old)) return;
  const wrongType = typeCause(schema, value, path);
  if (wrongType) found.push(wrongType);
  if (schema.rules) found.push(...valueRuleCauses(schema.rules, value, path));
  if (isJsonObject(value)) validateFields(schema, value, old, path, found);
  if (!isList(value) || !schema.items) return;
  const before = new Map(schema.keys ? asList(old).map((item) => [itemElement(schema, item), item]) : []);
  for (const [index, item] of value.entries()) {
    const oldItem = before.size > 0 ? before.get(itemElement(schema, item)) : undefined;
    validate(schema.items, item, oldItem, `${path}[${index}]`, found);
  }
}

function duplicatesIn(schema: Schema, list: readonly Json[], path: string): Cause[] {
  const stray = schema.keys ? list.findIndex((item) => item !== null && !isJsonObject(item)) : -1;
  if (stray >= 0)
    return [causes.invalid(`${path}[${stray}]`, list[stray], 'must be an object for an array of list-type map')];
  const seen = new Map<string, number>();
  return list.flatMap((item, index) => {
    const identity = schema.keys ? Object.fromEntries(schema.keys.map((key) => [key, own(asObject(item), key)])) : item;
    const count = (seen.get(goJson(identity)) ?? 0) + 1;
    seen.set(goJson(identity), count);
    return count === 2 ? [causes.duplicate(`${path}[${index}]`, identity)] : [];
  });
}

function duplicates(schema: Schema, value: Json, path: string): Cause[] {
  if (!schema.rules || schema.type === 'any' || typeof value !== 'object' || value === null) return [];
  if (isList(value)) {
    const below = value.flatMap((item, index) => duplicates(schema.items ?? ANY, item, `${path}[${index}]`));
    return schema.atomic || !schema.items ? below : [...duplicatesIn(schema, value, path), ...below];
  }
  return entriesOf(value).flatMap(([key, field]) =>
    duplicates(fieldSchema(schema, key) ?? ANY, field, schema.fields?.has(key) ? join(path, key) : `${path}[${key}]`),
  );
}

/** Checks a custom resource, or with `statusOnly` its status, against its schema. */
export function schemaCauses(schema: Schema, object: JsonObject, old: JsonObject | null, statusOnly: boolean): Cause[] {
  const found: Cause[] = [];
  const status = schema.fields?.get('status');
  if (!statusOnly) validate(schema, object, old ?? undefined, '', found);
  else if (status && object.status !== undefined) validate(status, object.status, old?.status ?? null, 'status', found);
  const repeated = duplicates(schema, object, '');
  if (repeated.length > 0 && !(old && duplicates(schema, old, '').length > 0)) found.push(...repeated);
  return [...found, ...celCauses(schema, object, old ?? undefined, found)];
}
