// Source: kubernetes-sigs/structured-merge-diff v6.3.0, typed/{tofieldset,remove,reconcile_schema}.go.
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { asList, entriesOf, isEmpty, mapFields } from '../plain-data.js';
import { ANY, fieldSchema, type Schema, shapeFor } from '../schema/schema.js';
import { type Children, type FieldSet, isMember, mapTrie, node, SELF, withSelf } from './field-set.js';
import { itemElement } from './path-element.js';

export function isLeaf(shape: Schema): boolean {
  return shape.atomic === true || (shape.type !== 'object' && shape.type !== 'array');
}

/** The paths that applying this value owns. */
export function ownedFields(schema: Schema, value: Json): FieldSet {
  const shape = shapeFor(schema, value);
  if (isLeaf(shape)) return SELF;
  const children: Children = {};
  for (const item of asList(value)) {
    const element = itemElement(shape, item);
    children[element] = children[element] ? SELF : withSelf(ownedFields(shape.items ?? ANY, item));
  }
  for (const [key, field] of isJsonObject(value) ? entriesOf(value) : []) {
    const below = ownedFields(fieldSchema(shape, key) ?? ANY, field);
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
  return mapTrie(set, isMember(set), (child, element) => {
    const below = withNamedFields(childSchema(schema, element) ?? ANY, child);
    return element[0] === 'f' && schema.fields?.has(element.slice(2)) ? withSelf(below) : below;
  });
}

/** Where a container has become atomic since the set was recorded, owning a part becomes owning the whole. */
export function fitToSchema(schema: Schema | undefined, set: FieldSet): FieldSet {
  if (!set || !schema || schema.type === 'any' || isEmpty(set)) return set;
  if (schema.atomic) return SELF;
  return mapTrie(set, isMember(set), (child, element) => fitToSchema(childSchema(schema, element), child));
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
