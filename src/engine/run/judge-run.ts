import { stuckIn, verdictsOnFacts } from '../step/loops.js';
import type { PropertyVerdict } from '../step/space.js';
import type { Property } from '../system.js';
import { isUnsafe, type Violation, violationKey } from '../violation.js';
import type { Run, RunInstant } from './simulation.js';

function unsafeIn({ space }: Run, { steps, outcome }: RunInstant, everyStep: readonly Property[]): PropertyVerdict[] {
  return [
    ...verdictsOnFacts(steps),
    ...(everyStep.length > 0 ? steps.flatMap(({ state }) => space.judgeBy(everyStep, state)) : []),
    ...(outcome ? space.judge(outcome.settled, false) : []),
  ].filter(isUnsafe);
}

function loopVerdicts({ space, instants, loopFrom, last }: Run): PropertyVerdict[] {
  const loop = instants.slice(loopFrom);
  const states = new Set([last, ...loop.map(({ from }) => from)]);
  return stuckIn(
    [...states].map((settled) => space.judge(settled, true)),
    [...new Set(loop.map(({ steps }) => steps))].flatMap(verdictsOnFacts),
  );
}

/** The first violation of each property by each subject. A run that was cut has no loop, and so none that lasts. */
export function judgeRun(run: Run, isCut = false): Violation[] {
  const everyStep = run.space.runtime.system.properties.filter((property) => property.everyStep);
  const violations = new Map<string, Violation>();
  const add = ({ property, subject, detail, isLivelock }: PropertyVerdict, instant?: number): void => {
    const key = violationKey({ property, subject });
    if (!violations.has(key)) violations.set(key, { property, subject, detail, instant, isLivelock });
  };
  const judged = new Set<unknown>();
  run.instants.forEach((instant, index) => {
    if (judged.has(instant.steps)) return;
    judged.add(instant.steps);
    for (const verdict of unsafeIn(run, instant, everyStep)) add(verdict, index);
  });
  for (const verdict of isCut ? [] : loopVerdicts(run)) add(verdict);
  return [...violations.values()];
}
