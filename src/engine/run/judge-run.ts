import type { Verdict } from '../space.js';
import { HOT_LOOP_PROPERTY, type Property } from '../system.js';
import { breachKey, isLasting, isUnsafe, type Violation } from '../violation.js';
import type { PlayedStep } from './play.js';
import type { Run, RunInstant } from './simulation.js';

function verdictsOnFacts(steps: readonly PlayedStep[]): Verdict[] {
  return steps
    .filter(({ move }) => move.marks.length > 0)
    .flatMap(({ move }) =>
      [...new Set(move.marks.map(({ property }) => property))].flatMap((property) =>
        move.facts.flatMap((fact) => property.judgeFact?.(fact) ?? []).map((judgement) => ({ ...judgement, property })),
      ),
    );
}

function unsafeIn({ space }: Run, { steps, outcome }: RunInstant, everyStep: readonly Property[]): Verdict[] {
  return [
    ...verdictsOnFacts(steps),
    ...(everyStep.length > 0 ? steps.flatMap(({ state }) => space.judgeBy(everyStep, state)) : []),
    ...(outcome ? space.judge(outcome.settled.state, false) : []),
  ].filter(isUnsafe);
}

/** What is bad somewhere in the loop, or busy all through it. */
function stuckIn(states: readonly (readonly Verdict[])[], facts: readonly Verdict[]): Verdict[] {
  const bad = [...states.flat(), ...facts].filter((verdict) => isLasting(verdict) && verdict.status === 'bad');
  const has = (verdicts: readonly Verdict[], like: Verdict, status: Verdict['status']): boolean =>
    verdicts.some((verdict) => verdict.status === status && breachKey(verdict) === breachKey(like));
  const busy = (states[0] ?? []).filter(
    (verdict) =>
      isLasting(verdict) && states.every((state) => has(state, verdict, 'busy')) && !has(facts, verdict, 'ok'),
  );
  return [...bad, ...busy];
}

function loopVerdicts(run: Run): Verdict[] {
  const { space, instants, loopFrom, last } = run;
  const loop = instants.slice(loopFrom);
  const hot = loop.find(({ hotFrom }) => hotFrom !== undefined);
  if (!hot) {
    const states = new Set([last.state, ...loop.map(({ from }) => from.state)]);
    return stuckIn(
      [...states].map((state) => space.judge(state, true)),
      [...new Set(loop.map(({ steps }) => steps))].flatMap(verdictsOnFacts),
    );
  }
  const steps = hot.steps.slice(hot.hotFrom);
  const property = space.runtime.system.properties.find(({ name }) => name === HOT_LOOP_PROPERTY);
  if (!property) {
    return stuckIn(
      steps.map(({ state }) => space.judge(state, true)),
      verdictsOnFacts(steps),
    );
  }
  const slots = steps.map(({ move }) => space.slots.at(move.offer.actor));
  const addresses = slots.flatMap((slot) => (slot.kind === 'component' ? [slot.address] : [])).sort();
  space.judged.add(property);
  return [{ property, subject: addresses.at(-1) ?? 'timers', status: 'bad', detail: { hot: true } }];
}

/** The first violation of each property by each subject. */
export function judgeRun(run: Run): Violation[] {
  const everyStep = run.space.runtime.system.properties.filter((property) => property.everyStep);
  const violations = new Map<string, Violation>();
  const add = ({ property, subject, detail }: Verdict, instant?: number): void => {
    const key = breachKey({ property, subject });
    if (!violations.has(key)) violations.set(key, { property, subject, detail, instant });
  };
  const judged = new Set<unknown>();
  run.instants.forEach((instant, index) => {
    if (judged.has(instant.steps)) return;
    judged.add(instant.steps);
    for (const verdict of unsafeIn(run, instant, everyStep)) add(verdict, index);
  });
  for (const verdict of loopVerdicts(run)) add(verdict);
  return [...violations.values()];
}
