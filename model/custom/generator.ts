import { ModelMistake } from '../../src/engine/errors.js';
import { type Json, jsonEqual } from '../../src/engine/json.js';
import { type Api, type Call, isApiError } from './api.js';
import { ARITHMETIC, withStandIns } from './counter-stand-ins.js';
import type { Reply, Request } from './requests.js';
import { ApiSession, apiErrorOf, copyOf, type ReconcilerSetting } from './session.js';
import { KEEP_NO_STATE, offend, pure } from './user-code.js';

export type Routine = (input: never, api: Api) => Call<unknown>;

/** What a routine does after some replies: its next call, or else its end. */
export type Progress = { readonly request?: Request; readonly returned?: Json; readonly failure?: Reply['failure'] };

const IMPURE = `does not do the same when it is run again: ${KEEP_NO_STATE}`;

function isGenerator(value: unknown): value is Call<unknown> {
  return Object.prototype.toString.call(value) === '[object Generator]';
}

/** Runs the routine from its start, since a generator can't be copied. */
function rerun(
  routine: Routine,
  setting: ReconcilerSetting,
  input: Json,
  replies: readonly Reply[],
  locates: boolean,
): Progress {
  const session = new ApiSession(setting);
  const requestIn = ({ done, value }: IteratorResult<unknown>): Request | undefined => {
    if (!done && !session.isRequest(value)) offend('yields something that is no call: write yield*, with its star');
    if (session.unstarted > 0) offend('sets up a call without yield*, so that it is never made');
    return done ? undefined : (value as Request);
  };
  try {
    session.locates = locates && replies.length === 0;
    const running = routine(input as never, session.api);
    if (!isGenerator(running)) offend('must be a generator: write *reconcile, and yield* in place of await');
    let step = running.next();
    for (const [index, { to, value, failure }] of replies.entries()) {
      if (requestIn(step)?.type !== to) offend(IMPURE);
      session.locates = locates && index === replies.length - 1;
      step = failure ? running.throw(apiErrorOf(failure)) : running.next(value);
    }
    const request = requestIn(step);
    return request ? { request } : { returned: copyOf(step.value as Json) };
  } catch (error) {
    if (!isApiError(error)) throw error;
    return { failure: { message: error.message, code: error.code, reason: error.reason } };
  }
}

const unlocated = (progress: Progress): Json =>
  ({ ...progress, request: progress.request && { ...progress.request, location: undefined } }) as Json;

/**
 * The routine's next move. It is run twice, the second time with other values for the counters, in the same order:
 * code that only copies and compares them, and keeps no state of its own, does the same both times.
 */
export function advance(
  routine: Routine,
  setting: ReconcilerSetting,
  input: Json,
  replies: readonly Reply[],
): Progress {
  const run = (): Progress => {
    const progress = rerun(routine, setting, input, replies, true);
    const twin = rerun(routine, setting, withStandIns(input), withStandIns(replies as Json) as readonly Reply[], false);
    if (jsonEqual(withStandIns(unlocated(progress)), twin as Json)) return progress;
    const isPure = jsonEqual(unlocated(progress), rerun(routine, setting, input, replies, false) as Json);
    const { location } = progress.request ?? {};
    const before = location ? `, before ${location.file}:${location.line}` : '';
    throw Object.assign(new ModelMistake((isPure ? ARITHMETIC : IMPURE) + before), { stack: undefined });
  };
  return pure(setting.who, run, { code: [routine], timed: true });
}
