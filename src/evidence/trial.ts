import type { Release } from '../../model/flux/releases.js';
import type { Scenario } from '../../model/world/scenario.js';
import { HOUR, MINUTE } from '../engine/duration.js';
import { ATTEMPT, type Cause, type Context } from './causes/cause.js';
import type { Observation } from './observations.js';
import { longestInterval } from './rebuild/draft.js';
import { toScenario } from './rebuild/to-scenario.js';
import type { Moment, Run, Simulator } from './run.js';

/** A cause, run on one release and held against the evidence. */
export interface Trial {
  readonly cause: Cause;
  readonly release: Release;
  readonly scenario: Scenario;
  /** For each observation, whether the run showed it at some time. */
  readonly shown: readonly boolean[];
  /** Absent unless the run showed them all at once. */
  readonly fit?: {
    /** How close the wording is, up to 1. */
    readonly score: number;
    /** The longest that the trouble goes on by itself. Absent if it never ends. */
    readonly endsWithin?: number;
  };
}

/** Clocks differ, and a pass takes time that a simulated one does not. */
const SLACK = MINUTE;

export function runTrial(
  context: Context & { readonly observations: readonly Observation[]; readonly simulator: Simulator },
  cause: Cause,
  release: Release,
): Trial {
  const { suspect, observations, picture } = context;
  const draft = cause.plant(context.draft);
  const scenario = toScenario(draft, release.flux, 'diagnosis');
  const lastStep = Math.max(draft.upgradedAt ?? 0, ...draft.steps.flatMap(({ at = 0, until = 0 }) => [at, until]));
  const pause = longestInterval(draft);
  // Until a commit has been fetched and applied, any field that it removes is still there.
  const from = suspect.afterSync ? Math.max(lastStep, ATTEMPT + pause + MINUTE) : lastStep;
  const until = from + Math.max(cause.takes ?? 0, HOUR) + 2 * pause;
  const run = context.simulator.watch(scenario, until);
  if (!run) return { cause, release, scenario, shown: observations.map(() => false) };
  const moments = run.moments.slice(
    Math.max(
      0,
      run.moments.findLastIndex(({ time }) => time <= from),
    ),
  );
  const setting = { run, foreignWords: cause.foreignWords === true };
  const fits = moments.map((moment) => observations.map((observation) => observation.fit(moment, setting)));
  const scores = fits.map((each) => each.reduce((product, fit) => product * fit, 1));
  const trial = { cause, release, scenario, shown: observations.map((_, index) => fits.some((each) => each[index])) };
  const score = scores.reduce((best, next) => Math.max(best, next), 0);
  if (score === 0) return trial;
  const end = moments.slice(scores.lastIndexOf(score) + 1).find((moment) => suspect.isOver(moment));
  // A run that passes through the evidence on its way to another failure explains neither.
  const lasts = (moments[scores.lastIndexOf(score) + 1]?.time ?? until) > until - Math.max(HOUR / 2, pause + MINUTE);
  if (!end) return lasts ? { ...trial, fit: { score } } : trial;
  const endsWithin = Math.max(end.time - from, longestRetry(run, suspect.key, end));
  const lasted = (picture.now ?? 0) - (cause.since ?? picture.now ?? 0);
  return lasted > endsWithin + SLACK ? trial : { ...trial, fit: { score, endsWithin } };
}

/** A real cluster may be anywhere between two tries, so the wait is that between the last failure and the end. */
function longestRetry({ logs }: Run, key: string, end: Moment): number {
  const failure = logs.findLast(({ object, failed, time }) => object === key && failed && time < end.time);
  return failure ? end.time - failure.time : 0;
}
