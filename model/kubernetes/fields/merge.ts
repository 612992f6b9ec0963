// Source: kubernetes-sigs/structured-merge-diff v6.3.0, typed/merge.go.
import { type Json, jsonEqual } from '../../../src/engine/json.js';
import { asList, asObject, mapFields, own, withFields } from '../plain-data.js';
import { ANY, fieldSchema, type Schema, shapeFor } from '../schema/schema.js';
import { meetAsLeaves } from './compare.js';
import { itemElement } from './path-element.js';

/** Applied items come in the applied order; the others keep their places among them. */
function mergeLists(schema: Schema, live: readonly Json[], applied: readonly Json[]): readonly Json[] {
  const liveElements = live.map((item) => itemElement(schema, item));
  const appliedElements = applied.map((item) => itemElement(schema, item));
  const appliedAt = new Map(appliedElements.map((element, index) => [element, index]));
  const liveItems = new Map<string, Json>();
  for (const [index, element] of liveElements.entries()) {
    liveItems.set(element, liveItems.has(element) ? null : (live[index] as Json));
  }
  const shared = appliedElements.filter((element) => liveItems.has(element));
  const merged: Json[] = [];
  let [emitted, sharedEmitted] = [0, 0];
  const emitAppliedUpTo = (end: number): void => {
    for (; emitted < end; emitted++) {
      const liveItem = liveItems.get(appliedElements[emitted] as string);
      merged.push(merge(schema.items ?? ANY, liveItem, applied[emitted] as Json));
    }
  };
  for (const [index, element] of liveElements.entries()) {
    const position = appliedAt.get(element);
    if (position === undefined) merged.push(live[index] as Json);
    else if (element === shared[sharedEmitted]) {
      emitAppliedUpTo(position + 1);
      sharedEmitted++;
    } else if (sharedEmitted === shared.length) emitAppliedUpTo(Math.min(emitted + 1, applied.length));
  }
  emitAppliedUpTo(applied.length);
  return merged.length === live.length && merged.every((item, index) => item === live[index]) ? live : merged;
}

export function merge(schema: Schema, live: Json | undefined, applied: Json): Json {
  if (live === undefined || live === applied) return applied;
  const shape = shapeFor(schema, applied);
  if (meetAsLeaves(shape, live, applied)) return jsonEqual(live, applied) ? live : applied;
  if (shape.type === 'array') return mergeLists(shape, asList(live), asList(applied));
  const fields = asObject(live);
  return withFields(
    fields,
    mapFields(asObject(applied), (field, key) => merge(fieldSchema(shape, key) ?? ANY, own(fields, key), field)),
  );
}
