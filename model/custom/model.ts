import { groupBy } from '../../src/engine/collections.js';
import { ModelMistake } from '../../src/engine/errors.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { displayKey, groupKindOf, parseKey } from '../kubernetes/object.js';
import { matchesLabels } from '../kubernetes/selectors.js';
import { cells } from '../runtime/cell.js';
import type { Cluster, Model, ProcessDefinition } from '../runtime/definition.js';
import { type FactOf, isFact, note } from '../runtime/facts.js';
import { hasNeighbours, isStartedByNeighbour } from '../runtime/neighbours.js';
import { restartProcess } from '../runtime/process.js';
import { isSlicedAway } from '../runtime/scope.js';
import { activeControllers, hasInformer, settingsOf } from '../runtime/settings.js';
import { CACHED_KINDS, startInformer } from './carry-out.js';
import type { Controller } from './controller.js';
import { definitionOf } from './controller-definition.js';
import { GrowthWatch } from './growth.js';
import type { KindNames } from './kind-names.js';
import { memoriesOf } from './memory.js';
import { type Duration, milliseconds } from './options.js';
import { OUTCOME_FAMILIES } from './outcome.js';
import type { ReconcilerSetting } from './request.js';
import { Indexes, labelRequirements } from './selection.js';
import { pure } from './user-code.js';

/** Source: client-go v0.34.3, util/workqueue/default_rate_limiters.go. */
const DEFAULT_BACKOFF = { base: '5ms', cap: '1000s' };
/** Source: controller-runtime v0.24.1, pkg/manager/internal.go. */
const DEFAULT_LEASE = '15s';
export const REPLICA_SUFFIX = '#2';

/** Without a bound, a reconciler that answers its own stale events could pile them up for ever. */
const MAX_LAG = 3;

function assumptionsOf({ lease, resync }: ProcessDefinition): string[] {
  return [
    `An informer of your controllers is at most ${MAX_LAG} versions behind on any one object, faults aside.`,
    resync
      ? 'A resync comes on time, and for all kinds at once.'
      : "Your controllers have no periodic resync, where controller-runtime's default wakes each object every 10h. Set `resync` to have one.",
    ...(lease ? ['A lease passes on exactly one lease duration after its holder falls silent.'] : []),
  ];
}

/** A setting that belongs to the process, on which its controllers must agree. */
function agreed<Option extends 'backoff' | 'deployment' | 'cache' | 'resync' | 'leaderElection'>(
  group: readonly Controller[],
  option: Option,
): Controller[Option] {
  const given = group.map((controller) => controller[option]).filter((value) => value !== undefined);
  if (new Set(given.map((value) => JSON.stringify(value))).size > 1) {
    throw new ModelMistake(`the controllers named ${group[0]?.name} are one process, so they need the same ${option}`);
  }
  return given[0];
}

function positive(duration: Duration, what: string): number {
  const parsed = milliseconds(duration, what);
  if (parsed <= 0) throw new ModelMistake(`${what} must be more than 0s`);
  return parsed;
}

function selectorsOf(group: readonly Controller[], kinds: KindNames): ProcessDefinition['sees'] {
  const selectors = agreed(group, 'cache')?.map(({ kind, selector }) => ({
    kind: kinds.groupKind(kind),
    labels: labelRequirements(selector),
  }));
  if (!selectors) return undefined;
  return (object) =>
    selectors.every(
      ({ kind, labels }) => kind !== groupKindOf(object) || matchesLabels(labels, object.metadata.labels),
    );
}

type Given = Pick<ReconcilerSetting, 'kinds' | 'modelled' | 'reach'>;

/** The controllers of one name are one process, or with leader election two replicas of it. */
function replicasOf(name: string, group: readonly Controller[], given: Given): ProcessDefinition[] {
  const { kinds } = given;
  const { base, cap } = agreed(group, 'backoff') ?? DEFAULT_BACKOFF;
  const backoff = { base: positive(base, `backoff.base of ${name}`), cap: milliseconds(cap, `backoff.cap of ${name}`) };
  const [key, resync, leaderElection] = [
    agreed(group, 'deployment'),
    agreed(group, 'resync'),
    agreed(group, 'leaderElection'),
  ];
  const deployment = key && kinds.key('Deployment', key);
  const duration = (typeof leaderElection === 'object' && leaderElection.leaseDuration) || DEFAULT_LEASE;
  const lease = leaderElection ? { name, duration: positive(duration, `leaseDuration of ${name}`) } : undefined;
  const memories = memoriesOf(group);
  const common = pure(name, () => {
    const indexes = new Indexes(
      group.flatMap((controller) => controller.indexes ?? []),
      kinds,
    );
    const shared = { ...given, who: `the reconciler of ${name}`, indexes, growth: new GrowthWatch() };
    const controllers = group.map((controller, index) =>
      definitionOf({ ...controller, leaderElection }, index === 0 ? 'reconciler' : `reconciler-${index + 1}`, {
        ...shared,
        memory: memories(controller),
      }),
    );
    return { controllers, sees: selectorsOf(group, kinds) };
  });
  return (lease ? [name, name + REPLICA_SUFFIX] : [name]).map((replica) => ({
    ...common,
    name: replica,
    deployment,
    lease,
    resync: resync === undefined ? undefined : positive(resync, `resync of ${name}`),
    startsInformersOnDemand: true,
    maxLag: MAX_LAG,
    settings: () => ({ behaviours: {}, flags: {}, backoff, priorityQueue: false }),
    caches: (kind, { flags }) => flags[CACHED_KINDS]?.includes(kind) ?? false,
    onStart: deployment
      ? ({ tx }) => void (storedObject(tx, deployment) || tx.send(`process ${replica}`, { type: 'stop' }))
      : undefined,
  }));
}

function followDeployment(
  cluster: Cluster,
  process: ProcessDefinition,
  { object, before, after }: FactOf<'write'>,
): void {
  if (process.deployment !== object || (before && after)) return;
  const text = after ? 'starts, with its Deployment' : 'stops, with its Deployment';
  note(cluster.tx, { kind: 'story', level: 'event', actor: process.name, text });
  cluster.tx.aside(() => restartProcess(cluster, process));
}

/** An event that wakes nobody leaves no other trace. Its own writes, and new objects that it only watches, are details. */
function tellOfDroppedEvent({ tx }: Cluster, process: ProcessDefinition, fact: FactOf<'write'>): void {
  const { object, before, after } = fact;
  const { groupKind } = parseKey(object);
  const isWatched = process.controllers.some(({ kind, watches }) =>
    [{ kind }, ...watches].some((it) => it.kind === groupKind),
  );
  const settings = isWatched && settingsOf(tx, process.name);
  if (!settings) return;
  const tell = (text: string, isMinor = false): void => {
    const level = fact.actor === process.name || isMinor ? 'detail' : 'event';
    note(tx, { kind: 'story', level, actor: process.name, object, text });
  };
  const what = `${before ? (after ? 'update' : 'deletion') : 'creation'} of ${displayKey(object)}`;
  const [was, is] = [before, after].map((version) => (version && process.sees?.(version) !== false ? version : null));
  if (!was && !is) {
    tell(`does not see the ${what}, which its cache's selector leaves out`);
    return;
  }
  for (const controller of activeControllers(process, settings)) {
    const handlers = [controller, ...controller.watches].filter(({ kind }) => kind === groupKind);
    if (handlers.length === 0 || handlers.some(({ passes }) => passes(was ?? null, is ?? null, settings))) continue;
    const which = process.controllers.length > 1 ? ` of its ${parseKey(`${controller.kind}//`).kind} controller` : '';
    tell(`a predicate${which} drops the ${what}`, !before && controller.kind !== groupKind);
  }
}

/** Users' controllers, as processes of the controller runtime. */
export function controllersModel(controllers: readonly Controller[], given: Given): Model {
  const processes = [...groupBy(controllers, ({ name }) => name)].flatMap(([name, group]) =>
    replicasOf(name, group, given),
  );
  return {
    isUsers: true,
    processes,
    families: { ...OUTCOME_FAMILIES, memory: cells({ lifetime: 'memory', shared: true }) },
    boot: ({ tx }) => {
      for (const text of processes.flatMap(assumptionsOf)) note(tx, { kind: 'assumption', text });
    },
    // The moment at which an informer starts shows only in which writes it gets as events.
    beforeWrite: (key, cluster) => {
      const { tx } = cluster;
      const kind = parseKey(key).groupKind;
      for (const process of hasNeighbours(tx) && !isSlicedAway(cluster, key) ? processes : []) {
        const settings = settingsOf(tx, process.name);
        if (settings && !hasInformer(process, settings, kind) && isStartedByNeighbour(tx, process.name, kind))
          startInformer(cluster, process, kind);
      }
    },
    comment: (fact, cluster) => {
      if (!isFact(fact, 'write') || fact.actor === 'cluster') return;
      for (const process of processes) tellOfDroppedEvent(cluster, process, fact);
    },
    onFact: (fact, cluster) => {
      if (isFact(fact, 'write')) for (const process of processes) followDeployment(cluster, process, fact);
    },
  };
}
