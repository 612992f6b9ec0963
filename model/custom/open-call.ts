import type { SourceLocation } from '../world/scenario.js';
import type { Call } from './api.js';

export type Ending = { readonly value: unknown } | { readonly error: unknown };

/** A call that the reconciler has set up. Its steps yield its requests. */
export interface OpenCall {
  readonly steps: Call<unknown>;
  readonly location: SourceLocation | undefined;
  isAwaited: boolean;
  settle(ending: Ending): void;
}

/** The call as both a generator and a promise. The promise is made late, since a generator never asks for it. */
export function opened<Result>(steps: Call<Result>, location: SourceLocation | undefined): OpenCall {
  let ending: Ending | undefined;
  let promise: Promise<unknown> | undefined;
  const call: OpenCall = {
    steps,
    location,
    isAwaited: false,
    settle: (given) => {
      ending = given;
    },
  };
  const awaited = (): Promise<unknown> => {
    call.isAwaited = true;
    promise ??= new Promise((resolve, reject) => {
      call.settle = (given) => ('error' in given ? reject(given.error) : resolve(given.value));
      if (ending) call.settle(ending);
    });
    return promise;
  };
  for (const method of ['then', 'catch', 'finally'] as const)
    Reflect.set(steps, method, (...handlers: never[]) => Reflect.apply(Promise.prototype[method], awaited(), handlers));
  return call;
}
