import { type AnyStateMachine, assign, setup } from 'xstate';
import { CallFailure, procedure } from '../../src/engine/effects.js';
import { ModelMistake } from '../../src/engine/errors.js';
import { isJsonObject, type Json } from '../../src/engine/json.js';
import type { Client } from '../runtime/client.js';
import type { WorkResult } from '../runtime/definition.js';
import type { ReconcileResult } from './controller.js';
import { advance, type Progress, type Routine } from './generator.js';
import type { Key } from './kind.js';
import { milliseconds } from './options.js';
import { carryOut, type Reply, type Request } from './requests.js';
import { apiErrorOf, type ReconcilerSetting } from './session.js';

const MAX_CALLS = 200;
const RESULT_FIELDS = ['requeueAfter', 'requeue', 'error', 'terminal'];

type Context = { readonly key: Key; readonly replies: readonly Reply[]; readonly next: Progress };

/** A generator as a machine: its context is the replies so far, and each call is one step. */
export function generatorMachine(routine: Routine, setting: ReconcilerSetting): AnyStateMachine {
  const after = (key: Key, replies: readonly Reply[]): Context => {
    const next = advance(routine, setting, Object.freeze(key), replies);
    if (replies.length < MAX_CALLS) return { key, replies: next.request ? replies : [], next };
    const { location } = next.request ?? {};
    const where = location ? ` (${location.file}:${location.line})` : '';
    throw new ModelMistake(
      `${setting.who} loops for ever: one reconcile made ${MAX_CALLS} calls${where}. To wait for something, return { requeueAfter }`,
    );
  };
  return setup({
    types: { context: {} as Context, input: {} as Key },
    actors: { call: procedure((request: Request, client: Client) => carryOut(client, request, setting.growth)) },
    guards: { calls: ({ context }) => context.next.request !== undefined },
  }).createMachine({
    id: 'reconciler',
    context: ({ input }) => after(input, []),
    initial: 'running',
    output: ({ context: { next } }) => (next.failure ? { error: next.failure.message } : next.returned),
    states: {
      running: { always: [{ guard: 'calls', target: 'calling' }, { target: 'done' }] },
      calling: {
        invoke: {
          src: 'call',
          input: ({ context }) => context.next.request as Request,
          onDone: {
            target: 'running',
            actions: assign(({ context, event }) => after(context.key, [...context.replies, event.output])),
          },
        },
      },
      done: { type: 'final' },
    },
  });
}

/** Carries out an `apiCall` of a reconciler's machine. */
export function callOnce(make: Routine, setting: ReconcilerSetting, input: Json, client: Client): Json | undefined {
  const run = (replies: readonly Reply[]): Progress => advance(make, setting, input, replies);
  const first = run([]);
  const { request, failure, returned } = first.request ? run([carryOut(client, first.request, setting.growth)]) : first;
  if (request) throw new ModelMistake(`${setting.who} makes two calls in one apiCall: give each a state of its own`);
  if (failure) throw new CallFailure(apiErrorOf(failure));
  return returned;
}

export function workResultOf(who: string, output: Json): WorkResult {
  if (output === null) return {};
  const { requeueAfter, requeue, error, terminal } = output as ReconcileResult;
  const isResult = isJsonObject(output) && Object.keys(output).every((field) => RESULT_FIELDS.includes(field));
  const areFlags = [requeue, terminal].every((flag) => typeof (flag ?? false) === 'boolean');
  if (!isResult || !areFlags || (error !== undefined && typeof error !== 'string')) {
    throw new ModelMistake(`${who} must return nothing, { requeueAfter }, { requeue } or { error: text, terminal }`);
  }
  const after = requeueAfter === undefined ? undefined : milliseconds(requeueAfter, `the requeueAfter of ${who}`);
  return { after, requeue, error, terminal };
}
