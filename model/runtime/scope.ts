import type { Transaction, View } from '../../src/engine/system.js';
import type { ObjectKey } from '../kubernetes/object.js';
import { writeCell } from './cell.js';
import type { ClusterView } from './definition.js';

/** Has the controllers reconcile these objects alone. Others are still stored, applied and read. */
export function restrictTo(tx: Transaction, keys: Iterable<ObjectKey>): void {
  writeCell(tx, 'slice on', true);
  for (const key of keys) writeCell(tx, `slice ${key}`, true);
}

const inSlice = (view: View, key: ObjectKey): boolean => !view.isAwake('slice on') || view.isAwake(`slice ${key}`);

/** Whether the object is reconciled and judged in this run. What the cluster provides is neither. */
export function inScope({ tx, world }: ClusterView, key: ObjectKey): boolean {
  return inSlice(tx, key) && !world.scenario.cluster.provides.objects.includes(key);
}
