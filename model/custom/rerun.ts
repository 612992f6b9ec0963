import type { Json } from '../../src/engine/json.js';
import type { Api, Call } from './api.js';
import { apiErrorOf, isApiError } from './api-error.js';
import { inOrder } from './list-order.js';
import type { Ending } from './open-call.js';
import { type Running, RunningPromise, resume, withoutWaits } from './promises.js';
import type { ReconcilerSetting, Reply, Request } from './request.js';
import { ApiSession, copyOf } from './session.js';
import { KEEP_NO_STATE, offend } from './user-code.js';

export type Routine = (input: never, api: Api) => Call<unknown> | PromiseLike<unknown>;

/** What a routine does after some replies: the calls that it waits for, or else its end. */
export type Progress = {
  readonly requests?: readonly Request[];
  readonly returned?: Json;
  readonly failure?: Reply['failure'];
};

export const IMPURE = `does not do the same when it is run again: ${KEEP_NO_STATE}`;

/** JavaScript throws these of its own accord, so they are accidents. Any other Error is how a reconcile fails. */
const ACCIDENTS = /^(Type|Range|Reference|Syntax|URI|Eval)Error$|^ModelMistake$/;

const tagOf = (value: unknown): string => Object.prototype.toString.call(value);

class RunningGenerator implements Running {
  requests: Request[] = [];
  ending: Ending | undefined;

  constructor(
    private readonly generator: Call<unknown>,
    private readonly session: ApiSession,
  ) {
    this.answer(0, { value: undefined });
  }

  answer(_: number, answer: Ending): void {
    let step: IteratorResult<unknown>;
    this.requests = [];
    try {
      step = resume(this.generator, answer);
    } catch (error) {
      this.ending = { error };
      if (isApiError(error)) return;
      step = { done: true, value: undefined };
    }
    if (step.done) this.ending ??= { value: step.value };
    else if (this.session.isRequest(step.value)) this.requests = [step.value];
    else offend('yields something that is no call: write yield*, with its star');
    if (this.session.unstarted > 0) offend('sets up a call without yield*, so that it is never made');
  }
}

function progressOf({ requests, ending }: Running): Progress {
  if (requests.length > 0 || !ending) return { requests };
  if ('value' in ending) return { returned: copyOf(ending.value as Json) };
  const { error } = ending;
  if (isApiError(error)) return { failure: { message: error.message, code: error.code, reason: error.reason } };
  if (!(error instanceof Error) || ACCIDENTS.test(error.name)) throw error;
  return { failure: { message: error.message } };
}

/** Runs the routine from its start, since neither a generator nor a promise can be copied. */
export function rerun(
  routine: Routine,
  setting: ReconcilerSetting,
  input: Json,
  replies: readonly Reply[],
  locates: boolean,
): Progress {
  const session = new ApiSession(setting);
  const overlaps = replies.some(({ slot }) => slot !== undefined);
  const run = (): Progress => {
    session.locates = locates && (overlaps || replies.length === 0);
    const started = routine(input as never, session.api);
    const isGenerator = tagOf(started) === '[object Generator]';
    if (!isGenerator && tagOf(started) !== '[object Promise]')
      offend('must be an async function or a generator: write `async reconcile` or `*reconcile`');
    const running = isGenerator
      ? new RunningGenerator(started as Call<unknown>, session)
      : new RunningPromise(started as PromiseLike<unknown>, session);
    for (const [index, reply] of replies.entries()) {
      const { to, failure, slot = 0 } = reply;
      if (running.requests[slot]?.type !== to) offend(IMPURE);
      session.locates = locates && (overlaps || index === replies.length - 1);
      running.answer(slot, failure ? { error: apiErrorOf(failure) } : { value: inOrder(reply) });
    }
    return progressOf(running);
  };
  return mayBeAsync(routine) ? withoutWaits(run) : run();
}

export const mayBeAsync = (routine: Routine): boolean => tagOf(routine) !== '[object GeneratorFunction]';
