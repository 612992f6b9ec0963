import type { PromiseActorLogic } from 'xstate';
import { procedure } from '../../src/engine/effects.js';
import { ModelMistake } from '../../src/engine/errors.js';
import type { Json } from '../../src/engine/json.js';
import type { Client } from '../runtime/client.js';
import type { Api, Call } from './api.js';
import { checkNoMore } from './options.js';
import type { Routine } from './rerun.js';

/** @internal How each of users' controllers carries out an `apiCall`. */
export const callers = new WeakMap<object, (make: Routine, input: Json, client: Client) => unknown>();

/** An actor for a reconciler's machine to `invoke`: one call. If it fails, `onError` gets an `ApiError`. */
export function apiCall<Input, Output, Memory = unknown>(
  make: (input: Input, api: Api<Memory>) => Call<Output> | Promise<Output>,
  ...extra: never[]
): PromiseActorLogic<Output, Input> {
  checkNoMore('apiCall', extra);
  return procedure((input: Input, client: Client): Output => {
    const caller = client.controller && callers.get(client.controller);
    if (!caller) throw new ModelMistake('apiCall is only for the machine of a reconciler');
    return caller(make as Routine, input as Json, client) as Output;
  });
}
