// TwoPhase(5) for xstate/graph, which explores one machine, so all the managers are in one context.
import { assign, setup } from 'xstate';
import { getAdjacencyMap } from 'xstate/graph';

const N = 5;
const ALL = 2 ** N - 1;
const STEPS = ['prepare', 'giveUp', 'receive', 'adopt'] as const;

type Context = { managers: string[]; decision: string; sent: number; received: number };
type Event = { type: (typeof STEPS)[number]; manager: number } | { type: 'commit' | 'abort' };

const machine = setup({ types: { context: {} as Context, events: {} as Event } }).createMachine({
  context: { managers: Array.from({ length: N }, () => 'working'), decision: 'none', sent: 0, received: 0 },
  on: {
    prepare: {
      guard: ({ context, event }) => context.managers[event.manager] === 'working',
      actions: assign(({ context, event }) => ({
        managers: context.managers.with(event.manager, 'prepared'),
        sent: context.sent | (1 << event.manager),
      })),
    },
    giveUp: {
      guard: ({ context, event }) => context.managers[event.manager] === 'working',
      actions: assign({ managers: ({ context, event }) => context.managers.with(event.manager, 'aborted') }),
    },
    receive: {
      guard: ({ context, event }) => context.decision === 'none' && (context.sent & (1 << event.manager)) !== 0,
      actions: assign({ received: ({ context, event }) => context.received | (1 << event.manager) }),
    },
    adopt: {
      guard: ({ context }) => context.decision !== 'none',
      actions: assign({ managers: ({ context, event }) => context.managers.with(event.manager, context.decision) }),
    },
    commit: {
      guard: ({ context }) => context.decision === 'none' && context.received === ALL,
      actions: assign({ decision: 'committed' }),
    },
    abort: { guard: ({ context }) => context.decision === 'none', actions: assign({ decision: 'aborted' }) },
  },
});

const events: Event[] = [
  { type: 'commit' },
  { type: 'abort' },
  ...STEPS.flatMap((type) => Array.from({ length: N }, (_, manager) => ({ type, manager }))),
];
console.log(Object.keys(getAdjacencyMap(machine, { events })).length);
