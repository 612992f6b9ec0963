import { ModelMistake } from '../../src/engine/errors.js';
import { isJsonObject, type Json, jsonEqual, valueAt } from '../../src/engine/json.js';
import { requireAges } from './clock/find-ages.js';
import { type Alarm, MISMATCH, momentsSeen, Valuation } from './clock/valuation.js';
import { ARITHMETIC, withStandIns } from './counter-stand-ins.js';
import { checkHelpersAreRun } from './forgotten-helpers.js';
import { splitByOrder } from './list-order.js';
import { runPromiseJobs } from './promises.js';
import type { ReconcilerSetting, Reply } from './request.js';
import { IMPURE, mayBeAsync, type Progress, type Routine, rerun } from './rerun.js';
import { pure } from './user-code.js';

const TIMES =
  'does something with a time that no search can follow. It may store a time as an ISO date or as a number since 1970, add a duration to it, compare it with another, and requeue for the time that is left. It may not store an age, encode a time, or compare one with a fixed date';

const unlocated = (progress: Progress): Json =>
  ({ ...progress, requests: progress.requests?.map((request) => ({ ...request, location: undefined })) }) as Json;

function mistakeBefore({ requests: [request] = [] }: Progress, what: string): ModelMistake {
  const before = request?.location ? `, before ${request.location.file}:${request.location.line}` : '';
  return Object.assign(new ModelMistake(what + before), { stack: undefined });
}

/** The runs of one routine on one input. */
class Runs {
  constructor(
    private readonly routine: Routine,
    private readonly setting: ReconcilerSetting,
    private readonly input: Json,
  ) {}

  /** With stamps for its times. */
  timed(replies: readonly Reply[], locates = false, input = this.input): Progress {
    const seen = momentsSeen(replies);
    const valuation = new Valuation(seen);
    const progress = this.under(valuation, replies, locates, input);
    const { modelled } = this.setting;
    if (valuation.readsClock) modelled.require('clock');
    if (progress === MISMATCH) throw mistakeBefore({}, TIMES);
    if (locates && valuation.readsClock) requireAges(seen, modelled, (trial) => this.under(trial, replies));
    const alarm = valueAt(progress, 'returned', 'requeueAfter');
    if (!isJsonObject(alarm) || !valuation.readsClock) return progress as Progress;
    const { moment, age } = alarm as Alarm;
    const holder = seen.find((each) => each.moment === moment)?.holder as string;
    if (age > 0) modelled.requireAges(holder, [age]);
    const returned = valueAt(progress, 'returned') as object;
    return { returned: { ...returned, requeueAfter: undefined, alarm: { moment, age, holder } } };
  }

  /**
   * It is run twice, the second time with other values for the counters, in the same order: code that only copies and
   * compares them, and keeps no state of its own, does the same both times.
   */
  checked(replies: readonly Reply[]): Progress {
    const progress = this.timed(replies, true);
    const twin = this.timed(withStandIns(replies as Json) as readonly Reply[], false, withStandIns(this.input));
    if (jsonEqual(withStandIns(unlocated(progress)), twin as Json)) return progress;
    throw mistakeBefore(progress, jsonEqual(unlocated(progress), this.timed(replies) as Json) ? ARITHMETIC : IMPURE);
  }

  private under(valuation: Valuation, replies: readonly Reply[], locates = false, input = this.input) {
    return valuation.run(replies, (shown) => rerun(this.routine, this.setting, input, shown, locates) as Json);
  }
}

/** The routine's next move. If that depends on the order of a cached list, the move is to choose the order. */
export function advance(
  routine: Routine,
  setting: ReconcilerSetting,
  input: Json,
  replies: readonly Reply[],
): Progress {
  const runs = new Runs(routine, setting, input);
  const run = (): Progress => {
    checkHelpersAreRun(routine);
    const progress = runs.checked(replies);
    const choice = splitByOrder(replies, unlocated(progress), (other) => runs.timed(other) as Json);
    return choice ? { requests: [choice] } : progress;
  };
  // Others' jobs must not run as though they were the reconciler's.
  if (mayBeAsync(routine)) runPromiseJobs();
  return pure(setting.who, run, { code: [routine], timed: true });
}
