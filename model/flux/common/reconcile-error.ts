import { CallFailure } from '../../../src/engine/effects.js';
import type { JsonObject } from '../../../src/engine/json.js';
import { type Failure, fail } from '../../runtime/client.js';
import type { Message } from './messages.js';

/** What went wrong, and what the reconcile had put in the status by then. The statechart decides how to retry. */
export type ReconcileError = Message & { readonly status?: JsonObject };

/**
 * `Stalling` is never retried, `Waiting` is retried after a fixed delay, and `Generic` backs off. `Requeue` backs off
 * without logging an error. Source: source-controller v1.0.1, internal/error/error.go.
 */
export type Retry = 'Stalling' | 'Waiting' | 'Generic' | 'Requeue';

export function stop(error: ReconcileError): never {
  return fail(error);
}

/** Restates a failure of `run`, as Go wraps an error. A slow remote's request to wait passes through. */
export function wrapping<Value>(wrap: (error: string, failure: Failure) => ReconcileError, run: () => Value): Value {
  try {
    return run();
  } catch (thrown) {
    if (!(thrown instanceof CallFailure) || 'wait' in (thrown.error as Failure)) throw thrown;
    const failure = thrown.error as Failure;
    return stop(wrap(failure.message, failure));
  }
}
