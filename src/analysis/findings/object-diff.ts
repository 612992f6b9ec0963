import { ownersByManager } from '../../../model/kubernetes/field-owners.js';
import { LAST_APPLIED } from '../../../model/kubernetes/last-applied.js';
import { displayKey } from '../../../model/kubernetes/object.js';
import type { FactOf } from '../../../model/runtime/facts.js';
import { isJsonObject, type Json, jsonEqual, valueAt } from '../../engine/json.js';
import type { TraceStep } from '../../report/report.js';
import { HIDDEN } from '../../secrets/messages.js';
import { hideSecrets } from '../../secrets/places.js';

export type Change = NonNullable<TraceStep['changes']>[number];

const BOOKKEEPING = /^metadata\.(managedFields|resourceVersion|uid|creationTimestamp)$/;
const MAX_FIELDS = 40;

/** Conditions read best by their type. */
function childrenOf(value: Json | undefined, path: string): Json | undefined {
  if (path !== 'status.conditions' || !Array.isArray(value)) return value;
  return Object.fromEntries(value.map((condition) => [String(valueAt(condition, 'type')), condition]));
}

type Difference = { readonly path: readonly string[]; readonly before?: Json; readonly after?: Json };

function differences(rawBefore: Json | undefined, rawAfter: Json | undefined, path: readonly string[]): Difference[] {
  const field = path.join('.');
  if (jsonEqual(rawBefore, rawAfter) || BOOKKEEPING.test(field)) return [];
  const [before, after] = [childrenOf(rawBefore, field), childrenOf(rawAfter, field)];
  const sides = [before, after].filter((side) => side !== undefined);
  if (!sides.every(isJsonObject)) return [{ path, before, after }];
  return [...new Set(sides.flatMap((side) => Object.keys(side)))].flatMap((key) =>
    differences(valueAt(before, key), valueAt(after, key), [...path, key]),
  );
}

/** What a write changed. Secret fields are hidden by their place, so also those that a controller made up. */
export function changeOf({ object, before, after }: FactOf<'write'>): Change {
  const kind = (after ?? before)?.kind;
  const fields = differences(before ?? undefined, after ?? undefined, [])
    .slice(0, MAX_FIELDS)
    .map(({ path, ...sides }) => {
      const hide = (value: Json | undefined): Json | undefined =>
        value && path.at(-1) === LAST_APPLIED ? HIDDEN : hideSecrets(value, { kind, path });
      return { path: path.join('.'), before: hide(sides.before), after: hide(sides.after) };
    });
  return {
    object: displayKey(object),
    fields,
    owners: after ? ownersByManager(after) : {},
  };
}
