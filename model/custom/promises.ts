// The search is synchronous, and runs an async reconciler thousands of times. So it runs the promise jobs itself, with
// the function that Node has for that. V8 runs none from within another, which is why the search needs a turn of its own.
import type { Call } from './api.js';
import type { Ending, OpenCall } from './open-call.js';
import type { Request } from './request.js';
import type { ApiSession } from './session.js';
import { offend, offendAt } from './user-code.js';

/** Runs all promise jobs that are due. */
export const runPromiseJobs = (): void => (process as unknown as { _tickCallback(): void })._tickCallback();

/** Runs code that may run async reconcilers. */
export function inOwnTurn<Value>(run: () => Value): Promise<Value> {
  return new Promise((resolve, reject) => {
    setImmediate(() => {
      try {
        resolve(run());
      } catch (error) {
        reject(error);
      }
    });
  });
}

const WAITS = ['setTimeout', 'setInterval', 'setImmediate', 'fetch'] as const;
const ONLY_THE_API =
  'Only calls of the api can be awaited. To wait, return { requeueAfter }; for the world outside the cluster, use defineService';

/** Runs a reconciler, which must leave no timer, request or unheeded failure behind. */
export function withoutWaits<Value>(run: () => Value): Value {
  const originals = WAITS.map((name) => globalThis[name]);
  const unheeded: unknown[] = [];
  const onRejection = (reason: unknown): void => void unheeded.push(reason);
  for (const name of WAITS) Reflect.set(globalThis, name, () => offend(`calls ${name}. ${ONLY_THE_API}`));
  process.on('unhandledRejection', onRejection);
  try {
    const value = run();
    if (unheeded.length > 0) offend('calls an async function without await, so that its failure goes unnoticed');
    return value;
  } finally {
    process.off('unhandledRejection', onRejection);
    for (const [index, name] of WAITS.entries()) Reflect.set(globalThis, name, originals[index]);
  }
}

/** One run of a reconciler, which goes on with each answer that it is given. */
export interface Running {
  /** The calls that wait for an answer. There are several after `Promise.all`. */
  readonly requests: readonly Request[];
  readonly ending: Ending | undefined;
  answer(slot: number, answer: Ending): void;
}

export const resume = (call: Call<unknown>, answer: Ending): IteratorResult<unknown> =>
  'error' in answer ? call.throw(answer.error) : call.next(answer.value);

/** As with any client, a call is under way from the moment that it is made, and the calls that are open end in any order. */
export class RunningPromise implements Running {
  ending: Ending | undefined;
  private readonly waiting: { readonly call: OpenCall; request: Request }[] = [];
  private started = 0;
  /** How many calls had been made when the latest one failed. */
  private beforeFailure = 0;

  constructor(
    promise: PromiseLike<unknown>,
    private readonly session: ApiSession,
  ) {
    const end = (ending: Ending): void => {
      this.ending = ending;
    };
    promise.then(
      (value) => end({ value }),
      (error) => end({ error }),
    );
    this.goOn();
  }

  get requests(): Request[] {
    return this.waiting.map(({ request }) => request);
  }

  answer(slot: number, answer: Ending): void {
    if ('error' in answer) this.beforeFailure = this.session.calls.length;
    for (const { call } of this.waiting.splice(slot, 1)) this.step(call, answer);
    this.goOn();
  }

  private step(call: OpenCall, answer: Ending): void {
    try {
      const { done, value } = resume(call.steps, answer);
      if (done) call.settle({ value });
      else this.waiting.push({ call, request: value as Request });
    } catch (error) {
      call.settle({ error });
    }
  }

  private goOn(): void {
    const { calls } = this.session;
    for (runPromiseJobs(); this.started < calls.length; runPromiseJobs()) {
      this.step(calls[this.started++] as OpenCall, { value: undefined });
    }
    if (!this.ending && this.waiting.length === 0) offend(`awaits something that is no call. ${ONLY_THE_API}`);
    if (!this.ending) return;
    // A failure rightly leaves calls behind: the others of a `Promise.all`, and those that were to be awaited later.
    const forgotten = calls.slice(this.beforeFailure).find(({ isAwaited }) => !isAwaited);
    if (forgotten) offendAt('makes a call without await', forgotten.location);
    const open = this.waiting[0]?.call;
    if (open && this.beforeFailure === 0)
      offendAt('ends before its call does: await the async function that makes it', open.location);
  }
}
