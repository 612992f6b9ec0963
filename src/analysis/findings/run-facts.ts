import type { ObjectKey } from '../../../model/kubernetes/object.js';
import { type FactOf, isFact, type WorldFact } from '../../../model/runtime/facts.js';
import type { Run, RunInstant } from '../../engine/run/simulation.js';
import type { Violation } from '../../engine/violation.js';

export function factsIn<Kind extends WorldFact['kind']>(instants: readonly RunInstant[], kind: Kind): FactOf<Kind>[] {
  const distinct = new Set(instants.map(({ steps }) => steps));
  return [...distinct].flatMap((steps) => steps.flatMap(({ move }) => move.facts.filter((fact) => isFact(fact, kind))));
}

/** The part of the run that shows a violation, from its start. */
export function instantsUpTo({ instants }: Run, { instant }: Violation): readonly RunInstant[] {
  return instant === undefined ? instants : instants.slice(0, instant + 1);
}

/** The instants in which the object is reconciled in the loop or, if it isn't, the last one before. */
export function latestReconciles(run: Run, violation: Violation, key: ObjectKey): RunInstant[] {
  const reconciles = (instant: RunInstant): boolean =>
    instant.steps.some(({ move }) => move.facts.some((fact) => fact.by === key));
  const inLoop = violation.instant === undefined ? run.instants.slice(run.loopFrom).filter(reconciles) : [];
  const last = inLoop.length > 0 ? undefined : instantsUpTo(run, violation).findLast(reconciles);
  return last ? [last] : inLoop;
}
