import type { AnyStateMachine } from 'xstate';
import { ModelMistake } from '../../src/engine/errors.js';
import type { Api, Call, ListOptions } from './api.js';
import { branded } from './brand.js';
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

// biome-ignore lint/suspicious/noConfusingVoidType: `return yield* api.delete(...)` returns void.
type Outcome = ReconcileResult | undefined | void;

export interface ControllerOptions<For extends KindName, Memory> {
  /** Of its process, and its field manager. Controllers with one name share informers and restarts. */
  readonly name?: string;
  readonly for: For;
  /** Which events on its own objects queue them. Default: all. */
  readonly predicate?: Predicate<ObjectOf<NoInfer<For>>>;
  /** An event on an object of these kinds queues its controlling owner. */
  readonly owns?: readonly KindName[];
  readonly watches?: readonly Watch[];
  /** What `api.recall` gives after a start. */
  readonly memory?: Memory;
  /** Default: 5ms, doubling up to 1000s. */
  readonly backoff?: { readonly base: Duration; readonly cap: Duration };
  /** MaxConcurrentReconciles. Default: 1. */
  readonly workers?: number;
  /** It runs only while this Deployment exists. */
  readonly deployment?: Key;
  /** A generator, or a machine whose input is the key and whose output is the result. */
  readonly reconcile: ((key: Key, api: Api<NoInfer<Memory>>) => Call<Outcome>) | AnyStateMachine;
}

export interface Controller extends Omit<ControllerOptions<KindName, unknown>, 'reconcile' | 'predicate'> {
  readonly name: string;
  predicate?(before: never, after: never): boolean;
  readonly reconcile: ((key: Key, api: never) => Call<Outcome>) | AnyStateMachine;
}

const OPTIONS: Rules = {
  name: 'a text',
  for: 'any',
  predicate: 'a function',
  owns: 'any',
  watches: 'any',
  memory: 'any',
  backoff: { base: 'any', cap: 'any' },
  workers: 'any',
  // A Deployment's metadata can be given as its key.
  deployment: { name: 'a text', namespace: 'a text', labels: 'any', annotations: 'any', finalizers: 'any' },
  reconcile: 'any',
};

function flawOf(options: Controller): string | undefined {
  const { name, reconcile, watches = [], owns = [], workers = 1 } = options;
  if (!options.for) return 'needs `for`, the kind that it reconciles';
  if (!/^\S+$/.test(name)) return 'needs a name without spaces';
  if (typeof reconcile !== 'function' && !isMachine(reconcile)) return 'needs `reconcile`, a generator or a machine';
  if (!Array.isArray(owns)) return 'needs a list of kinds as `owns`';
  if (!Array.isArray(watches) || watches.some((each) => typeof each?.map !== 'function')) {
    return 'needs a list of watch(kind, map) as `watches`';
  }
  return Number.isInteger(workers) && workers > 0 ? undefined : 'needs at least one of `workers`';
}

/** A controller as controller-runtime runs one: informers, a work queue, and a reconciler. */
export function defineController<For extends KindName, Memory = undefined>(
  options: ControllerOptions<For, Memory>,
): Controller {
  checkOptions('defineController', options, OPTIONS);
  const kind: string = typeof options.for === 'string' ? options.for : options.for?.kind;
  const controller = { ...options, name: options.name ?? `${kind?.split('.')[0]?.toLowerCase()}-controller` };
  const flaw = flawOf(controller as Controller);
  if (flaw) throw new ModelMistake(`defineController ${flaw}`);
  return branded('controller', controller as Controller);
}
