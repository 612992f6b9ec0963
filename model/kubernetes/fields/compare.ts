// Source: kubernetes-sigs/structured-merge-diff v6.3.0, typed/compare.go.

import { groupBy } from '../../../src/engine/collections.js';
import { type Json, jsonEqual } from '../../../src/engine/json.js';
import { asList, asObject, isEmpty, own } from '../plain-data.js';
import { ANY, fieldSchema, type Schema, shapeFor } from '../schema/schema.js';
import { type Children, type FieldSet, node, SELF, union, withSelf } from './field-set.js';
import { itemElement } from './path-element.js';
import { isLeaf } from './typed-value.js';

export interface FieldChanges {
  /** Added or modified. */
  readonly changed?: FieldSet;
  readonly removed?: FieldSet;
}
type Side = Json | undefined;

const SAME: FieldChanges = {};

/** Whether there is nothing to descend into: the shape is atomic, or neither side has a member. */
export function meetAsLeaves(shape: Schema, a: Side, b: Side): boolean {
  if (isLeaf(shape)) return true;
  if (shape.type === 'array') return asList(a).length === 0 && asList(b).length === 0;
  return isEmpty(asObject(a)) && isEmpty(asObject(b));
}

/** Items that share a key count as one opaque value. */
function compareGroups(item: Schema, before: readonly Json[] = [], after: readonly Json[] = []): FieldChanges {
  if (before.length > 1 && after.length > 1) return jsonEqual(before, after) ? SAME : { changed: SELF };
  if (before.length > 1) return { ...compare(item, undefined, after[0]), removed: SELF };
  if (after.length > 1) return { ...compare(item, before[0], undefined), changed: SELF };
  return compare(item, before[0], after[0]);
}

function compareAs(shape: Schema, before: Side, after: Side): FieldChanges {
  if (meetAsLeaves(shape, before, after)) {
    if (after === undefined) return { removed: SELF };
    return jsonEqual(before, after) ? SAME : { changed: SELF };
  }
  const changed: Children = {};
  const removed: Children = {};
  const record = (element: string, below: FieldChanges): void => {
    if (below.changed) changed[element] = below.changed;
    if (below.removed) removed[element] = below.removed;
  };
  if (shape.type === 'array') {
    const byElement = (list: Side) => groupBy(asList(list), (item) => itemElement(shape, item));
    const [old, now] = [byElement(before), byElement(after)];
    for (const element of new Set([...old.keys(), ...now.keys()])) {
      record(element, compareGroups(shape.items ?? ANY, old.get(element), now.get(element)));
    }
  } else {
    const [old, now] = [asObject(before), asObject(after)];
    for (const key in { ...old, ...now }) {
      record(`f:${key}`, compare(fieldSchema(shape, key) ?? ANY, own(old, key), own(now, key)));
    }
  }
  return {
    changed: before === undefined ? withSelf(node(false, changed)) : node(false, changed),
    removed: after === undefined ? withSelf(node(false, removed)) : node(false, removed),
  };
}

export function compare(schema: Schema, before: Side, after: Side): FieldChanges {
  if (before === after) return SAME;
  const [oldShape, newShape] = [shapeFor(schema, before), shapeFor(schema, after)];
  if (after === undefined) return compareAs(oldShape, before, after);
  const asNew = compareAs(newShape, before, after);
  if (before === undefined || oldShape === newShape) return asNew;
  const asOld = compareAs(oldShape, before, after);
  return { changed: union(asOld.changed, asNew.changed), removed: union(asOld.removed, asNew.removed) };
}
