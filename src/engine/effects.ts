import { fromPromise, type PromiseActorLogic } from 'xstate';
import type { Json } from './json.js';
import type { Address, Fact, Message, Transaction } from './system.js';

/** Named actions that the engine carries out. Spread them into `setup({ actions })`. */
export const effects = {
  send: (_: unknown, _params: { readonly to: Address; readonly message: Message }): void => {},
  reply: (_: unknown, _params: { readonly value: Json | undefined }): void => {},
  note: (_: unknown, _params: Fact): void => {},
};

/** Arming a timer whose id starts so, while it runs, keeps the earlier deadline. */
export const KEEPS_EARLIER = 'earliest-';

/** Thrown by a procedure to take the machine's `onError`. What the procedure did before stays done. */
export class CallFailure {
  constructor(readonly error: Json) {}
}

type Procedure = (input: never, scope: never) => unknown;
const procedures = new WeakMap<object, Procedure>();

/** What a machine can `invoke`: one step, in which `run` reads and messages other components. */
export function procedure<Input, Output, Scope = Transaction>(
  run: (input: Input, scope: Scope) => Output,
): PromiseActorLogic<Output, Input> {
  // The engine never starts the actor, which only gives the machine its types.
  const logic = fromPromise<Output, Input>(() => new Promise(() => {}));
  procedures.set(logic, run);
  return logic;
}

export function procedureOf(logic: object | undefined): ((input: unknown, scope: unknown) => unknown) | undefined {
  return logic && (procedures.get(logic) as ((input: unknown, scope: unknown) => unknown) | undefined);
}
