import { groupBy } from '../../src/engine/collections.js';
import { ModelMistake } from '../../src/engine/errors.js';
import type { Json } from '../../src/engine/json.js';
import { storedObject } from '../kubernetes/cluster/stored-object.js';
import { groupKindOf, type KubeObject, type ObjectKey, parseKey } from '../kubernetes/object.js';
import { cells } from '../runtime/cell.js';
import type { ControllerDefinition, EventPredicate, Model, ProcessDefinition, Watch } from '../runtime/definition.js';
import { isFact, note } from '../runtime/facts.js';
import { restartProcess } from '../runtime/process.js';
import type { ListOptions } from './api.js';
import { callers } from './api-call.js';
import type { Cache, Controller, Watch as UsersWatch } from './controller.js';
import { askedTwice, type Showing } from './counter-stand-ins.js';
import type { Routine } from './generator.js';
import { GrowthWatch } from './growth.js';
import type { KindName } from './kind.js';
import type { KindNames } from './kind-names.js';
import { checkOptions, LIST_OPTIONS, milliseconds } from './options.js';
import { OUTCOME_FAMILIES, recordResult } from './outcome.js';
import { hasTimers, isMachine, pureMachine } from './pure-machine.js';
import { callOnce, generatorMachine, workResultOf } from './reconciler.js';
import { CACHED_KINDS, hasLabels } from './requests.js';
import { copyOf, type ReconcilerSetting } from './session.js';
import { offend, pure, truthOf } from './user-code.js';

/** Source: client-go v0.34.3, util/workqueue/default_rate_limiters.go. */
const DEFAULT_BACKOFF = { base: '5ms', cap: '1000s' };

/** Without a bound, a reconciler that answers its own stale events could pile them up for ever. */
const MAX_LAG = 3;

const ASSUMPTIONS = [
  `An informer of your controllers is at most ${MAX_LAG} versions behind on any one object, faults aside.`,
  "Your controllers have no periodic resync, where controller-runtime's default wakes each object every 10h.",
];

export function matching(objects: readonly KubeObject[], options: ListOptions = {}): KubeObject[] {
  checkOptions('calls list, which', options, LIST_OPTIONS);
  const { namespace, labels } = options;
  return objects.filter(
    (each) =>
      hasLabels(each, labels) && (namespace ?? each.metadata.namespace) === (each.metadata.namespace ?? namespace),
  );
}

export function kindsOf({ for: own, owns = [], watches = [] }: Controller): KindName[] {
  return [own, ...owns, ...watches.map(({ kind }) => kind)];
}

function predicateOf(who: string, predicate: UsersWatch['predicate']): EventPredicate {
  if (!predicate) return () => true;
  return (before, after) => {
    const ask = (show: Showing): boolean =>
      truthOf(predicate, predicate(show(before ?? undefined) as never, show(after ?? undefined) as never));
    return pure(`a predicate of ${who}`, () => askedTwice(ask), { code: [predicate] });
  };
}

/** Source: controller-runtime v0.24.1, pkg/handler/enqueue_owner.go, with OnlyControllerOwner. */
function owning(controller: Controller, owned: KindName, kinds: KindNames): Watch {
  const own = kinds.groupKind(controller.for);
  return {
    kind: kinds.groupKind(owned),
    passes: () => true,
    map: ({ metadata: { ownerReferences = [], namespace } }) =>
      ownerReferences
        .filter((owner) => owner.controller && groupKindOf(owner) === own)
        .map(({ name }) => kinds.key(controller.for, { name, namespace })),
  };
}

function watching(controller: Controller, { kind, map, predicate }: UsersWatch, kinds: KindNames): Watch {
  const informed = kindsOf(controller).map((each) => kinds.groupKind(each));
  return {
    kind: kinds.groupKind(kind),
    passes: predicateOf(controller.name, predicate),
    map: (watched, cached) => {
      // A read of the cache is a choice, so it is made once.
      const read = new Map<KindName, readonly KubeObject[]>();
      const keys = (show: Showing): ObjectKey[] => {
        const list = (listed: KindName, options?: ListOptions): KubeObject[] => {
          if (!informed.includes(kinds.groupKind(listed))) offend('lists a kind that is not in for, owns or watches');
          const objects = read.get(listed) ?? cached(kinds.groupKind(listed));
          read.set(listed, objects);
          return matching(objects.map(show), options);
        };
        return map(show(watched) as never, { list } as Cache).map((key) => kinds.key(controller.for, key));
      };
      return pure(`a mapper of ${controller.name}`, () => askedTwice(keys), { code: [map] });
    },
  };
}

function definitionOf(controller: Controller, name: string, kinds: KindNames): ControllerDefinition {
  const { reconcile, owns = [], watches = [], workers = 1 } = controller;
  const who = `the reconciler of ${controller.name}`;
  const takesTime = isMachine(reconcile) && hasTimers(reconcile.root);
  const memory = { name, initial: copyOf(controller.memory as Json) };
  const setting: ReconcilerSetting = { who, kinds, growth: new GrowthWatch(), memory };
  const definition: ControllerDefinition = {
    name,
    kind: kinds.groupKind(controller.for),
    machine: isMachine(reconcile) ? pureMachine(reconcile) : generatorMachine(reconcile as unknown as Routine, setting),
    input: (key) => ({ name: parseKey(key).name, namespace: parseKey(key).namespace || undefined }),
    result: (output, reconcile) => {
      const result = workResultOf(who, output);
      recordResult(reconcile, result, takesTime);
      return result;
    },
    workers,
    passes: predicateOf(controller.name, controller.predicate),
    watches: [
      ...owns.map((owned) => owning(controller, owned, kinds)),
      ...watches.map((each) => watching(controller, each, kinds)),
    ],
  };
  callers.set(definition, (make, input, client) => callOnce(make, setting, input, client));
  return definition;
}

/** A setting that belongs to the process, on which its controllers must agree. */
function agreed<Option extends 'backoff' | 'deployment'>(
  group: readonly Controller[],
  option: Option,
): Controller[Option] {
  const given = group.map((controller) => controller[option]).filter((value) => value !== undefined);
  if (new Set(given.map((value) => JSON.stringify(value))).size > 1) {
    throw new ModelMistake(`the controllers named ${group[0]?.name} are one process, so they need the same ${option}`);
  }
  return given[0];
}

function processOf(name: string, group: readonly Controller[], kinds: KindNames): ProcessDefinition {
  const { base, cap } = agreed(group, 'backoff') ?? DEFAULT_BACKOFF;
  const backoff = {
    base: milliseconds(base, `backoff.base of ${name}`),
    cap: milliseconds(cap, `backoff.cap of ${name}`),
  };
  if (backoff.base <= 0) throw new ModelMistake(`backoff.base of ${name} must be more than 0s`);
  const key = agreed(group, 'deployment');
  const deployment = key && kinds.key('Deployment', key);
  const stopUnlessDeployed: ProcessDefinition['onStart'] = ({ tx }) => {
    if (deployment && !storedObject(tx, deployment)) tx.send(`process ${name}`, { type: 'stop' });
  };
  return {
    name,
    deployment,
    startsInformersOnDemand: true,
    maxLag: MAX_LAG,
    controllers: group.map((controller, index) =>
      pure(name, () => definitionOf(controller, index === 0 ? 'reconciler' : `reconciler-${index + 1}`, kinds)),
    ),
    settings: () => ({ behaviours: {}, flags: {}, backoff, priorityQueue: false }),
    caches: (kind, { flags }) => flags[CACHED_KINDS]?.includes(kind) ?? false,
    onStart: deployment ? stopUnlessDeployed : undefined,
  };
}

/** Users' controllers, as processes of the controller runtime. */
export function controllersModel(controllers: readonly Controller[], kinds: KindNames): Model {
  const processes = [...groupBy(controllers, ({ name }) => name)].map(([name, group]) => processOf(name, group, kinds));
  return {
    isUsers: true,
    processes,
    families: { ...OUTCOME_FAMILIES, memory: cells({ lifetime: 'memory', shared: true }) },
    boot: ({ tx }) => {
      for (const text of processes.length > 0 ? ASSUMPTIONS : []) note(tx, { kind: 'assumption', text });
    },
    onFact: (fact, cluster) => {
      if (!isFact(fact, 'write') || (fact.before && fact.after)) return;
      for (const process of processes.filter(({ deployment }) => deployment === fact.object)) {
        const text = fact.after ? 'starts, with its Deployment' : 'stops, with its Deployment';
        note(cluster.tx, { kind: 'story', level: 'event', actor: process.name, text });
        restartProcess(cluster, process);
      }
    },
  };
}
