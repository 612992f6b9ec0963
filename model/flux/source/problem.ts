import { CallFailure } from '../../../src/engine/effects.js';
import type { JsonObject } from '../../../src/engine/json.js';
import { type Failure, fail } from '../../runtime/client.js';

/** Why a stage stopped the pass. Source: source-controller v1.0.1, internal/error/error.go. */
export type Problem = {
  readonly reason: string;
  readonly message: string;
  /** The condition that reports it; FetchFailed by default. */
  readonly condition?: string;
  /** `backoff` by default. `requeue` backs off too, but logs no error. */
  readonly retry?: 'backoff' | 'requeue' | 'wait' | 'stall';
  /** What the stage had put in the status by then. */
  readonly status?: JsonObject;
};

export function stop(problem: Problem): never {
  return fail(problem);
}

/** Runs a part of a stage, and restates its failure. A slow remote's request to wait passes through. */
export function restating<Value>(restate: (failure: Failure) => Problem, run: () => Value): Value {
  try {
    return run();
  } catch (thrown) {
    if (!(thrown instanceof CallFailure) || 'wait' in (thrown.error as Failure)) throw thrown;
    return stop(restate(thrown.error as Failure));
  }
}

/** As Go wraps an error. */
export function wrapping<Value>(reason: string, prefix: string, run: () => Value): Value {
  return restating(({ message }) => ({ reason, message: prefix ? `${prefix}: ${message}` : message }), run);
}
