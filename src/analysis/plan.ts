import { fluxKindOf } from '../../model/flux/kinds.js';
import type { ObjectKey } from '../../model/kubernetes/object.js';
import type { ClusterSystem } from './cluster-system.js';
import type { CompletedOptions } from './options.js';
import type { Slice, Slices } from './slicing/slices.js';

const MOST_OBJECTS_CALL_BY_CALL = 5;
/** Each reader comes before a source's first fetch or after it, so the states double with every one. */
const MOST_READERS_IN_A_RACE = 4;

/** How a search goes, and why. Nothing in it depends on a search having failed. */
export interface Plan {
  /** Whether each object is searched with only the objects that can affect it. */
  readonly slicing: { readonly on: boolean; readonly because: string };
  /** A slice of more objects than this is searched in every order of whole reconciles, not of single calls. */
  readonly singleCalls: { readonly upTo: number; readonly because: string };
  /** Whether the faults are first tried in one order only. */
  readonly scouts: boolean;
}

/** The orders that a slice's search leaves out. */
export interface Narrowing {
  readonly takesReconcilesWhole: boolean;
  /** The objects that are reconciled as soon as they are applied. */
  readonly hurried: readonly ObjectKey[];
}

export function planSearch({ scenario, extension }: ClusterSystem, options: CompletedOptions, slices: Slices): Plan {
  const { actors = [], properties = [] } = extension;
  const hasFaults = Object.values(scenario.faults).some(Boolean);
  const unreduced = !options.reduce && 'reductions are off';
  const together =
    unreduced ||
    (actors[0] && `${actors[0]} is your own, and can reach any object`) ||
    (properties[0] && `the property ${properties[0].name} can read any object`) ||
    (slices.isEntangled && 'a deletion or a wait ties the objects together');
  const callByCall =
    unreduced || (hasFaults && 'a fault can strike between any two calls') || (actors[0] && `${actors[0]} is your own`);
  const isRepository = scenario.assumptions !== undefined;
  const bySize = isRepository
    ? { upTo: 0, because: "each reconcile of a repository's folders makes too many calls" }
    : { upTo: MOST_OBJECTS_CALL_BY_CALL, because: 'more objects have too many orders of calls' };
  return {
    slicing: { on: !together, because: together || 'nothing ties them all together' },
    singleCalls: callByCall ? { upTo: Number.POSITIVE_INFINITY, because: callByCall } : bySize,
    scouts:
      actors.length + properties.length > 0 &&
      hasFaults &&
      options.reduce &&
      options.maxStates === undefined &&
      options.shard.index === 0,
  };
}

const isAlerting = (key: ObjectKey): boolean => fluxKindOf(key)?.staticSince !== undefined;

export function narrowingOf({ singleCalls }: Plan, slices: Slices, slice: Slice): Narrowing {
  const takesReconcilesWhole = slice.length > singleCalls.upTo;
  const isCrowded = (key: ObjectKey): boolean =>
    Boolean(fluxKindOf(key)?.isSource) && slices.dependentsOf(key, slice) > MOST_READERS_IN_A_RACE;
  // Before they were static, each Alert raced its Provider in the same way. One that loses only retries.
  const alerting = slice.filter(isAlerting);
  const hurried = [...slice.filter(isCrowded), ...(alerting.length > MOST_READERS_IN_A_RACE ? alerting : [])];
  return { takesReconcilesWhole, hurried: takesReconcilesWhole ? hurried : [] };
}

export function describePlan({ slicing, singleCalls: { upTo, because }, scouts }: Plan): string {
  const objects = slicing.on
    ? 'each object with those that can affect it'
    : `all objects together, because ${slicing.because}`;
  const calls =
    upTo === 0 ? 'whole reconciles' : Number.isFinite(upTo) ? `single calls for up to ${upTo} objects` : 'single calls';
  return [objects, `${calls}, because ${because}`, ...(scouts ? ['the faults in one order first'] : [])].join('; ');
}

/** What the verdict covers, given what each search left out. */
export function describeOrders(narrowings: readonly Narrowing[]): string {
  if (!narrowings.some(({ takesReconcilesWhole }) => takesReconcilesWhole))
    return 'every order of the steps of an instant, and every phase of an idle timer';
  const keys = narrowings.flatMap((each) => each.hurried);
  const hurried = [
    keys.some((key) => !isAlerting(key)) &&
      '. A source that more than four objects of a slice read is fetched as soon as it is applied',
    keys.some(isAlerting) &&
      '. More than four alerts and providers in a slice are reconciled as soon as they are applied',
  ]
    .filter(Boolean)
    .join('');
  return `every order of whole reconciles, each running until it ends or waits, on caches that are up to date; and every phase of an idle timer${hurried}`;
}
