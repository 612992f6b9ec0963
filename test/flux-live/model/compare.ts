import { displayKey } from '../../../model/kubernetes/object.js';
import { isFact } from '../../../model/runtime/facts.js';
import type { Expectation } from '../../../model/world/action.js';
import { shortfall } from '../../../model/world/expectation.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { analyse } from '../../../src/analysis/analyse.js';
import { expectationsIn } from '../../../src/analysis/expectations.js';
import { formatDuration, SECOND } from '../../../src/engine/duration.js';
import type { Perturbation } from '../../../src/engine/run/perturb.js';
import type { Run } from '../../../src/engine/run/simulation.js';
import type { View } from '../../../src/engine/system.js';
import type { Measurement, Timed } from '../judge/measure.js';
import type { Plan } from './plan.js';
import { stepsOf, textOf, withExpects } from './recording.js';
import { OTHER_ORDERS, runOf, TIME_LIMIT } from './runs.js';

export interface Comparison {
  /** Null if either verdict is defensible. */
  readonly stuck: boolean | null;
  /** How the verdicts differ, if they do. */
  readonly verdict?: string;
  readonly differences: readonly string[];
  /** The scenario, with what the real controllers showed as its `expect` steps. */
  readonly recording: string;
}

/** The scenario is given a step at the end, so the run's instants reach that far. */
function viewAt({ space, instants, last }: Run, time: number): View {
  return space.view((instants.findLast(({ at, outcome }) => at <= time && outcome)?.outcome?.settled ?? last).state);
}

/** Backoff doubles, so the number of failures in a long time is the same within one, whatever the latency. */
function retryDifferences({ instants }: Run, { failures, quietFrom, end }: Measurement): string[] {
  const modelled = instants.flatMap(({ at, steps, idle }) => {
    const laps = idle?.every ? Math.min(idle.count ?? Number.POSITIVE_INFINITY, Math.ceil((end - at) / idle.every)) : 1;
    const times = Array.from({ length: Math.max(laps, 0) }, (_, lap) => at + lap * (idle?.every ?? 0));
    const keys = steps
      .flatMap(({ move }) => move.facts)
      .flatMap((fact) => (isFact(fact, 'result') && fact.error && fact.by) || []);
    return keys.flatMap((key) =>
      times.filter((time) => time > quietFrom && time <= end).map((time) => ({ key, time })),
    );
  });
  const seconds = (times: readonly number[]): string =>
    times
      .slice(0, 12)
      .map((time) => Math.round(time / SECOND))
      .join(' ') || 'none';
  return [...failures].flatMap(([object, real]) => {
    const times = modelled.filter(({ key }) => key === object).map(({ time }) => time);
    const isAlike = Math.abs(times.length - real.length) <= 1 + Math.max(times.length, real.length) / 3;
    return isAlike
      ? []
      : `${displayKey(object)}: reconciles fail at ${seconds(times)} s; for real at ${seconds(real)} s`;
  });
}

/** How one run of the model fares, and for each object the real moment that it is closest to. */
function judged(scenario: Scenario, measured: Measurement, order?: Perturbation) {
  const { end, objects, recoveries } = measured;
  const lasting = withExpects(scenario, [
    { at: end, expectation: { about: 'exists', object: 'Namespace//default', exists: true } },
  ]);
  const run = runOf(lasting, order);
  const failureOf = ({ at, expectation }: Timed): string[] => {
    const text = shortfall(viewAt(run, at), expectation);
    return text ? [at === end ? text : `at ${formatDuration(at)}, ${text}`] : [];
  };
  const atEnd = (moment: readonly Expectation[]): Timed[] => moment.map((expectation) => ({ at: end, expectation }));
  const chosen = objects.flatMap((moments) =>
    atEnd(moments.find((it) => atEnd(it).flatMap(failureOf).length === 0) ?? moments[0] ?? []),
  );
  const expects = [...recoveries, ...chosen];
  const ofSteps = expectationsIn(run, lasting.timeline, false).failed.map(
    ({ time, message }) => `at ${time}, ${message}`,
  );
  const differences = [...new Set([...ofSteps, ...expects.flatMap(failureOf), ...retryDifferences(run, measured)])];
  return { differences, expects, met: expects.filter((it) => failureOf(it).length === 0) };
}

/** Holds a real run against the model's default order, and failing that against other orders that `check` tries. */
export function compare(given: Scenario, measured: Measurement, { isCutShort }: Plan): Comparison {
  const scenario = { ...given, timeline: stepsOf(given, measured.refusals) };
  const isStuck = measured.violations.length > 0;
  const options = { remedies: false, timeout: TIME_LIMIT };
  const replay = (schedule?: Perturbation) => analyse(scenario, 'replay', { ...options, schedule }).result;
  const agrees = ({ verdict }: { verdict: string }): boolean =>
    isCutShort || verdict === (isStuck ? 'violated' : 'holds');
  const [result, usual] = [replay(), judged(scenario, measured)];
  const stuck = isCutShort ? null : isStuck;
  if (agrees(result) && usual.differences.length === 0)
    return { stuck, differences: [], recording: textOf(scenario, usual.expects) };
  // A recording is replayed in the default order, so it keeps only what does not depend on the order.
  if (OTHER_ORDERS.some((order) => judged(scenario, measured, order).differences.length === 0 && agrees(replay(order))))
    return { stuck: agrees(result) ? stuck : null, differences: [], recording: textOf(scenario, usual.met) };
  const rest = { differences: usual.differences, recording: textOf(scenario, usual.expects) };
  if (agrees(result)) return { stuck, ...rest };
  if (isStuck && agrees(analyse(scenario, 'check', { ...options, maxStates: 50_000 }).result))
    return { stuck: null, ...rest };
  const findings = result.findings.map(({ property, object }) => `${property} of ${object}`);
  const model = `the model says ${result.verdict}${findings.length > 0 ? ` (${findings.join(', ')})` : ''}`;
  return { stuck, verdict: `${model}; for real, ${measured.violations.join('; ') || 'nothing is stuck'}`, ...rest };
}
