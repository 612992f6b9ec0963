import { stuckIn, verdictsOnFacts } from '../step/loops.js';
import type { PropertyVerdict } from '../step/space.js';
import { isUnsafe, type Violation, violationKey } from '../violation.js';
import type { Run } from './simulation.js';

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
  const { space } = run;
  const everyStep = space.runtime.system.properties.filter((property) => property.everyStep);
  const violations = new Map<string, Violation>();
  const add = ({ property, subject, detail, isLivelock }: PropertyVerdict, instant?: number): void => {
    const key = violationKey({ property, subject });
    if (!violations.has(key)) violations.set(key, { property, subject, detail, instant, isLivelock });
  };
  const judged = new Set<unknown>();
  run.instants.forEach(({ steps, outcome }, index) => {
    if (judged.has(steps)) return;
    judged.add(steps);
    const addIfUnsafe = (verdict: PropertyVerdict): unknown => isUnsafe(verdict) && add(verdict, index);
    verdictsOnFacts(steps).forEach(addIfUnsafe);
    if (everyStep.length > 0) for (const { state } of steps) space.judgeBy(everyStep, state).forEach(addIfUnsafe);
    if (outcome) space.judge(outcome.settled, false).forEach(addIfUnsafe);
  });
  for (const verdict of isCut ? [] : loopVerdicts(run)) add(verdict);
  return [...violations.values()];
}
