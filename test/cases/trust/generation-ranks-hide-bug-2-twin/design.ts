// A controller keeps a Note of the generation that it has published. The Note can outlive its Page.
import { defineController, defineKind, eventuallyAlways, objects, type Scenario } from 'stuckcheck';

const Page = defineKind<{ spec: { text: string } }>('example.com/v1', 'Page');
const Note = defineKind<{ spec: { generation?: number; text: string } }>('example.com/v1', 'Note');

const pages = defineController({
  for: Page,
  *reconcile(key, api) {
    const page = yield* api.live.get(Page, key);
    const note = yield* api.live.get(Note, key);
    if (!page) return void (note && (yield* api.delete(note)));
    const { generation } = page.metadata;
    if (Number(note?.spec.generation) >= Number(generation)) return;
    yield* api.apply(Note.object({ metadata: key, spec: { generation, text: page.spec.text } }));
  },
});

const versions = (from: number, count: number) =>
  Array.from({ length: count }, (_, index) => ({
    at: `${from + index}m` as const,
    apply: [Page.object({ metadata: { name: 'home' }, spec: { text: `v${from + index}` } })],
  }));

export default {
  controllers: [pages],
  // The second life of the Page ends at generation 8, past the first.
  timeline: [...versions(0, 7), { at: '9m..10m', delete: 'Page/home' }, ...versions(10, 8)],
  properties: [
    eventuallyAlways(
      'published',
      objects(Page, ({ metadata, spec }, cluster) => cluster.get(Note, metadata)?.spec.text === spec.text),
    ),
  ],
} satisfies Scenario;
