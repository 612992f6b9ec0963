import type { PromiseActorLogic } from 'xstate';
import { CallFailure, procedure } from '../../../src/engine/effects.js';
import type { JsonObject } from '../../../src/engine/json.js';
import { type Client, type Failure, fail } from '../../runtime/client.js';
import type { FilledMessage, InRelease } from './messages.js';

/** A call that a chart can `invoke`: one step of the search. */
export function call<Input, Output>(run: (input: Input, client: Client) => Output): PromiseActorLogic<Output, Input> {
  return procedure<Input, Output, Client>(run);
}

/** What went wrong, and what the reconcile had put in the status by then. The statechart decides how to retry. */
export type ReconcileError = FilledMessage & { readonly status?: JsonObject };

/**
 * `Stalling` is never retried, `Waiting` is retried after a fixed delay, and `Generic` backs off. `Requeue` backs off
 * without logging an error. Source: source-controller v1.0.1, internal/error/error.go.
 */
export type Retry = 'Stalling' | 'Waiting' | 'Generic' | 'Requeue';

export function stop(error: ReconcileError): never {
  return fail(error);
}

type Attempt<Value> = { readonly value: Value; readonly failure?: undefined } | { readonly failure: Failure };

export function attempt<Value>(run: () => Value): Attempt<Value> {
  try {
    return { value: run() };
  } catch (error) {
    // A slow remote's request to wait is no failure.
    if (error instanceof CallFailure && !('wait' in (error.error as Failure)))
      return { failure: error.error as Failure };
    throw error;
  }
}

/** The failure of a request, where the controller carries on. */
export const failureIn = (run: () => unknown): Failure | undefined => attempt(run).failure;

/** Restates a failure of `run`. New words alone keep its code and reason. */
export function rewording<Value>(reword: (failure: Failure) => Failure | string, run: () => Value): Value {
  const result = attempt(run);
  if (!result.failure) return result.value;
  const reworded = reword(result.failure);
  return fail(typeof reworded === 'string' ? { ...result.failure, message: reworded } : reworded);
}

/** Puts a failure of `run` into the `{error}` of a template, as Go wraps an error. */
export function wrapping<Values, Value>(
  at: InRelease,
  say: (values: Values, at: InRelease) => FilledMessage | string,
  values: Omit<NoInfer<Values>, 'error'>,
  run: () => Value,
): Value {
  return rewording(({ message }) => say({ ...values, error: message } as Values, at), run);
}
