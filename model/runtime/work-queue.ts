import { enqueueActions, raise, setup } from 'xstate';
import { effects, KEEPS_EARLIER } from '../../src/engine/effects.js';
import type { Settings, WorkResult } from './definition.js';

type QueueContext = { readonly failures: number };
type QueueEvent =
  | { type: 'add'; replacesTimer: boolean }
  | { type: 'addAfter'; delay: number }
  | { type: 'due' }
  | { type: 'get' }
  | { type: 'done'; result: WorkResult; backoff: Settings['backoff']; replacesTimer?: boolean };
export type Requeue = { readonly failures: number; readonly next?: number };

const TIMER = `${KEEPS_EARLIER}requeue`;

/** Source: controller-runtime v0.15.0 and v0.24.1, pkg/internal/controller/controller.go. */
function requeue(failures: number, result: WorkResult, { base, cap, first = base }: Settings['backoff']): Requeue {
  if (result.terminal) return { failures };
  if (result.error === undefined && result.after) return { failures: 0, next: result.after };
  if (result.error === undefined && !result.requeue) return { failures: 0 };
  const next = Math.min(result.error === undefined && failures === 0 ? first : base * 2 ** failures, cap);
  // The count stops at the cap. If it grew for ever, no state would repeat and the search would find no loop.
  return { failures: next < cap ? failures + 1 : failures, next };
}

/**
 * One key in a controller's queue. It has one timer, on which the earlier deadline wins.
 * Source: client-go v0.27.2, util/workqueue; controller-runtime v0.24.1, pkg/controller/priorityqueue.
 */
export const workQueue = setup({
  types: { context: {} as QueueContext, events: {} as QueueEvent },
  actions: {
    ...effects,
    dropReplacedTimer: enqueueActions(({ event, enqueue }) => {
      if ('replacesTimer' in event && event.replacesTimer) enqueue.cancel(TIMER);
    }),
    schedule: enqueueActions(({ context, event, enqueue }) => {
      if (event.type !== 'done') return;
      const value = requeue(context.failures, event.result, event.backoff);
      enqueue.assign({ failures: value.failures });
      if (value.next !== undefined) enqueue.raise({ type: 'due' }, { id: TIMER, delay: value.next });
      enqueue({ type: 'reply', params: { value } });
    }),
  },
}).createMachine({
  id: 'workQueue',
  context: { failures: 0 },
  initial: 'idle',
  on: { addAfter: { actions: raise({ type: 'due' }, { id: TIMER, delay: ({ event }) => event.delay }) } },
  states: {
    idle: { on: { add: { target: 'queued', actions: 'dropReplacedTimer' }, due: 'queued' } },
    queued: { on: { get: 'processing' } },
    processing: { on: { add: 'dirty', due: 'dirty', done: { target: 'idle', actions: 'schedule' } } },
    dirty: { on: { done: { target: 'queued', actions: ['schedule', 'dropReplacedTimer'] } } },
  },
});
