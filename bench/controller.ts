// N reconciled objects that share two workers and a rotating token.
// It has 3 * (the sum over k = 0..2 of C(N,k) * 36^k * 12^(N-k)) states.
import { always, defineSystem } from 'stuckcheck';
import { assign, emit, setup } from 'xstate';

const N = Number(process.env.N ?? 2);

/** `lag`: the cache is behind the server. `dirty`: queued again while running. `token`: the epoch read at the start. */
type Context = { level: number; lag: boolean; dirty: boolean; token: number };

const object = setup({
  types: {
    context: {} as Context,
    events: {} as { type: 'edit' | 'sync' | 'start' | 'ok' | 'fail' | 'retry' } | { type: 'granted'; epoch: number },
    emitted: {} as { type: 'acquire' | 'release' | 'verify'; to: string; token?: number },
  },
  guards: { lags: ({ context }) => context.lag, isDirty: ({ context }) => context.dirty },
  actions: { release: emit({ type: 'release', to: 'pool' }) },
}).createMachine({
  context: { level: 0, lag: false, dirty: false, token: 0 },
  initial: 'queued',
  on: {
    edit: { guard: ({ context }) => !context.lag, actions: assign({ lag: true }) },
    sync: { guard: 'lags', target: '.queued', actions: assign({ lag: false }) },
  },
  states: {
    queued: { on: { start: { target: 'running', actions: emit({ type: 'acquire', to: 'pool' }) } } },
    running: {
      on: {
        granted: { actions: assign({ token: ({ event }) => event.epoch }) },
        sync: { guard: 'lags', actions: assign({ lag: false, dirty: true }) },
        ok: {
          guard: ({ context }) => !context.lag,
          target: 'succeeded',
          actions: [
            emit(({ context }) => ({ type: 'verify', to: 'pool', token: context.token })),
            assign({ level: 0 }),
          ],
        },
        fail: { target: 'failed', actions: assign({ level: ({ context }) => Math.min(context.level + 1, 2) }) },
      },
    },
    succeeded: {
      always: [{ guard: 'isDirty', target: 'queued' }, { target: 'idle' }],
      exit: [assign({ dirty: false, token: 0 }), 'release'],
    },
    failed: {
      always: [{ guard: 'isDirty', target: 'queued' }, { target: 'backoff' }],
      exit: [assign({ dirty: false, token: 0 }), 'release'],
    },
    backoff: { on: { retry: 'queued' } },
    idle: {},
  },
});

const pool = setup({
  types: {
    context: {} as { busy: number; epoch: number },
    events: {} as
      | { type: 'rotate' | 'release' }
      | { type: 'acquire'; from: string }
      | { type: 'verify'; token: number },
  },
}).createMachine({
  context: { busy: 0, epoch: 0 },
  initial: 'serving',
  states: {
    serving: {
      on: {
        rotate: { actions: assign({ epoch: ({ context }) => (context.epoch + 1) % 3 }) },
        acquire: {
          guard: ({ context }) => context.busy < 2,
          actions: [
            assign({ busy: ({ context }) => context.busy + 1 }),
            emit(({ context, event }) => ({ type: 'granted', to: event.from, epoch: context.epoch })),
          ],
        },
        verify: { guard: ({ context, event }) => event.token === context.epoch, target: 'serving' },
        release: { actions: assign({ busy: ({ context }) => context.busy - 1 }) },
      },
    },
  },
});

const reconciled = { machine: object, may: ['edit', 'sync', 'start', 'ok', 'fail', 'retry'] };

export default defineSystem({
  name: `controller-${N}`,
  components: {
    pool: { machine: pool, may: ['rotate'] },
    ...Object.fromEntries(Array.from({ length: N }, (_, index) => [`object${index + 1}`, reconciled])),
  },
  properties: [always('two-workers', (state) => state.count(object, 'running') <= 2)],
});
