import { type AnyStateMachine, assign, setup } from 'xstate';
import { CallFailure, procedure } from '../../src/engine/effects.js';
import { ModelMistake } from '../../src/engine/errors.js';
import { isJsonObject, type Json } from '../../src/engine/json.js';
import type { Client } from '../runtime/client.js';
import type { WorkResult } from '../runtime/definition.js';
import { advance } from './advance.js';
import { apiErrorOf } from './api-error.js';
import { carryOut } from './carry-out.js';
import { momentsIn, PRESENT, withPresent } from './clock/stamps.js';
import type { ReconcileResult } from './controller.js';
import type { Key } from './kind.js';
import { withReply } from './list-order.js';
import { milliseconds } from './options.js';
import type { ReconcilerSetting, Reply, Request } from './request.js';
import type { Progress, Routine } from './rerun.js';

const MAX_CALLS = 200;
const RESULT_FIELDS = ['requeueAfter', 'requeue', 'error', 'terminal', 'alarm'];

type Context = { readonly key: Key; readonly replies: readonly Reply[]; readonly next: Progress };

/** Carries out one of the calls that are open. They can end in any order. */
function carryOutOne(client: Client, requests: readonly Request[], setting: ReconcilerSetting): Reply {
  const options = requests.map((_, slot) => `call ${slot + 1} ends first`);
  const slot = options.indexOf(client.tx.choose(options));
  const reply = carryOut(client, requests[slot] as Request, setting);
  return requests.length > 1 ? { ...reply, slot } : reply;
}

/** All the times that one reconcile stores are of one moment. */
function inItsMoment(progress: Progress, replies: readonly Reply[]): Progress {
  const moment = replies.find(({ present }) => present)?.present;
  return moment && progress.requests ? (withPresent(progress as Json, moment) as Progress) : progress;
}

/** A function as a machine: its context is the replies so far, and each call is one step. */
export function routineMachine(routine: Routine, setting: ReconcilerSetting): AnyStateMachine {
  const after = (key: Key, replies: readonly Reply[]): Context => {
    const next = inItsMoment(advance(routine, setting, Object.freeze(key), replies), replies);
    if (replies.length < MAX_CALLS) return { key, replies: next.requests ? replies : [], next };
    const location = next.requests?.[0]?.location;
    const where = location ? ` (${location.file}:${location.line})` : '';
    throw new ModelMistake(
      `${setting.who} loops for ever: one reconcile made ${MAX_CALLS} calls${where}. To wait for something, return { requeueAfter }`,
    );
  };
  return setup({
    types: { context: {} as Context, input: {} as Key },
    actors: {
      call: procedure((requests: readonly Request[], client: Client) => carryOutOne(client, requests, setting)),
    },
    guards: { calls: ({ context }) => context.next.requests !== undefined },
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
          input: ({ context }) => context.next.requests ?? [],
          onDone: {
            target: 'running',
            actions: assign(({ context, event }) => after(context.key, withReply(context.replies, event.output))),
          },
        },
      },
      done: { type: 'final' },
    },
  });
}

/** Carries out an `apiCall` of a reconciler's machine. */
export function callOnce(make: Routine, setting: ReconcilerSetting, input: Json, client: Client): Json | undefined {
  let replies: readonly Reply[] = [];
  let next = advance(make, setting, input, replies);
  while (next.requests) {
    const { type } = next.requests[0] as Request;
    const isPartOfIt = type === 'order' || (type === 'remember' && replies.at(-1)?.to === 'recall');
    if (replies.length > 0 && !isPartOfIt)
      throw new ModelMistake(`${setting.who} makes two calls in one apiCall: give each a state of its own`);
    replies = withReply(replies, carryOutOne(client, next.requests, setting));
    next = advance(make, setting, input, replies);
  }
  if (next.failure) throw new CallFailure({ ...apiErrorOf(next.failure) } as object as Json);
  const moment = replies.find(({ present }) => present)?.present;
  const returned = moment ? withPresent(next.returned ?? null, moment) : next.returned;
  if (momentsIn(returned).includes(PRESENT))
    throw new ModelMistake(`${setting.who} hands the time to its machine, which lets time pass with \`after\` instead`);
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
