import { ownersByManager } from '../../model/kubernetes/field-owners.js';
import { displayKey } from '../../model/kubernetes/object.js';
import type { FactOf } from '../../model/runtime/facts.js';
import { isJsonObject, type Json, jsonEqual, valueAt } from '../engine/json.js';
import type { TraceStep } from '../report/report.js';

export type Change = NonNullable<TraceStep['changes']>[number];

const BOOKKEEPING = /^metadata\.(managedFields|resourceVersion|uid|creationTimestamp)$/;
const LAST_APPLIED = /last-applied-configuration$/;
const HIDDEN = '(hidden)';
const MAX_FIELDS = 40;

/** Conditions read best by their type. */
function childrenOf(value: Json | undefined, path: string): Json | undefined {
  if (path !== 'status.conditions' || !Array.isArray(value)) return value;
  return Object.fromEntries(value.map((condition) => [String(valueAt(condition, 'type')), condition]));
}

function differences(rawBefore: Json | undefined, rawAfter: Json | undefined, path: string): Change['fields'] {
  if (jsonEqual(rawBefore, rawAfter) || BOOKKEEPING.test(path)) return [];
  const [before, after] = [childrenOf(rawBefore, path), childrenOf(rawAfter, path)];
  const sides = [before, after].filter((side) => side !== undefined);
  if (!sides.every(isJsonObject)) return [{ path, before, after }];
  return [...new Set(sides.flatMap((side) => Object.keys(side)))].flatMap((key) =>
    differences(valueAt(before, key), valueAt(after, key), path ? `${path}.${key}` : key),
  );
}

export function changeOf({ object, before, after }: FactOf<'write'>): Change {
  const isSecret = (after ?? before)?.kind === 'Secret';
  const fields = differences(before ?? undefined, after ?? undefined, '').map((field) => {
    const hidden = LAST_APPLIED.test(field.path) || (isSecret && /^(data|stringData)\b/.test(field.path));
    const hide = (value: Json | undefined): Json | undefined => (hidden && value !== undefined ? HIDDEN : value);
    return { path: field.path, before: hide(field.before), after: hide(field.after) };
  });
  return {
    object: displayKey(object),
    fields: fields.slice(0, MAX_FIELDS),
    owners: after ? ownersByManager(after) : {},
  };
}
