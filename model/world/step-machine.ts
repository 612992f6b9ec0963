import { assign, emit, enqueueActions, raise, setup } from 'xstate';

export type StepTiming = {
  /** Absent for a step that follows the one before it. */
  readonly at?: number;
  readonly slack: number;
  readonly every?: number;
  readonly until?: number;
  /** How many requests the action takes. */
  readonly parts: number;
};
export type StepContext = StepTiming & { readonly part: number; readonly ended?: boolean };
type StepEvent = { type: 'due'; slack?: number } | { type: 'later' | 'performed' | 'until' };

export const DUE_TIMER = 'due';

/** One step of the timeline. */
export const stepMachine = setup({
  types: {
    context: {} as StepContext,
    input: {} as StepTiming,
    events: {} as StepEvent,
    emitted: {} as { type: 'arrived' | 'lifted' },
  },
  guards: {
    follows: ({ context }) => context.at === undefined,
    isOpenAtOnce: ({ context }) => context.at === 0 && context.slack > 0,
    hasMoreParts: ({ context }) => context.part + 1 < context.parts,
    hasEnded: ({ context }) => context.ended === true,
    repeats: ({ context }) => context.every !== undefined,
    lasts: ({ context }) => context.until !== undefined,
  },
}).createMachine({
  id: 'timelineStep',
  context: ({ input }) => ({ ...input, part: 0 }),
  entry: enqueueActions(({ context: { until, every }, enqueue }) => {
    // A repeat that falls on `until` itself still happens.
    if (until !== undefined) enqueue.raise({ type: 'until' }, { id: 'until', delay: every ? until + 1 : until });
  }),
  on: { until: { actions: assign({ ended: true }) } },
  initial: 'starting',
  states: {
    starting: {
      always: [
        { guard: 'follows', target: 'following' },
        { guard: 'isOpenAtOnce', target: 'opening' },
        { target: 'waiting' },
      ],
    },
    following: { on: { due: 'ready' } },
    // A timer can't join the instant that arms it, so a window from 0s would miss the races of the first instant.
    opening: { on: { due: 'ready', later: 'waiting' } },
    waiting: {
      entry: raise(({ context }) => ({ type: 'due', slack: context.slack }), {
        id: DUE_TIMER,
        delay: ({ context }) => context.at ?? 0,
      }),
      on: { due: { target: 'ready', actions: emit({ type: 'arrived' }) } },
    },
    ready: {
      exit: assign({ part: 0 }),
      on: {
        performed: [
          { guard: 'hasMoreParts', actions: assign({ part: ({ context }) => context.part + 1 }) },
          { guard: 'repeats', target: 'repeating' },
          { guard: 'lasts', target: 'lasting' },
          { target: 'over' },
        ],
      },
    },
    repeating: {
      entry: raise({ type: 'due' }, { id: DUE_TIMER, delay: ({ context }) => context.every ?? 0 }),
      exit: enqueueActions(({ enqueue }) => enqueue.cancel(DUE_TIMER)),
      always: { guard: 'hasEnded', target: 'over' },
      on: { due: 'ready' },
    },
    lasting: { always: { guard: 'hasEnded', target: 'over', actions: emit({ type: 'lifted' }) } },
    over: { type: 'final' },
  },
});
