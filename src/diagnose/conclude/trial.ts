import { type Condition, conditionOf } from '../../../model/flux/common/conditions.js';
import type { Release } from '../../../model/flux/releases.js';
import type { Scenario } from '../../../model/world/scenario.js';
import type { Treatment } from '../../analysis/remedies/remedy-catalogue.js';
import { HOUR, MINUTE } from '../../engine/duration.js';
import type { Hypothesis, HypothesisContext } from '../hypotheses/hypothesis.js';
import { ATTEMPT, longestInterval } from '../rebuild/draft.js';
import { toScenario } from '../rebuild/to-scenario.js';
import type { Observation } from '../symptoms/observations.js';
import type { Moment, Simulator, WatchedRun } from '../watch.js';

/** A hypothesis, run on one release and compared with the evidence. */
export interface Trial {
  readonly hypothesis: Hypothesis;
  readonly release: Release;
  /** The evidence names no release, and the newest that fits it does not behave so. */
  readonly assumesRelease?: boolean;
  readonly scenario: Scenario;
  /** Taking the hypothesis away again, to be tried like any other remedy. */
  readonly treatments?: readonly Treatment[];
  /** Absent unless the run showed all the observations at once. */
  readonly fit?: {
    /** How close the wording is, up to 1. */
    readonly score: number;
    /** When it shows them, and the object's Ready condition then. */
    readonly at: number;
    readonly ready: Condition | undefined;
    /** The longest that the trouble goes on by itself. Absent if it never ends. */
    readonly endsWithin?: number;
  };
}

export const recovers = ({ fit }: Trial): boolean => fit?.endsWithin !== undefined;

/** Clocks differ, and a real reconcile takes time where a simulated one takes none. */
const SLACK = MINUTE;

type TrialContext = HypothesisContext & {
  readonly observations: readonly Observation[];
  readonly simulator: Simulator;
};

export function runTrial(context: TrialContext, hypothesis: Hypothesis, release: Release): Trial {
  const { symptom, observations, cluster } = context;
  const draft = hypothesis.inject(context.draft);
  const scenario = toScenario(draft, release.flux, 'diagnosis');
  const lastStep = Math.max(0, ...draft.steps.flatMap(({ at = 0, until = 0 }) => [at, until]));
  const pause = longestInterval(draft);
  // Until a commit has been fetched and applied, any field that it removes is still there.
  const from = symptom.afterSync ? Math.max(lastStep, ATTEMPT + pause + MINUTE) : lastStep;
  // The run is long enough for the longest backoff, and for two of the longest interval.
  const until = from + Math.max(hypothesis.takes ?? 0, HOUR) + 2 * pause;
  const run = context.simulator.watch(scenario, until);
  if (!run) return { hypothesis, release, scenario };
  const start = run.moments.findLastIndex(({ time }) => time <= from);
  const moments = run.moments.slice(Math.max(0, start));
  const fits = moments.map((moment) => observations.map((observation) => observation.fit(moment, run)));
  const scores = fits.map((each) => each.reduce((product, fit) => product * fit, 1));
  const treatments = hypothesis.undo ? [hypothesis.undo(draft)] : [];
  const trial = { hypothesis, release, scenario, treatments };
  const score = scores.reduce((best, next) => Math.max(best, next), 0);
  if (score === 0) return trial;
  const seen = moments[scores.indexOf(score)];
  const ready = conditionOf(seen?.objects.get(symptom.key), 'Ready');
  const fit = { score, at: Math.max(from, seen?.time ?? 0), ready };
  const end = moments.slice(scores.lastIndexOf(score) + 1).find((moment) => symptom.isOver?.(moment));
  // A run that shows the evidence only on its way to another failure does not count.
  const lasts = (moments[scores.lastIndexOf(score) + 1]?.time ?? until) > until - HOUR / 2 - 2 * pause;
  const since = 'since' in hypothesis ? hypothesis.since : symptom.failedAt;
  const lasted = (cluster.now ?? 0) - (since ?? cluster.now ?? 0);
  // The exception is a reconcile in progress, unless the real one has already run for longer than the simulated one.
  const over = moments.find(({ time }, index) => time > (seen?.time ?? 0) && scores[index] === 0);
  const goesOn = (over?.time ?? until) - (seen?.time ?? 0);
  const isDoomed = hypothesis.doomsWork === true && fit.ready?.status === 'Unknown' && lasted <= goesOn + SLACK;
  if (!end) return lasts || isDoomed ? { ...trial, fit } : trial;
  const endsWithin = Math.max(end.time - from, longestRetry(run, symptom.key, end));
  // Recovery is not promised if the failure has already lasted longer.
  return lasted > endsWithin + SLACK ? trial : { ...trial, fit: { ...fit, endsWithin } };
}

/** A real cluster may be anywhere between two tries, so the wait is that between the last failure and the end. */
function longestRetry({ logs }: WatchedRun, key: string, end: Moment): number {
  const failure = logs.findLast(({ object, failed, time }) => object === key && failed && time < end.time);
  return failure ? end.time - failure.time : 0;
}
