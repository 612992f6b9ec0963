// Source: controller-runtime v0.24.1, pkg/cache/cache.go (SyncPeriod); client-go v0.34.3, tools/cache/shared_informer.go.
import { emit, setup } from 'xstate';
import type { Component } from '../../src/engine/system.js';
import type { GroupKind, KubeObject } from '../kubernetes/object.js';
import type { Cluster, ControllerDefinition, ProcessDefinition, Settings, World } from './definition.js';
import { note } from './facts.js';
import { cachedKeys, handle, readCached } from './informer.js';
import { activeControllers, settingsOf } from './settings.js';

export const watchedKinds = (controllers: readonly ControllerDefinition[]): Set<GroupKind> =>
  new Set(controllers.flatMap(({ kind, watches }) => [kind, ...watches.map((watch) => watch.kind)]));

/** Tells the handlers of each cached object. In an update, the old object is the new one, so a predicate may drop it. */
export function replayCache(
  cluster: Cluster,
  process: ProcessDefinition,
  kind: GroupKind,
  as: 'create' | 'update',
): void {
  for (const key of cachedKeys(cluster.tx, process.name, kind)) {
    const { object } = readCached<KubeObject>(cluster, process.name, key, undefined, 'handler');
    if (object) handle(cluster, process, key, as === 'update' ? object : null, object);
  }
}

const resyncMachine = setup({
  types: { context: {} as { period: number }, input: {} as number, emitted: {} as { type: 'due' } },
  delays: { period: ({ context }) => context.period },
}).createMachine({
  id: 'resync',
  context: ({ input }) => ({ period: input }),
  initial: 'waiting',
  states: { waiting: { after: { period: { target: 'waiting', reenter: true, actions: emit({ type: 'due' }) } } } },
});

export function resyncComponent(name: string, world: World): Component {
  const process = world.processes.find((candidate) => candidate.name === name) as ProcessDefinition;
  return {
    machine: resyncMachine,
    input: process.resync,
    route: (_, tx) => {
      const kinds = watchedKinds(activeControllers(process, settingsOf(tx, name) as Settings));
      if (kinds.size > 0) note(tx, { kind: 'story', level: 'event', actor: name, text: 'resyncs its informers' });
      for (const kind of kinds) replayCache({ tx, world }, process, kind, 'update');
    },
  };
}
