import type { View } from '../../src/engine/system.js';
import { storedKeys, storedObject } from '../kubernetes/cluster/stored-object.js';
import { type GroupKind, type ObjectKey, parseKey } from '../kubernetes/object.js';
import { readCell, writeCell } from './cell.js';
import type { Cluster, ClusterView } from './definition.js';

/** Makes the controllers reconcile only these objects. Others are still stored and applied. */
export function restrictTo({ tx, world }: Cluster, keys: Iterable<ObjectKey>, isCut = false): void {
  if (isCut) writeCell(tx, 'slice cut', true);
  writeCell(tx, 'slice on', world.reconciledKinds);
  for (const key of keys) writeCell(tx, `slice ${key}`, true);
}

/** Whether the object would have a controller, but is left out of this run. */
export function isSlicedAway({ tx }: { readonly tx: View }, key: ObjectKey): boolean {
  const reconciled = readCell<readonly GroupKind[]>(tx, 'slice on');
  return reconciled?.includes(parseKey(key).groupKind) === true && !tx.isAwake(`slice ${key}`);
}

/** The keys of a kind's objects that are not left out. It reads no others, so it does not race with writes to them. */
export function storedKeysInSlice(view: View, kind: GroupKind): ObjectKey[] {
  if (!readCell<readonly GroupKind[]>(view, 'slice on')?.includes(kind)) return storedKeys(view, kind);
  const keys = view.list(`slice ${kind}/`).map((at) => at.slice('slice '.length));
  return keys.filter((key) => storedObject(view, key) !== null);
}

/** In a slice that is cut at waits, what is left out is healthy. Its own slice proves that it gets so. */
export const isTakenForHealthy = (cluster: ClusterView, key: ObjectKey): boolean =>
  cluster.tx.isAwake('slice cut') && isSlicedAway(cluster, key);

/** Whether the object is reconciled and judged in this run. What the cluster provides is neither. */
export function inScope(cluster: ClusterView, key: ObjectKey): boolean {
  return !isSlicedAway(cluster, key) && !cluster.world.scenario.cluster.provides.objects.includes(key);
}
