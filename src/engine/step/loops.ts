import { memoize } from '../collections.js';
import { isJudgedOnLoops, isUnsafe, violationKey } from '../violation.js';
import type { Move } from './moves.js';
import type { InstantOutcome, PlayedStep, PropertyVerdict, Settled, Space } from './space.js';

const verdictsOn = memoize(({ marks, facts }: Move): PropertyVerdict[] =>
  [...new Set(marks.map(({ property }) => property))].flatMap((property) =>
    facts.flatMap((fact) => property.judgeFact?.(fact) ?? []).map((judgement) => ({ ...judgement, property })),
  ),
);

export function verdictsOnFacts(steps: readonly PlayedStep[]): PropertyVerdict[] {
  const verdicts: PropertyVerdict[] = [];
  for (let index = 0; index < steps.length; index++) {
    const { move } = steps[index] as PlayedStep;
    if (move.marks.length > 0) verdicts.push(...verdictsOn(move));
  }
  return verdicts;
}

/** What is bad somewhere in a loop, or busy all through it. */
export function stuckIn(
  states: readonly (readonly PropertyVerdict[])[],
  facts: readonly PropertyVerdict[],
): PropertyVerdict[] {
  const bad = [...states.flat(), ...facts].filter((verdict) => isJudgedOnLoops(verdict) && verdict.status === 'bad');
  const has = (
    verdicts: readonly PropertyVerdict[],
    like: PropertyVerdict,
    status: PropertyVerdict['status'],
  ): boolean => verdicts.some((verdict) => verdict.status === status && violationKey(verdict) === violationKey(like));
  const busy = (states[0] ?? []).filter(
    (verdict) =>
      isJudgedOnLoops(verdict) && states.every((state) => has(state, verdict, 'busy')) && !has(facts, verdict, 'ok'),
  );
  return [...bad, ...busy];
}

function verdictsOnActors(space: Space, lap: readonly PlayedStep[]): PropertyVerdict[] {
  const slots = lap.map(({ move }) => space.slots.at(move.offer.actor));
  const actors = new Set(slots.flatMap((slot) => (slot.kind === 'component' ? [slot.address] : [])));
  return space.runtime.system.properties.flatMap((property) => {
    if (property.judgeLivelock) space.judged.add(property);
    const judgements = property.judgeLivelock?.([...actors].sort()) ?? [];
    return judgements.map((judgement) => ({ ...judgement, property, isLivelock: true }));
  });
}

/** How an instant ends whose last steps, from `state` and back to it, repeat without pause. They don't stop the clock. */
export function endInLivelock(space: Space, from: Settled, state: number, lap: readonly PlayedStep[]): InstantOutcome {
  const outcome = space.end(
    from,
    state,
    lap.flatMap(({ move }) => move.stops),
  );
  const all = [
    ...verdictsOnActors(space, lap),
    ...stuckIn(
      lap.map((step) => space.judge(step, true)),
      verdictsOnFacts(lap),
    ),
    ...lap.flatMap((step) => space.judge(step, false)).filter(isUnsafe),
  ];
  const verdicts = all.filter(
    (verdict, index) => all.findIndex((each) => violationKey(each) === violationKey(verdict)) === index,
  );
  return { ...outcome, settled: { ...outcome.settled, livelock: { steps: lap, verdicts } } };
}

/** Equal for two settled states that have the same future, and the same verdicts. */
export const settledKey = ({ state, livelock }: Settled): string =>
  livelock ? `${state} ${livelock.verdicts.map((each) => violationKey(each) + each.status).sort()}` : String(state);
