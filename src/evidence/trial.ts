import type { Release } from '../../model/flux/releases.js';
import type { Scenario } from '../../model/world/scenario.js';
import { HOUR, MINUTE } from '../engine/duration.js';
import type { JsonObject } from '../engine/json.js';
import { ATTEMPT, type Cause, type Context } from './causes/cause.js';
import { endsAlike } from './messages.js';
import { conditionOf, type Observation } from './observations.js';
import { type Draft, longestInterval } from './rebuild/draft.js';
import { toScenario } from './rebuild/to-scenario.js';
import type { Moment, Run, Simulator } from './run.js';
import type { Suspect } from './suspects/suspect.js';

/** A cause, run on one release and held against the evidence. */
export interface Trial {
  readonly cause: Cause;
  readonly release: Release;
  readonly draft: Draft;
  readonly scenario: Scenario;
  /** For each observation, whether the run showed it at some time. */
  readonly shown: readonly boolean[];
  /** The object ends up failing in quite other words, so no other release will do better. */
  readonly astray?: boolean;
  /** Absent unless the run showed them all at once. */
  readonly fit?: {
    /** How close the wording is, up to 1. */
    readonly score: number;
    /** When it shows them, and the object's Ready condition then. */
    readonly at: number;
    readonly ready: JsonObject | undefined;
    /** The longest that the trouble goes on by itself. Absent if it never ends. */
    readonly endsWithin?: number;
  };
}

/** Clocks differ, and a pass takes time that a simulated one does not. */
const SLACK = MINUTE;

/** How long a run goes on after its last step: until backoff and every interval have had their turn. */
export const horizonOf = (cause: Cause, draft: Draft): number =>
  Math.max(cause.takes ?? 0, HOUR) + 2 * longestInterval(draft);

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
  const until = from + horizonOf(cause, draft);
  const run = context.simulator.watch(scenario, until);
  if (!run) return { cause, release, draft, scenario, shown: observations.map(() => false) };
  const moments = run.moments.slice(
    Math.max(
      0,
      run.moments.findLastIndex(({ time }) => time <= from),
    ),
  );
  const setting = { run, foreignWords: cause.foreignWords === true };
  const fits = moments.map((moment) => observations.map((observation) => observation.fit(moment, setting)));
  const scores = fits.map((each) => each.reduce((product, fit) => product * fit, 1));
  const trial = {
    cause,
    release,
    draft,
    scenario,
    shown: observations.map((_, index) => fits.some((each) => each[index])),
  };
  const score = scores.reduce((best, next) => Math.max(best, next), 0);
  if (score === 0) return { ...trial, astray: isAstray(suspect, moments.at(-1)) };
  const seen = moments[scores.indexOf(score)];
  const fit = {
    score,
    at: Math.max(from, seen?.time ?? 0),
    ready: conditionOf(seen?.objects.get(suspect.key), 'Ready'),
  };
  const end = moments.slice(scores.lastIndexOf(score) + 1).find((moment) => suspect.isOver(moment));
  // A run that passes through the evidence on its way to another failure explains neither.
  const lasts = (moments[scores.lastIndexOf(score) + 1]?.time ?? until) > until - HOUR / 2 - 2 * pause;
  const since = 'since' in cause ? cause.since : suspect.failedAt;
  const lasted = (picture.now ?? 0) - (since ?? picture.now ?? 0);
  // But work that is under way may be bound to fail, if it has not already taken longer than that does.
  const over = moments.find(({ time }, index) => time > (seen?.time ?? 0) && scores[index] === 0);
  const goesOn = (over?.time ?? until) - (seen?.time ?? 0);
  const isDoomed = cause.doomsWork === true && fit.ready?.status === 'Unknown' && lasted <= goesOn + SLACK;
  if (!end) return lasts || isDoomed ? { ...trial, fit } : trial;
  const endsWithin = Math.max(end.time - from, longestRetry(run, suspect.key, end));
  // A message that was only half matched is no ground for saying that all will be well.
  return lasted > endsWithin + SLACK || cause.foreignWords ? trial : { ...trial, fit: { ...fit, endsWithin } };
}

function isAstray({ key, message }: Suspect, last: Moment | undefined): boolean {
  const ready = conditionOf(last?.objects.get(key), 'Ready');
  return Boolean(message) && ready?.status === 'False' && !endsAlike(message ?? '', String(ready.message));
}

/** A real cluster may be anywhere between two tries, so the wait is that between the last failure and the end. */
function longestRetry({ logs }: Run, key: string, end: Moment): number {
  const failure = logs.findLast(({ object, failed, time }) => object === key && failed && time < end.time);
  return failure ? end.time - failure.time : 0;
}
