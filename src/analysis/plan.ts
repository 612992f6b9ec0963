import { fluxKindOf } from '../../model/flux/kinds.js';
import type { ObjectKey } from '../../model/kubernetes/object.js';
import { faultCount } from './bounds.js';
import type { ClusterSystem } from './cluster-system.js';
import type { CompletedOptions } from './options.js';
import type { Slice, Slices } from './slicing/slices.js';

/** The number of interruptions that stands for every order. */
export const ALL = Number.POSITIVE_INFINITY;

/** Each reader comes before a source's first fetch or after it, so the states double with every one. */
const MOST_READERS_IN_A_RACE = 4;
/** A fault far upstream mostly delays what follows, and each such delay would be searched again in every slice. */
const MOST_OBJECTS_UNDER_FAULTS = 7;
const LEAST_OBJECTS_UNDER_FAULTS = 4;

/** How a search goes, and why. */
export interface Plan {
  /** Whether each object is searched with only the objects that can affect it. */
  readonly slicing: { readonly on: boolean; readonly because: string };
  readonly faults: number;
  /** The number of interruptions that must be reached. Without it, the search goes as deep as its budget allows. */
  readonly asked: number | undefined;
}

/** One search: a slice, and the orders in which its steps are taken. */
export interface Task {
  /** The object that it is made for. */
  readonly subject: ObjectKey;
  readonly slice: Slice;
  readonly interruptions: number;
  /** The objects that are reconciled as soon as they are applied. */
  readonly hurried: readonly ObjectKey[];
  /** The slice is cut at waits: what it waits for and does not hold is taken to be healthy. */
  readonly isCut: boolean;
  readonly isFaultless: boolean;
  /** The objects that meet no faults here, since they do in a smaller slice. */
  readonly spared: Slice;
}

export function planSearch({ scenario, extension }: ClusterSystem, options: CompletedOptions, slices: Slices): Plan {
  const { actors = [], properties = [], reads, code } = extension;
  const unbounded = reads ? undefined : properties[0];
  const together =
    (!options.reduce && 'reductions are off') ||
    (!code &&
      actors[0] &&
      `${actors[0]} is your own, and runs ${extension.withoutFlux ? 'by itself' : 'beside Flux'}`) ||
    (unbounded && `the property ${unbounded.name} is about all of them`) ||
    slices.tie;
  const asked = options.interruptions ?? (options.reduce ? undefined : 'all');
  return {
    slicing: { on: !together, because: together || 'nothing ties them all together' },
    faults: faultCount(scenario.faults),
    asked: asked === 'all' ? ALL : asked,
  };
}

const isAlerting = (key: ObjectKey): boolean => fluxKindOf(key)?.staticSince !== undefined;

function crowdedIn(slice: Slice, slices: Slices): ObjectKey[] {
  const isCrowded = (key: ObjectKey): boolean =>
    Boolean(fluxKindOf(key)?.isSource) && slices.dependentsOf(key, slice) > MOST_READERS_IN_A_RACE;
  // Before they were static, each Alert raced its Provider in the same way. One that loses only retries.
  const alerting = slice.filter(isAlerting);
  return [...slice.filter(isCrowded), ...(alerting.length > MOST_READERS_IN_A_RACE ? alerting : [])];
}

/** The largest slice within a long one that still leaves a few objects outside it. */
function farUpstream(slice: Slice, slices: Slices): Slice {
  const inner = slice.length > MOST_OBJECTS_UNDER_FAULTS ? slice.map((key) => slices.sliceOf(key, true)) : [];
  const fitting = inner.filter(({ length }) => length <= slice.length - LEAST_OBJECTS_UNDER_FAULTS);
  return fitting.reduce((best, each) => (each.length > best.length ? each : best), []);
}

/** What members of a long slice wait for with `dependsOn`, and all upstream of that. It only decides when they start. */
function waitedOut(slice: Slice, slices: Slices): ObjectKey[] {
  const dependencies =
    slice.length > MOST_OBJECTS_UNDER_FAULTS ? slice.flatMap((key) => slices.dependenciesOf(key)) : [];
  const upstream = new Set(dependencies.flatMap((key) => slices.sliceOf(key, true)));
  return slice.filter((key) => upstream.has(key));
}

/** The searches that prove an object at this level. */
export function tasksFor(plan: Plan, slices: Slices, key: ObjectKey, interruptions: number): Task[] {
  const task = (slice: Slice, isCut: boolean, isFaultless: boolean): Task => {
    const isSparing = plan.slicing.on && plan.faults > 0 && interruptions !== ALL && !isFaultless;
    const first = isSparing ? waitedOut(slice, slices) : [];
    // In a circle of dependencies, an object is upstream of itself.
    const ahead = first.includes(key) ? [] : first;
    const spared = isSparing ? [...farUpstream(slice, slices), ...ahead] : [];
    const hurried = interruptions === ALL ? [] : [...crowdedIn(slice, slices), ...ahead];
    return { subject: key, slice, interruptions, hurried, isCut, isFaultless, spared };
  };
  if (!plan.slicing.on) return [task(slices.everything, false, false)];
  const whole = slices.sliceOf(key);
  if (slices.own) return [{ ...task(whole, false, false), spared: [] }];
  const cut = plan.faults > 0 && interruptions !== ALL ? slices.sliceOf(key, true) : whole;
  // Faults multiply the races among all that one object waits for. Without faults those races are still searched.
  const faulted = task(cut, cut.length < whole.length, false);
  const faultless = task(whole, false, true);
  return faulted.isCut || faulted.hurried.length > faultless.hurried.length ? [faulted, faultless] : [faulted];
}

export function describePlan({ slicing, asked }: Plan): string {
  const objects = slicing.on
    ? 'each object with those that can affect it'
    : `all objects together, because ${slicing.because}`;
  return `${objects}; ${asked === undefined ? 'as many interruptions as the budget of states allows' : 'aiming at the number of interruptions that was asked for'}`;
}

/** What the verdict covers, given the searches on which it rests. */
export function describeOrders({ faults }: Plan, tasks: readonly Task[]): string {
  const least = Math.min(...tasks.map(({ interruptions }) => interruptions));
  if (least === ALL) return 'every order of the steps of an instant, and every phase of an idle timer';
  const hurried = tasks.flatMap((task) =>
    task.hurried.filter((key) => !task.spared.includes(key) || fluxKindOf(key)?.isSource),
  );
  const cuts =
    least === 0
      ? 'each running until it ends or waits, on caches that are up to date'
      : `and up to ${least === 1 ? '1 interruption' : `${least} interruptions`} at a time: another step comes in the middle of a reconcile, or a cache is late`;
  return [
    `every order of whole reconciles, ${cuts}; and every phase of an idle timer`,
    faults > 0 && 'A restart is tried in only one order of reconciles that do not affect each other',
    hurried.some((key) => !isAlerting(key)) &&
      'A source that more than four objects of a slice read is fetched as soon as it is applied',
    hurried.some(isAlerting) &&
      'More than four alerts and providers in a slice are reconciled as soon as they are applied',
    tasks.some(({ spared }) => spared.length > 0) &&
      'In a slice of more than seven objects, those far upstream meet their faults in a smaller slice, and what the others depend on goes first when they meet theirs',
    tasks.some(({ isCut }) => isCut) &&
      'Of the objects that their applier waits for, one at a time meets faults, while the others are healthy',
  ]
    .filter(Boolean)
    .join('. ');
}
