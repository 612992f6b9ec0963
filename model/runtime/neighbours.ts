// Objects of users' controllers that have nothing else in common still share their process. In a slice, these steps
// stand for what the objects outside it can do to that process. The whole has no such steps, and confirms what they find.
import { SECOND } from '../../src/engine/duration.js';
import type { Transaction, View } from '../../src/engine/system.js';
import type { GroupKind } from '../kubernetes/object.js';
import { readCell, writeCell } from './cell.js';
import type { Cluster } from './definition.js';
import { beginLasting, FAULT_LIMITS, injected, isFaultActive, isPossible, type Span } from './faults.js';

const NEIGHBOURS = 'slice neighbours';

/** `informers` are those that a reconcile outside the slice can start, each as a process and a kind. */
export function addNeighbours(tx: Transaction, informers: readonly string[]): void {
  writeCell(tx, NEIGHBOURS, informers);
}

export const hasNeighbours = (view: View): boolean => view.isAwake(NEIGHBOURS);

/** The first cached read of a kind is up to date only if it starts the informer. A neighbour's may have done that. */
export function isStartedByNeighbour(tx: Transaction, process: string, kind: GroupKind): boolean {
  if (!readCell<readonly string[]>(tx, NEIGHBOURS)?.includes(`${process} ${kind}`)) return false;
  return tx.choose(['no informer yet', 'a neighbour has started it']) !== 'no informer yet';
}

/** A stall that began with a neighbour's event may have less left than the second for which a new one lasts. */
export const RESTS_OF_A_STALL: Readonly<Record<string, Span>> = {
  'has stalled until now': { least: 0, most: 0 },
  'has stalled until soon': { least: 1, most: SECOND - 1 },
};

/**
 * Whether a neighbour's slow call takes a controller's only worker now. While that lasts, the step is refused.
 * `seat` names the process and the controller.
 */
export function losesWorkerToNeighbour(cluster: Cluster, seat: string): boolean {
  const { tx, world } = cluster;
  if (!isPossible(world, 'slowCall') || !hasNeighbours(tx)) return false;
  if (isFaultActive(tx, world, 'slowCall', seat)) tx.refuse();
  if (!injected(cluster, 'slowCall', ["a neighbour's call is slow"])) return false;
  beginLasting(tx, 'slowCall', seat, { least: 1, most: FAULT_LIMITS.slowCall });
  return true;
}
