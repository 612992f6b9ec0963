// Source: kubernetes-sigs/structured-merge-diff v6.3.0, typed/{tofieldset,remove,validate,reconcile_schema}.go.
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { asList, entriesOf, isEmpty, isList, mapFields, own } from '../plain-data.js';
import { ANY, fieldSchema, type Schema, shapeFor } from '../schema/schema.js';
import { type Children, type FieldSet, isMember, mapChildren, node, SELF, withSelf } from './field-set.js';
import { itemElement, showElement } from './path-element.js';

export function isLeaf(shape: Schema): boolean {
  return shape.atomic === true || (shape.type !== 'object' && shape.type !== 'array');
}

/** The paths that applying this value owns. */
export function fieldSetOf(schema: Schema, value: Json): FieldSet {
  const shape = shapeFor(schema, value);
  if (isLeaf(shape)) return SELF;
  const children: Children = {};
  for (const item of asList(value)) {
    const element = itemElement(shape, item);
    children[element] = children[element] ? SELF : withSelf(fieldSetOf(shape.items ?? ANY, item));
  }
  for (const [key, field] of isJsonObject(value) ? entriesOf(value) : []) {
    const below = fieldSetOf(fieldSchema(shape, key) ?? ANY, field);
    const member = field === null || (isJsonObject(field) && isEmpty(field)) || !shape.fields?.has(key);
    const set = member ? withSelf(below) : below;
    if (set) children[`f:${key}`] = set;
  }
  return node(false, children);
}

function childSchema(schema: Schema, element: string): Schema | undefined {
  return element[0] === 'f' ? fieldSchema(schema, element.slice(2)) : schema.items;
}

/** Makes each declared field that leads to a member a member itself. */
export function withNamedFields(schema: Schema, set: FieldSet): FieldSet {
  if (!set || schema.type === 'any') return set;
  return mapChildren(set, isMember(set), (child, element) => {
    const below = withNamedFields(childSchema(schema, element) ?? ANY, child);
    return element[0] === 'f' && schema.fields?.has(element.slice(2)) ? withSelf(below) : below;
  });
}

/** Where a container has become atomic since the set was recorded, owning a part becomes owning the whole. */
export function fitToSchema(schema: Schema | undefined, set: FieldSet): FieldSet {
  if (!set || !schema || schema.type === 'any' || isEmpty(set)) return set;
  if (schema.atomic) return SELF;
  return mapChildren(set, isMember(set), (child, element) => fitToSchema(childSchema(schema, element), child));
}

/** The value without these paths. A container that loses its last member becomes null. */
export function removePaths(schema: Schema, value: Json, set: FieldSet): Json {
  if (!set) return value;
  const shape = shapeFor(schema, value);
  if (shape.type !== 'object' && shape.type !== 'array') return value;
  if (shape.atomic) return null;
  if (isJsonObject(value)) {
    const kept = mapFields(value, (field, key) => {
      const below = set[`f:${key}`];
      return isMember(below) ? undefined : removePaths(fieldSchema(shape, key) ?? ANY, field, below);
    });
    return isEmpty(kept) ? null : kept;
  }
  const kept = asList(value).flatMap((item) => {
    const below = set[itemElement(shape, item)];
    return isMember(below) ? [] : [removePaths(shape.items ?? ANY, item, below)];
  });
  return kept.length === 0 ? null : kept;
}

function goValue(value: Json): string {
  if (isList(value)) return `[${value.map(goValue).join(' ')}]`;
  if (!isJsonObject(value)) return value === null ? '<nil>' : String(value);
  const fields = entriesOf(value).map(([key, field]) => `${key}:${goValue(field)}`);
  return `map[${fields.sort().join(' ')}]`;
}

function scalarProblem({ type }: Schema, value: Json): string | undefined {
  if (type === 'int-or-string') {
    return typeof value === 'object' ? `expected any scalar, got &{${goValue(value)}}` : undefined;
  }
  if (type === 'boolean') return typeof value === type ? undefined : `expected boolean, got &{${goValue(value)}}`;
  if (type === 'string') {
    return typeof value === type ? undefined : `expected string, got &value.valueUnstructured{Value:${goValue(value)}}`;
  }
  const found = isList(value) ? '[]interface {}' : isJsonObject(value) ? 'map[string]interface {}' : typeof value;
  return found === 'number' ? undefined : `expected numeric (int or float), got ${found.replace('boolean', 'bool')}`;
}

function itemProblem(list: Schema, item: Json): string | undefined {
  if (!list.keys) {
    if (item === null) return "associative list without keys has an element that's an explicit null";
    if (typeof item !== 'object') return undefined;
    return isList(item)
      ? 'not supported: associative list with lists as elements'
      : "associative list without keys has an element that's a map type";
  }
  if (item === null) return 'associative list with keys may not have a null element';
  if (!isJsonObject(item)) return 'associative list with keys may not have non-map elements';
  if (itemElement(list, item) !== 'k:{}') return undefined;
  return `associative list with keys has an element that omits all key fields [${list.keys.map((key) => `"${key}"`).join(' ')}] (and doesn't have default values for any key fields)`;
}

interface Inspection {
  readonly problems: string[];
  readonly allowDuplicates: boolean;
}

function inspectList(schema: Schema, list: readonly Json[], path: string, inspection: Inspection): void {
  const seen = new Set<string>();
  for (const [index, item] of list.entries()) {
    const problem = schema.atomic ? undefined : itemProblem(schema, item);
    if (problem) return void inspection.problems.push(`${path}: element ${index}: ${problem}`);
    const element = schema.atomic ? `[${index}]` : showElement(itemElement(schema, item));
    if (seen.has(element) && !inspection.allowDuplicates) {
      inspection.problems.push(`${path}: duplicate entries for key ${element}`);
    }
    seen.add(element);
    inspect(schema.items ?? ANY, item, path + element, inspection);
  }
}

function inspectMap(schema: Schema, map: JsonObject, path: string, inspection: Inspection): void {
  for (const key in map) {
    const child = fieldSchema(schema, key);
    const field = own(map, key);
    if (field === undefined) continue;
    if (!child) return void inspection.problems.push(`${path}.${key}: field not declared in schema`);
    inspect(child, field, `${path}.${key}`, inspection);
  }
}

function inspect(schema: Schema, value: Json, path: string, inspection: Inspection): void {
  if (value === null || schema.type === 'any') return;
  if (schema.type === 'array' && isList(value)) inspectList(schema, value, path, inspection);
  else if (schema.type === 'object' && isJsonObject(value)) inspectMap(schema, value, path, inspection);
  else {
    const container = schema.type === 'array' ? 'list' : schema.type === 'object' && 'map';
    const problem = container ? `expected ${container}, got &{${goValue(value)}}` : scalarProblem(schema, value);
    if (problem) inspection.problems.push(`${path}: ${problem}`);
  }
}

/** Why the value does not have the schema's structure, if it does not. */
export function structureProblem(schema: Schema, value: Json, allowDuplicates: boolean): string | undefined {
  const problems: string[] = [];
  inspect(schema, value, '', { problems, allowDuplicates });
  return problems.length > 1 ? `errors:\n  ${problems.join('\n  ')}` : problems[0];
}
