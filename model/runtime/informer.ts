import { assign, setup } from 'xstate';
import { type Json, jsonEqual } from '../../src/engine/json.js';
import type { Address, Component, Step, View } from '../../src/engine/system.js';
import { type GroupKind, type KubeObject, keyOf, type ObjectKey, parseKey } from '../kubernetes/object.js';
import { conditionField } from '../kubernetes/workloads/kstatus.js';
import { writeCell } from './cell.js';
import type { Cluster, ControllerDefinition, ProcessDefinition, Settings, World } from './definition.js';
import { inScope, isSlicedAway } from './scope.js';
import { activeControllers, activeWatches, settingsOf } from './settings.js';
import { noteArrival, noteEvent, requireUnseen } from './watch-order.js';

/** An event is `loud` if a handler acts on it. A quiet one only changes the cache, so a read can deliver it. */
type WatchEvent = { readonly object: KubeObject | null; readonly loud: boolean };
type InformerContext = { readonly cached: KubeObject | null; readonly pending: readonly WatchEvent[] };

const SYNC_PRIORITY = 10;
/** The projection for a read that sees the same in all versions without Ready=True, as a check of a dependency does. */
export const ONCE_READY = 'once-ready';

/** One object in a process's cache, and the events on their way to it. Source: client-go v0.34.3, tools/cache. */
export const informerMachine = setup({
  types: {
    context: {} as InformerContext,
    events: {} as { type: 'receive'; event: WatchEvent; replacesLast?: boolean } | { type: 'advance'; count: number },
  },
  guards: { caughtUp: ({ context }) => context.pending.length === 0 },
}).createMachine({
  id: 'informer',
  context: { cached: null, pending: [] },
  initial: 'synced',
  on: {
    receive: {
      target: '.lagging',
      actions: assign({
        pending: ({ context, event }) => [
          ...context.pending.slice(0, event.replacesLast ? -1 : undefined),
          event.event,
        ],
      }),
    },
  },
  states: {
    synced: {},
    lagging: {
      always: { guard: 'caughtUp', target: 'synced' },
      on: {
        advance: {
          actions: assign(({ context, event }) => ({
            cached: context.pending[event.count - 1]?.object ?? null,
            pending: context.pending.slice(event.count),
          })),
        },
      },
    },
  },
});

const addressOf = (process: string, key: ObjectKey): Address => `informer ${process} ${key}`;
const contextOf = (view: View, at: Address): InformerContext => view.peek<InformerContext>(at).context;
const indexOf = (process: string, controller: ControllerDefinition, watched: ObjectKey): string =>
  `index ${process} ${controller.name} ${watched} `;

export function informer(name: string, world: World): Component {
  const processName = name.slice(0, name.indexOf(' '));
  const key = name.slice(processName.length + 1);
  const process = world.processes.find((candidate) => candidate.name === processName) as ProcessDefinition;
  const offers = ({ pending }: InformerContext): Step[] => {
    if (pending.length === 0) return [];
    const loud = pending.findIndex((event) => event.loud);
    const count = loud < 0 ? pending.length : loud + 1;
    const run: Step['run'] = (tx) => advance({ tx, world }, process, key, count);
    return [{ label: 'sync', role: loud < 0 ? 'last' : 'fair', priority: SYNC_PRIORITY, isDelivery: true, run }];
  };
  return {
    machine: informerMachine,
    isChannel: true,
    offers: (local) => offers(local.context as InformerContext),
    projections: { [ONCE_READY]: ({ context }) => (isUnreadyThroughout(context as InformerContext) ? null : context) },
  };
}

function isUnreadyThroughout({ cached, pending }: InformerContext): boolean {
  const versions = [cached, ...pending.map(({ object }) => object)];
  return versions.every((object) => object !== null && conditionField(object, 'Ready') !== 'True');
}

/** Sends a version of an object down a process's watch. `listed` ones are in the cache before any worker starts. */
export function inform(
  cluster: Cluster,
  process: ProcessDefinition,
  key: ObjectKey,
  object: KubeObject | null,
  listed = false,
): void {
  const { tx } = cluster;
  if (isSlicedAway(cluster, key)) return;
  const at = addressOf(process.name, key);
  const { cached, pending } = tx.atEnd('tail', () => contextOf(tx, at));
  const before = pending.length > 0 ? (pending.at(-1)?.object ?? null) : cached;
  if (jsonEqual(before, object)) return;
  const settings = settingsOf(tx, process.name) as Settings;
  const kind = parseKey(key).groupKind;
  const loud = activeControllers(process, settings).some(
    (controller) =>
      (controller.kind === kind &&
        inScope(cluster, key) &&
        (controller.passes(before, object, settings) ||
          !jsonEqual(referencesOf(controller, before, settings), referencesOf(controller, object, settings)))) ||
      activeWatches(controller, settings, kind).some((watch) => watch.passes(before, object, settings)),
  );
  // Versions that nobody will read would only keep equal states apart.
  const replacesLast = !loud && !listed && pending.at(-1)?.loud === false && !cluster.world.hasWork(process);
  tx.atEnd('tail', () => tx.send(at, { type: 'receive', event: { object, loud }, replacesLast }));
  if (replacesLast) return;
  noteEvent(tx, process.name, key);
  if (listed) advance(cluster, process, key, pending.length + 1);
  else if (pending.length >= (process.maxLag ?? Number.POSITIVE_INFINITY)) advance(cluster, process, key, 1);
}

function advance(cluster: Cluster, process: ProcessDefinition, key: ObjectKey, count: number): void {
  const at = addressOf(process.name, key);
  const { tx } = cluster;
  const { cached, pending } = tx.atEnd('head', () => contextOf(tx, at));
  tx.atEnd('head', () => tx.send(at, { type: 'advance', count }));
  noteArrival(tx, process.name, key, pending.length - count);
  const { object, loud } = pending[count - 1] as WatchEvent;
  if (loud) handle(cluster, process, key, count > 1 ? (pending[count - 2]?.object ?? null) : cached, object);
}

export function handle(
  cluster: Cluster,
  process: ProcessDefinition,
  key: ObjectKey,
  before: KubeObject | null,
  after: KubeObject | null,
): void {
  const { tx } = cluster;
  const settings = settingsOf(tx, process.name) as Settings;
  const kind = parseKey(key).groupKind;
  const versions = [before, after].filter((version) => version !== null);
  for (const controller of activeControllers(process, settings)) {
    const woken = new Set<ObjectKey>();
    if (controller.kind === kind && inScope(cluster, key)) {
      const index = (object: KubeObject | null, value: Json | undefined): void => {
        for (const watched of referencesOf(controller, object, settings)) {
          writeCell(tx, indexOf(process.name, controller, watched) + key, value);
        }
      };
      index(before, undefined);
      index(after, true);
      if (controller.passes(before, after, settings)) woken.add(key);
    }
    for (const watch of activeWatches(controller, settings, kind)) {
      if (!watch.passes(before, after, settings)) continue;
      const list = (listed: GroupKind): KubeObject[] => listCached(cluster, process.name, listed);
      const keys = (listed: GroupKind): ObjectKey[] => listCached(cluster, process.name, listed, identityOf).map(keyOf);
      for (const version of versions) for (const own of watch.map?.(version, list, keys) ?? []) woken.add(own);
      const prefix = indexOf(process.name, controller, key);
      for (const own of watch.references ? tx.list(prefix).map((entry) => entry.slice(prefix.length)) : []) {
        const wakes = (object: KubeObject): boolean =>
          watch.wakes?.(object, versions.at(-1) as KubeObject, settings) ?? true;
        // Read only whether it wakes. Choosing a cached version for each dependent would multiply the states.
        if (!watch.wakes || readCached(cluster, process.name, own, wakes, 'handler').object) woken.add(own);
      }
    }
    for (const own of [...woken].filter((candidate) => inScope(cluster, candidate))) {
      const add = { type: 'add', replacesTimer: settings.priorityQueue };
      tx.atEnd('tail', () => tx.send(`queue ${process.name} ${controller.name} ${own}`, add));
    }
  }
}

function referencesOf(controller: ControllerDefinition, object: KubeObject | null, settings: Settings): ObjectKey[] {
  return object
    ? activeWatches(controller, settings).flatMap((watch) => watch.references?.(object, settings) ?? [])
    : [];
}

/**
 * Reads the cache, which may have received any number of its pending quiet events: the search tries each. Versions
 * that are equal after `project` count as one choice. The oldest is taken, so later reads can still see the others.
 */
export function readCached<Seen extends Json = KubeObject>(
  { tx }: Cluster,
  process: string,
  key: ObjectKey,
  project: (object: KubeObject) => Seen = (object) => object as Json as Seen,
  reader: 'worker' | 'handler' = 'worker',
): { object: Seen | null; stale: boolean } {
  const at = addressOf(process, key);
  const { cached, pending } = tx.atEnd('arrivals', () => contextOf(tx, at));
  const loud = pending.findIndex((event) => event.loud);
  const reachable = [cached, ...pending.slice(0, loud < 0 ? undefined : loud).map((event) => event.object)];
  const seen = reachable.map((object) => object && project(object));
  const counts = seen
    .flatMap((view, count) => (count > 0 && jsonEqual(view, seen[count - 1]) ? [] : [count]))
    .reverse();
  const options = counts.map((_, behind) => `${behind} behind`);
  const behind = options.indexOf(tx.choose(options));
  const count = counts[behind] as number;
  const unseen = (): number => {
    const differs = ({ object }: WatchEvent): boolean => !jsonEqual(object && project(object), seen[count]);
    const next = pending.slice(count).findIndex(differs);
    return next < 0 ? 0 : pending.length - count - next;
  };
  // A handler does not wait for the events of other objects, whose handlers could be waiting for it.
  if (reader === 'worker' || behind > 0) requireUnseen(tx, process, key, unseen);
  if (count > 0) {
    tx.atEnd('head', () => tx.send(at, { type: 'advance', count }));
    noteArrival(tx, process, key, pending.length - count);
  }
  return { object: seen[count] ?? null, stale: behind > 0 || loud >= 0 };
}

export function cachedKeys(view: View, process: string, kind: GroupKind): ObjectKey[] {
  const prefix = addressOf(process, '');
  return view.list(`${prefix}${kind}/`).map((at) => at.slice(prefix.length));
}

const identityOf = ({ apiVersion, kind, metadata: { namespace, name } }: KubeObject): KubeObject => ({
  apiVersion,
  kind,
  metadata: { namespace, name },
});

function listCached(cluster: Cluster, process: string, kind: GroupKind, project?: typeof identityOf): KubeObject[] {
  return cachedKeys(cluster.tx, process, kind)
    .flatMap((key) => readCached<KubeObject>(cluster, process, key, project, 'handler').object ?? [])
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}
