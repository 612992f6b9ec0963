import { assign, setup } from 'xstate';
import type { Address, View } from '../../../src/engine/system.js';
import { writeCell } from '../../runtime/cell.js';
import type { Cluster, ProcessDefinition } from '../../runtime/definition.js';
import { note } from '../../runtime/facts.js';
import { afterSpending, beginLasting, faultsLeft, injected, isPossible } from '../../runtime/faults.js';
import { inform } from '../../runtime/informer.js';
import { mayBeListedAgain } from '../../runtime/later-lists.js';
import { hasNeighbours, RESTS_OF_A_STALL } from '../../runtime/neighbours.js';
import { isSlicedAway } from '../../runtime/scope.js';
import { hasInformer, settingsOf } from '../../runtime/settings.js';
import { displayKey, type GroupKind, type KubeObject, type ObjectKey, parseKey } from '../object.js';
import { storedKeys, storedObject } from './stored-object.js';

/** Where a kind's events can be held up: in the server's watch cache, in a second server's, or in one process. */
export const SERVER = 'api-server';
const REPLICA = 'second-api-server';

type Versions = Readonly<Record<ObjectKey, KubeObject | null>>;
type CacheEvent = { type: 'freeze' } | { type: 'miss'; key: ObjectKey; before: KubeObject | null };

/** A frozen cache keeps the version that it had of each object changed since. Measured on kube-apiserver 1.34.3. */
export const watchCacheMachine = setup({
  types: { context: {} as { readonly kept: Versions }, events: {} as CacheEvent },
}).createMachine({
  id: 'watchCache',
  context: { kept: {} },
  initial: 'current',
  states: {
    current: { on: { freeze: 'frozen' } },
    frozen: {
      on: {
        miss: { actions: assign({ kept: ({ context, event }) => ({ [event.key]: event.before, ...context.kept }) }) },
      },
    },
  },
});

const addressOf = (holder: string, kind: GroupKind): Address => `watch-cache ${holder} ${kind}`;
const keptBy = (view: View, holder: string, kind: GroupKind): Versions =>
  view.peek<{ kept: Versions }>(addressOf(holder, kind)).context.kept;

/** One object can stop the events of all its kind. This shared cell keeps whoever wrote it in their slices. */
const undecodableAt = ({ name }: ProcessDefinition, kind: GroupKind): Address => `undecodable ${name} ${kind}`;
const hasMetUndecodable = (view: View, process: ProcessDefinition, kind: GroupKind): boolean =>
  process.undecodable !== undefined && view.isAwake(undecodableAt(process, kind));

export const isFrozen = (view: View, holder: string, kind: GroupKind): boolean => view.isAwake(addressOf(holder, kind));

export function freeze({ tx }: Cluster, holder: string, kind: GroupKind): void {
  tx.send(addressOf(holder, kind), { type: 'freeze' });
}

/** Catches up at once, so that watchers skip the versions in between. */
export function thaw(cluster: Cluster, holder: string, kind: GroupKind): void {
  const kept = keptBy(cluster.tx, holder, kind);
  cluster.tx.reset(addressOf(holder, kind));
  for (const [key, before] of Object.entries(kept)) {
    for (const process of watchersOf(cluster, kind)) {
      if (holder === SERVER || holder === process.name) deliver(cluster, process, key, before);
    }
  }
}

/** Tells the watchers of a change. */
export function publish(cluster: Cluster, key: ObjectKey, before: KubeObject | null): void {
  const { tx, world } = cluster;
  const kind = parseKey(key).groupKind;
  const watchers = watchersOf(cluster, kind);
  const isAmongOthers = watchers.some(({ startsInformersOnDemand }) => startsInformersOnDemand) && hasNeighbours(tx);
  // A fault at a neighbour's event counts from the slice's own next one.
  if (isAmongOthers && isSlicedAway(cluster, key)) return;
  if (watchers.length > 0 && isPossible(world, 'staleList')) {
    const mayLag =
      !isFrozen(tx, REPLICA, kind) &&
      tx.wantsOptional() &&
      mayBeListedAgain(cluster, kind, afterSpending(faultsLeft(tx), 'staleList'));
    if (mayLag && injected(cluster, 'staleList', ['a second server lags'])) {
      freeze(cluster, REPLICA, kind);
      const text = `a second API server stops seeing ${kind} changes`;
      note(tx, { kind: 'story', level: 'fault', actor: SERVER, text });
    }
    holdsBack(cluster, REPLICA, key, before);
  }
  if (holdsBack(cluster, SERVER, key, before)) return;
  for (const process of watchers) {
    const ways = ['stalls', ...(isAmongOthers ? Object.keys(RESTS_OF_A_STALL) : [])];
    const way =
      !isFrozen(tx, process.name, kind) &&
      injected(
        cluster,
        'stall',
        ways.map((it) => `${process.name} ${it}`),
      );
    if (way) {
      if (!world.hasWork(process)) tx.refuse();
      freeze(cluster, process.name, kind);
      beginLasting(tx, 'stall', `${process.name} ${kind}`, RESTS_OF_A_STALL[way.slice(process.name.length + 1)]);
      note(tx, { kind: 'story', level: 'fault', actor: process.name, text: `its ${kind} informer stalls` });
    }
    const blocked = before !== null && process.undecodable?.(before) !== undefined;
    deliver(cluster, process, key, before);
    if (blocked && decodesAll(cluster, process, kind)) thaw(cluster, process.name, kind);
  }
}

/** Drops the second server's lag for kinds that no process will list again, so that equal states merge. */
export function forgetUnseenLag(cluster: Cluster): void {
  const { tx, world } = cluster;
  const prefix = addressOf(REPLICA, '');
  for (const at of isPossible(world, 'staleList') ? tx.list(prefix) : []) {
    if (!mayBeListedAgain(cluster, at.slice(prefix.length), faultsLeft(tx))) tx.reset(at);
  }
}

/** A starting process lists each kind from a watch cache, which may be behind what its predecessor saw. */
export function relist(cluster: Cluster, process: ProcessDefinition, only?: GroupKind): void {
  const { tx, world } = cluster;
  const settings = settingsOf(tx, process.name);
  const frozenKinds = tx.list('watch-cache ').map((at) => at.slice(at.lastIndexOf(' ') + 1));
  for (const kind of new Set([...storedKeys(tx).map((key) => parseKey(key).groupKind), ...frozenKinds])) {
    if (!settings || (only ?? kind) !== kind || !hasInformer(process, settings, kind)) continue;
    const lags = isPossible(world, 'staleList') && isFrozen(tx, REPLICA, kind);
    const source = lags ? tx.choose([SERVER, REPLICA]) : SERVER;
    const kept = keptBy(tx, source, kind);
    if (source === REPLICA) {
      tx.reset(addressOf(REPLICA, kind));
      const text = `lists ${kind} from the API server that lags`;
      note(tx, { kind: 'story', level: 'fault', actor: process.name, text });
    }
    const keys = [...new Set([...storedKeys(tx, kind), ...Object.keys(kept)])];
    if (!decodesAll(cluster, process, kind)) freeze(cluster, process.name, kind);
    for (const key of keys) {
      if (isFrozen(tx, process.name, kind)) deliver(cluster, process, key, null);
      else
        inform(cluster, process, key, seenBy(process, key in kept ? (kept[key] ?? null) : storedObject(tx, key)), true);
    }
    if (source === REPLICA) for (const [key, before] of Object.entries(kept)) deliver(cluster, process, key, before);
  }
}

function deliver(cluster: Cluster, process: ProcessDefinition, key: ObjectKey, before: KubeObject | null): void {
  const { groupKind, kind } = parseKey(key);
  const kept = keptBy(cluster.tx, SERVER, groupKind);
  const object = key in kept ? (kept[key] ?? null) : storedObject(cluster.tx, key);
  const error = object && process.undecodable?.(object);
  if (error) {
    writeCell(cluster.tx, undecodableAt(process, groupKind), true);
    freeze(cluster, process.name, groupKind);
    const message = `Failed to watch ${kind}: failed to list ${kind}: ${error}`;
    note(cluster.tx, { kind: 'log', level: 'error', actor: process.name, by: key, message });
  }
  blameUndecodable(cluster, process, key);
  if (!holdsBack(cluster, process.name, key, before)) inform(cluster, process, key, seenBy(process, object));
}

/** To a watch with a selector, an object that stops matching is deleted. */
const seenBy = (process: ProcessDefinition, object: KubeObject | null): KubeObject | null =>
  object && process.sees?.(object) === false ? null : object;

/** If the process's informer is stuck on an object that it can't decode, notes that as the cause for `key`. */
export function blameUndecodable({ tx }: Cluster, process: ProcessDefinition, key: ObjectKey): void {
  const { groupKind, kind } = parseKey(key);
  const isStuck = hasMetUndecodable(tx, process, groupKind) && isFrozen(tx, process.name, groupKind);
  for (const culprit of isStuck ? storedKeys(tx, groupKind) : []) {
    const error = process.undecodable?.(storedObject(tx, culprit) as KubeObject);
    if (!error) continue;
    const what = culprit === key ? 'it' : displayKey(culprit);
    const text = `${process.name} can't decode ${what} (${error}), and so sees no change to any ${kind}.`;
    note(tx, { kind: 'cause', object: key, text });
    note(tx, { kind: 'read', actor: process.name, by: key, object: culprit });
  }
}

/** Whether the holder's cache is frozen. If so, it records the version that it still has. */
function holdsBack({ tx }: Cluster, holder: string, key: ObjectKey, before: KubeObject | null): boolean {
  const kind = parseKey(key).groupKind;
  if (!isFrozen(tx, holder, kind)) return false;
  tx.send(addressOf(holder, kind), { type: 'miss', key, before });
  return true;
}

function decodesAll({ tx }: Cluster, { undecodable }: ProcessDefinition, kind: GroupKind): boolean {
  return !undecodable || storedKeys(tx, kind).every((key) => !undecodable(storedObject(tx, key) as KubeObject));
}

function watchersOf({ tx, world }: Cluster, kind: GroupKind): ProcessDefinition[] {
  return world.processes.filter((process) => {
    const settings = settingsOf(tx, process.name);
    return settings && hasInformer(process, settings, kind);
  });
}
