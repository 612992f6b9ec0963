// While the registry refuses connections, the controller flips a status field, which wakes it again at once.
import { defineController, defineKind, defineService, eventuallyAlways, objects, type Scenario } from 'stuckcheck';
import { emit, setup } from 'xstate';

const Image = defineKind<{ status?: { found?: boolean; odd?: boolean } }>('example.com/v1', 'Image');
const registry = defineService(
  'registry',
  setup({ types: { emitted: {} as { type: 'found' } } }).createMachine({
    on: { look: { actions: emit({ type: 'found' }) } },
  }),
);
const images = defineController({
  for: Image,
  *reconcile(key, api) {
    const image = yield* api.live.get(Image, key);
    if (!image || image.status?.found) return;
    let status = { found: true, odd: false };
    try {
      yield* api.call(registry, { type: 'look' });
    } catch {
      status = { found: false, odd: !image.status?.odd };
    }
    yield* api.status.patch(image, { status });
  },
});

export default {
  controllers: [images],
  services: [registry],
  timeline: [{ apply: [Image.object({ metadata: { name: 'web' } })] }],
  faults: { outage: 1 },
  properties: [
    eventuallyAlways(
      'is-found',
      objects(Image, ({ status }) => status?.found === true),
    ),
  ],
} satisfies Scenario;
