// external-secrets/external-secrets#1790: an expired token in the cache blocks another store's login.
import {
  defineController,
  defineKind,
  defineService,
  generationChanged,
  never,
  objects,
  type Scenario,
  sometimes,
} from 'stuckcheck';
import { emit, enqueueActions, setup } from 'xstate';

const ExternalSecret = defineKind<{ spec: { store: string }; status?: { error?: string } }>(
  'external-secrets.io/v1',
  'ExternalSecret',
);

type Call = { type: 'login' | 'read' | 'revoke'; store: string };

/** Its context is the stores that have a live token. Each lives for ten minutes. */
const vault = defineService(
  'vault',
  setup({
    types: {
      context: {} as { live: string[] },
      events: {} as Call | { type: 'expire'; store: string },
      emitted: {} as { type: 'ok' | 'denied' },
    },
    actions: {
      answer: emit(({ context, event }) => ({ type: context.live.includes(event.store) ? 'ok' : 'denied' })),
      drop: enqueueActions(({ context, event, enqueue }) => {
        enqueue.cancel(event.store);
        enqueue.assign({ live: context.live.filter((store) => store !== event.store) });
      }),
      issue: enqueueActions(({ context, event: { store }, enqueue }) => {
        enqueue.assign({ live: [...context.live, store].sort() });
        enqueue.raise({ type: 'expire', store }, { id: store, delay: 10 * 60_000 });
      }),
    },
  }).createMachine({
    context: { live: [] },
    on: {
      login: { actions: ['drop', 'issue', 'answer'] },
      read: { actions: 'answer' },
      revoke: { actions: ['answer', 'drop'] },
      expire: { actions: 'drop' },
    },
  }),
);

const operator = (fixed: boolean) =>
  defineController({
    for: ExternalSecret,
    predicate: generationChanged,
    // A cache of one: the store whose token it holds.
    memory: { cached: '' },
    *reconcile(key, api) {
      const secret = yield* api.get(ExternalSecret, key);
      if (!secret) return;
      const { store } = secret.spec;
      const { cached } = yield* api.recall();
      if (cached && cached !== store) {
        yield* api.remember({ cached: '' });
        const answer = yield* api.call(vault, { type: 'revoke', store: cached });
        if (answer.type === 'denied' && !fixed) {
          const error = 'error while revoking token: 403 permission denied';
          yield* api.status.patch(secret, { status: { error } });
          return { error };
        }
      }
      if (cached !== store || (yield* api.call(vault, { type: 'read', store })).type === 'denied') {
        yield* api.call(vault, { type: 'login', store });
        yield* api.remember({ cached: store });
      }
      yield* api.apply({ kind: 'Secret', metadata: key }, { owner: secret });
      yield* api.status.patch(secret, { status: { error: null } });
    },
  });

const secretOf = (store: string) => ExternalSecret.object({ metadata: { name: store }, spec: { store } });

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [operator(fixed)],
  services: [vault],
  timeline: [{ apply: [secretOf('a')] }, { at: '1m..30m', apply: [secretOf('b')] }],
  properties: [
    never(
      'fails-with-good-credentials',
      objects(ExternalSecret, ({ status }) => status?.error !== undefined),
    ),
    sometimes('both-sync', (cluster) => cluster.list('Secret').length === 2),
  ],
});

export default scenario(false);
