import { isFact } from '../../model/runtime/facts.js';
import type { Scenario, TimelineStep } from '../../model/world/scenario.js';
import { waitingSteps } from '../../model/world/timeline.js';
import { formatDuration } from '../engine/duration.js';
import type { Run } from '../engine/run/simulation.js';
import type { FailedExpectation, Result } from '../report/report.js';

export const isExpect = ({ action }: TimelineStep): boolean => action.type === 'expect';

/** `expect` describes one run, so a search leaves it out. It stays only where the next step follows it. */
export function withoutExpects(scenario: Scenario): Scenario {
  const { timeline } = scenario;
  const isFollowed = (index: number): boolean => index + 1 < timeline.length && timeline[index + 1]?.at === undefined;
  return {
    ...scenario,
    timeline: timeline.filter((step, index) => !isExpect(step) || isFollowed(index)),
    schedule: undefined,
  };
}

/** How the `expect`, `waitFor` and `refused` of a timeline fare in a run of it. */
export function expectationsIn(
  run: Run,
  timeline: readonly TimelineStep[],
  judgesExpects = true,
): Result['expectations'] {
  const outcomes = new Map<string, FailedExpectation | undefined>();
  const record = (position: number, at: number, message: string | undefined): void => {
    const step = timeline[position];
    const key = `${position} ${message}`;
    if (outcomes.has(key) || (step && isExpect(step) && !judgesExpects)) return;
    outcomes.set(
      key,
      message === undefined ? undefined : { time: formatDuration(at), message, location: step?.location },
    );
  };
  for (const { at, steps } of run.instants) {
    for (const fact of steps.flatMap(({ move }) => move.facts))
      if (isFact(fact, 'expectation')) record(fact.position, at, fact.failure);
  }
  for (const position of waitingSteps(run.space.view(run.last.state))) {
    record(position, run.instants.at(-1)?.at ?? 0, 'the wait never ends, so the steps that follow it never run');
  }
  const failed = [...outcomes.values()].filter((outcome) => outcome !== undefined);
  return { passed: outcomes.size - failed.length, failed };
}
