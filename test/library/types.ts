// Only compiled: object types flow through without casts, and wrong ones are refused.
import { always, defineController, defineKind, defineSystem, never, objects, requests, watch } from 'stuckcheck';
import { createMachine } from 'xstate';

const Queue = defineKind<{ spec: { size: number }; status?: { ready: boolean } }>('example.com/v1', 'Queue');

defineController({
  for: Queue,
  memory: { passes: 0 },
  predicate: (before, after) => before?.spec.size !== after?.spec.size,
  watches: [
    watch('Secret', (secret, cache) => (secret.data?.key ? cache.list(Queue).map(({ metadata }) => metadata) : [])),
  ],
  *reconcile(key, api) {
    const queue = yield* api.get(Queue, key);
    // @ts-expect-error it may be absent
    queue.spec;
    if (!queue) return;
    (yield* api.update(queue)).spec.size satisfies number;
    (yield* api.recall()).passes satisfies number;
    yield* api.status.patch(queue, { status: { ready: null } });
    // @ts-expect-error a size is a number
    yield* api.patch(queue, { spec: { size: 'large' } });
    // @ts-expect-error the memory has another shape
    yield* api.remember({ tries: 1 });
    return { requeueAfter: '1m' };
  },
});

always(
  'sized',
  objects(Queue, ({ spec }) => spec.size > 0),
);
never(
  'odd',
  // @ts-expect-error a Queue has no such field
  requests(Queue, ({ after }) => after?.spec.colour === 'red'),
);

const counter = createMachine({ context: { count: 0 } });
defineSystem({
  components: { counter },
  properties: [
    always('small', (state) => state.get(counter).context.count < 3),
    always(
      'sized',
      // @ts-expect-error a system has no objects
      objects(Queue, () => true),
    ),
  ],
});
