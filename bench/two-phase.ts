// Lamport's two-phase commit with N resource managers, which has 4^N + 6^N + 2^N states.
import { defineSystem, never } from 'stuckcheck';
import { assign, emit, setup } from 'xstate';

const N = Number(process.env.N ?? 3);

/** `sent` and `received` are its own bits of the specification's two sets, which keeps the managers alike. */
const resourceManager = setup({
  types: { context: {} as { sent: boolean; received: boolean } },
  actions: {
    tell: emit((_, type: string) => ({ type, to: 'tm' })),
  },
}).createMachine({
  context: { sent: false, received: false },
  initial: 'working',
  on: {
    deliverVote: [
      { guard: ({ context }) => context.received, actions: { type: 'tell', params: 'preparedAgain' } },
      {
        guard: ({ context }) => context.sent,
        actions: [assign({ received: true }), { type: 'tell', params: 'prepared' }],
      },
    ],
    deliverCommit: { target: '.committed', actions: { type: 'tell', params: 'hasCommitted' } },
    deliverAbort: { target: '.aborted', actions: { type: 'tell', params: 'hasAborted' } },
  },
  states: {
    working: { on: { prepare: { target: 'prepared', actions: assign({ sent: true }) }, abort: 'aborted' } },
    prepared: {},
    committed: {},
    aborted: {},
  },
});

/** A step is only enabled if this takes its message, so a manager adopts no decision but the one made here. */
const transactionManager = setup({ types: { context: {} as { votes: number } } }).createMachine({
  context: { votes: 0 },
  initial: 'collecting',
  states: {
    collecting: {
      on: {
        prepared: { actions: assign({ votes: ({ context }) => context.votes + 1 }) },
        preparedAgain: 'collecting',
        commit: { guard: ({ context }) => context.votes === N, target: 'committed' },
        abort: 'aborted',
      },
    },
    committed: { on: { hasCommitted: 'committed' } },
    aborted: { on: { hasAborted: 'aborted' } },
  },
});

const manager = { machine: resourceManager, may: ['prepare', 'abort', 'deliverVote', 'deliverCommit', 'deliverAbort'] };

export default defineSystem({
  name: `two-phase-${N}`,
  components: {
    tm: { machine: transactionManager, may: ['commit', 'abort'] },
    ...Object.fromEntries(Array.from({ length: N }, (_, index) => [`rm${index + 1}`, manager])),
  },
  properties: [
    never(
      'split-decision',
      (state) => state.count(resourceManager, 'committed') > 0 && state.count(resourceManager, 'aborted') > 0,
    ),
  ],
});
