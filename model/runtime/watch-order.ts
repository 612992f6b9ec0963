import type { Address, Transaction } from '../../src/engine/system.js';
import { type ObjectKey, parseKey } from '../kubernetes/object.js';
import { readCell, writeCell } from './cell.js';

/*
 * One watch delivers the events of a kind in the order of their writes. Source: client-go v0.34.3,
 * tools/cache/reflector.go. To keep that order makes all writes of a kind depend on each other, so a search first lets
 * each object lag alone. What it finds must then also happen with the order kept.
 */
const KEPT: Address = 'slice ordered';

/** For each step, how many of a key's latest events its reads have taken to be still on their way. */
const unseenIn = new WeakMap<Transaction, Map<Address, Map<ObjectKey, number>>>();

/** It holds the keys of the events that the cache need not have yet, the oldest first. */
const addressOf = (process: string, key: ObjectKey): Address => `watch-order ${process} ${parseKey(key).groupKind}`;
const placesOf = (key: ObjectKey, events: readonly ObjectKey[]): number[] =>
  events.flatMap((each, place) => (each === key ? [place] : []));

export function keepWatchesInOrder(tx: Transaction): void {
  writeCell(tx, KEPT, true);
}

export function noteEvent(tx: Transaction, process: string, key: ObjectKey): void {
  if (!tx.isAwake(KEPT)) return;
  const at = addressOf(process, key);
  writeCell(tx, at, [...(readCell<ObjectKey[]>(tx, at) ?? []), key]);
}

/** The cache has all but the `left` latest events of the key, and so every event that came before those that it has. */
export function noteArrival(tx: Transaction, process: string, key: ObjectKey, left: number): void {
  if (!tx.isAwake(KEPT)) return;
  const at = addressOf(process, key);
  const events = readCell<ObjectKey[]>(tx, at) ?? [];
  const rest = events.slice((placesOf(key, events).at(-1 - left) ?? -1) + 1);
  writeCell(tx, at, rest.length > 0 ? rest : undefined);
  for (const [other, unseen] of unseenIn.get(tx)?.get(at) ?? []) if (placesOf(other, rest).length < unseen) tx.refuse();
}

/** Refuses a read that misses so many of the key's latest events, if the cache has a later one. A step sees one cache. */
export function requireUnseen(tx: Transaction, process: string, key: ObjectKey, count: () => number): void {
  const unseen = tx.isAwake(KEPT) ? count() : 0;
  if (unseen === 0) return;
  const at = addressOf(process, key);
  if (placesOf(key, readCell<ObjectKey[]>(tx, at) ?? []).length < unseen) tx.refuse();
  const byWatch = unseenIn.get(tx) ?? new Map<Address, Map<ObjectKey, number>>();
  unseenIn.set(tx, byWatch.set(at, (byWatch.get(at) ?? new Map()).set(key, unseen)));
}
