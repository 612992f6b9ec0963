import type { AnyStateMachine } from 'xstate';
import { ModelMistake } from '../../src/engine/errors.js';
import type { Api, Call, ListOptions } from './api.js';
import { branded } from './brand.js';
import type { LabelSelector } from './built-in-shapes.js';
import type { Key, KindName, ObjectOf, Resource } from './kind.js';
import { checkNoMore, checkOptions, type Duration, type Rules } from './options.js';
import { isMachine } from './pure-machine.js';

/** Nothing, or how to go on. An `error` backs off, unless it is `terminal`. */
export type ReconcileResult = {
  readonly requeueAfter?: Duration;
  readonly requeue?: boolean;
  readonly error?: string;
  readonly terminal?: boolean;
};

/** `before` is undefined for a create event, `after` for a delete event. The objects are the informer's own. */
export type Predicate<Watched = Resource<unknown>> = (
  before: Watched | undefined,
  after: Watched | undefined,
) => boolean;

/** As controller-runtime's GenerationChangedPredicate: it lets every create and delete event through. */
export const generationChanged: Predicate = (before, after) =>
  !before || !after || before.metadata.generation !== after.metadata.generation;

/** The informers, as a mapper sees them. */
export interface Cache {
  list<Name extends KindName>(kind: Name, options?: ListOptions): ObjectOf<Name>[];
}

export interface Watch {
  readonly kind: KindName;
  map(watched: never, cache: Cache): readonly Key[];
  predicate?(before: never, after: never): boolean;
}

/** An event on an object of this kind queues the keys that `map` gives for it. */
export function watch<Name extends KindName>(
  kind: Name,
  map: (watched: ObjectOf<Name>, cache: Cache) => readonly Key[],
  predicate?: Predicate<ObjectOf<Name>>,
  ...extra: never[]
): Watch {
  checkNoMore('watch', typeof predicate === 'function' ? extra : [predicate, ...extra]);
  return { kind, map, predicate };
}

export interface Index {
  readonly kind: KindName;
  readonly field: string;
  extract(object: never): string | readonly string[] | undefined;
}

/** Lets a cached list of this kind ask for `fields: { [field]: value }`, as `IndexField` does. */
export function index<Name extends KindName>(
  kind: Name,
  field: string,
  extract: (object: ObjectOf<Name>) => string | readonly string[] | undefined,
  ...extra: never[]
): Index {
  checkNoMore('index', extra);
  return { kind, field, extract };
}

// biome-ignore lint/suspicious/noConfusingVoidType: `return yield* api.delete(...)` returns void.
type Outcome = ReconcileResult | undefined | void;

export interface ControllerOptions<For extends KindName, Memory> {
  /** Of its process, and its field manager. Controllers with one name share informers, memory and restarts. */
  readonly name?: string;
  readonly for: For;
  /** Which events on its own objects queue them. Default: all. */
  readonly predicate?: Predicate<ObjectOf<NoInfer<For>>>;
  /** An event on an object of these kinds queues its controlling owner. */
  readonly owns?: readonly KindName[];
  readonly watches?: readonly Watch[];
  readonly indexes?: readonly Index[];
  /** The process's informer of each of these kinds holds only the objects whose labels match. */
  readonly cache?: readonly { readonly kind: KindName; readonly selector: LabelSelector }[];
  /** SyncPeriod: how often each cached object is handled again. Default: never. */
  readonly resync?: Duration;
  /** The process has two replicas, of which one leads. The lease lasts 15s by default. */
  readonly leaderElection?: boolean | { readonly leaseDuration?: Duration };
  /** With false, this controller runs on both replicas. */
  readonly needLeaderElection?: boolean;
  /** What `api.recall` gives after a start. */
  readonly memory?: Memory;
  /** Default: 5ms, doubling up to 1000s. */
  readonly backoff?: { readonly base: Duration; readonly cap: Duration };
  /** MaxConcurrentReconciles. Default: 1. */
  readonly workers?: number;
  /** It runs only while this Deployment exists. */
  readonly deployment?: Key;
  /** An async function, a generator, or a machine whose input is the key and whose output is the result. */
  readonly reconcile: ((key: Key, api: Api<NoInfer<Memory>>) => Promise<Outcome> | Call<Outcome>) | AnyStateMachine;
}

export interface Controller extends Omit<ControllerOptions<KindName, unknown>, 'reconcile' | 'predicate'> {
  readonly name: string;
  predicate?(before: never, after: never): boolean;
  readonly reconcile: ((key: Key, api: never) => Promise<Outcome> | Call<Outcome>) | AnyStateMachine;
}

const OPTIONS: Rules = {
  name: 'a text',
  for: 'any',
  predicate: 'a function',
  owns: 'any',
  watches: 'any',
  indexes: 'any',
  cache: 'any',
  resync: 'any',
  leaderElection: 'any',
  needLeaderElection: 'true or false',
  memory: 'any',
  backoff: { base: 'any', cap: 'any' },
  workers: 'any',
  // A Deployment's metadata can be given as its key.
  deployment: { name: 'a text', namespace: 'a text', labels: 'any', annotations: 'any', finalizers: 'any' },
  reconcile: 'any',
};

function flawOf(options: Controller): string | undefined {
  const { name, reconcile, watches = [], owns = [], workers = 1, indexes = [], cache = [] } = options;
  if (!options.for) return 'needs `for`, the kind that it reconciles';
  if (!/^\S+$/.test(name)) return 'needs a name without spaces';
  if (typeof reconcile !== 'function' && !isMachine(reconcile))
    return 'needs `reconcile`: an async function, a generator or a machine';
  if (!Array.isArray(owns)) return 'needs a list of kinds as `owns`';
  if (!Array.isArray(watches) || watches.some((each) => typeof each?.map !== 'function')) {
    return 'needs a list of watch(kind, map) as `watches`';
  }
  if (
    !Array.isArray(indexes) ||
    indexes.some((it) => typeof it?.field !== 'string' || typeof it.extract !== 'function')
  ) {
    return 'needs a list of index(kind, field, extract) as `indexes`';
  }
  if (!Array.isArray(cache) || cache.some((it) => !it?.kind || !it.selector))
    return 'needs a list of { kind, selector } as `cache`';
  return Number.isInteger(workers) && workers > 0 ? undefined : 'needs at least one of `workers`';
}

/** A controller as controller-runtime runs one: informers, a work queue, and a reconciler. */
export function defineController<For extends KindName, Memory = undefined>(
  options: ControllerOptions<For, Memory>,
): Controller {
  checkOptions('defineController', options, OPTIONS);
  if (typeof options.leaderElection !== 'boolean')
    checkOptions('defineController, in leaderElection,', options.leaderElection, { leaseDuration: 'any' });
  const kind: string = typeof options.for === 'string' ? options.for : options.for?.kind;
  const controller = { ...options, name: options.name ?? `${kind?.split('.')[0]?.toLowerCase()}-controller` };
  const flaw = flawOf(controller as Controller);
  if (flaw) throw new ModelMistake(`defineController ${flaw}`);
  return branded('controller', controller as Controller);
}
