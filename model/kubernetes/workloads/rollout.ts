import { assign, emit, setup } from 'xstate';
import type { ClusterView } from '../../runtime/definition.js';
import { storedObject } from '../cluster/stored-object.js';
import { groupKindOf, type KubeObject } from '../object.js';
import { allNeedsOf, hasKey, type Need, WORKLOAD_KINDS } from './needs.js';
import type { RolloutPhase } from './status.js';
import { hasUnseenKeys } from './unseen-keys.js';

type RolloutContext = { readonly duration: number; readonly deadline?: number };
export type RolloutEvent =
  { type: 'start'; blocked: boolean; deadline?: number } | { type: 'unblocked' } | { type: 'gone' };

export function isWorkload(object: KubeObject): boolean {
  return WORKLOAD_KINDS.some((kind) => kind === groupKindOf(object));
}

/** The objects that are absent, and the keys that the others are not seen to have. */
export function unmetNeeds({ tx, world }: ClusterView, object: KubeObject): (Need & { isAssumed?: boolean })[] {
  return (isWorkload(object) ? allNeedsOf(object) : []).flatMap((need) => {
    const holder = storedObject(tx, need.object);
    if (need.key === undefined) return holder ? [] : [need];
    return !holder || hasKey(holder, need) ? [] : [{ ...need, isAssumed: hasUnseenKeys(world, holder) }];
  });
}

export const missingNeeds = (cluster: ClusterView, object: KubeObject): Need[] =>
  unmetNeeds(cluster, object).filter(({ isAssumed }) => !isAssumed);

/** One workload's pods, from a new spec until they run. It emits the phases that its status shows. */
export const rolloutMachine = setup({
  types: {
    context: {} as RolloutContext,
    input: {} as RolloutContext,
    events: {} as RolloutEvent,
    emitted: {} as { type: 'phase'; phase: RolloutPhase },
  },
  actions: { show: emit((_, phase: RolloutPhase) => ({ type: 'phase' as const, phase })) },
  guards: {
    isBlocked: ({ event }) => event.type === 'start' && event.blocked,
    takesNoTime: ({ context }) => context.duration === 0,
    hasDeadline: ({ context }) => context.deadline !== undefined,
  },
  delays: { duration: ({ context }) => context.duration, deadline: ({ context }) => context.deadline ?? 0 },
}).createMachine({
  id: 'rollout',
  context: ({ input }) => input,
  initial: 'idle',
  on: {
    start: [
      { guard: 'isBlocked', target: '.blocked', actions: assign({ deadline: ({ event }) => event.deadline }) },
      { target: '.starting' },
    ],
    gone: '.idle',
  },
  states: {
    idle: { entry: assign({ deadline: undefined }) },
    blocked: {
      entry: { type: 'show', params: 'progressing' },
      on: { unblocked: 'starting' },
      initial: 'waiting',
      states: {
        waiting: { always: { guard: 'hasDeadline', target: 'withinDeadline' } },
        withinDeadline: { after: { deadline: 'overdue' } },
        overdue: { entry: { type: 'show', params: 'overdue' } },
      },
    },
    starting: {
      always: [
        { guard: 'takesNoTime', target: 'idle', actions: { type: 'show', params: 'available' } },
        { target: 'rollingOut' },
      ],
    },
    rollingOut: {
      entry: { type: 'show', params: 'progressing' },
      after: { duration: { target: 'idle', actions: { type: 'show', params: 'available' } } },
    },
  },
});
