// Source: fluxcd/pkg ssa/v0.76.1 ssa/manager_delete.go; kustomize-controller v1.9.4, deleteObjects.

import { displayKey, type ObjectKey } from '../../kubernetes/object.js';
import type { Client } from '../../runtime/client.js';
import { attempt, call, wrapping } from '../common/calls.js';
import { accountOf, isLeftAlone, type Reconcile } from './context.js';
import { type InventoryEntry, keyOfEntry } from './inventory.js';
import { isMarked, isOwnedBy } from './keys.js';
import { say, ssa } from './messages.js';
import { inKindOrder } from './order.js';
import { authorize, isReachable, writeOr } from './requests.js';

type Input = Reconcile & { readonly entries: readonly InventoryEntry[] };

export type Pruned = {
  readonly deleted: readonly ObjectKey[];
  /** What the server refused to delete. */
  readonly survivors: readonly InventoryEntry[];
  readonly error?: string;
};

/** Deletes those of the entries that still carry the Kustomization's labels. An error stops none of the others. */
export const prune = call((reconcile: Input, client): Pruned => {
  const outcomes = inKindOrder(reconcile.entries, keyOfEntry)
    .reverse()
    .map((entry) => ({ entry, result: attempt(() => pruneOne(client, reconcile, entry)) }));
  const deleted = outcomes.flatMap(({ entry, result }) => (!result.failure && result.value ? [keyOfEntry(entry)] : []));
  const refused = outcomes.filter(({ result }) => result.failure);
  if (refused.length === 0 && deleted.length > 0) {
    client.log('info', say.pruned({ changes: deleted.map((key) => `${displayKey(key)} deleted`).join(', ') }));
  }
  const errors = refused.map(({ result }) => `${result.failure?.message};`).join('');
  return {
    deleted,
    survivors: refused.map(({ entry }) => entry),
    error: errors ? ssa.pruneFailed({ errors }) : undefined,
  };
});

function pruneOne(client: Client, reconcile: Input, entry: InventoryEntry): boolean {
  const key = keyOfEntry(entry);
  const account = accountOf(reconcile);
  const live = wrapping(client, ssa.queryFailed, { object: displayKey(key) }, () => {
    if (!isReachable(client, account, key, entry.v)) return null;
    authorize(client, account, 'get', key);
    return client.inspect(key);
  });
  if (!live || !isOwnedBy(live, reconcile.object)) return false;
  if (isMarked(live, 'prune', 'disabled', reconcile.object) || isLeftAlone(live, reconcile, 'prune')) return false;
  writeOr(ssa.deleteFailed, client, reconcile, key, { verb: 'delete' });
  return true;
}
