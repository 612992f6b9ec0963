import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileError, InputError } from '../scenario/input-error.js';

const DESIGN = `import { defineController, defineKind, eventuallyAlways, objects, type Scenario, sometimes } from 'stuckcheck';

const Website = defineKind<{ spec: { host: string } }>('example.com/v1', 'Website');

const websites = defineController({
  for: Website,
  *reconcile(key, api) {
    const site = yield* api.get(Website, key);
    if (!site) return;
    const route = { kind: 'ConfigMap', metadata: { namespace: 'kube-system', name: key.name } };
    if (site.metadata.deletionTimestamp) {
      if (yield* api.live.get('ConfigMap', route.metadata)) yield* api.delete(route);
      return yield* api.removeFinalizer(site, 'example.com/route');
    }
    // Swap the next two lines, and stuckcheck finds the run in which the route leaks.
    yield* api.addFinalizer(site, 'example.com/route');
    yield* api.apply({ ...route, data: { host: site.spec.host } });
  },
});

const hasWebsite = objects('ConfigMap', ({ metadata }, cluster) => !!cluster.get(Website, { name: metadata.name }));

export default {
  controllers: [websites],
  timeline: [
    { at: '0s', apply: [Website.object({ metadata: { name: 'shop' }, spec: { host: 'shop.example' } })] },
    { at: '30s', delete: 'Website/shop' },
  ],
  faults: { slowCall: 1, restart: 1 },
  properties: [
    eventuallyAlways('no-leaked-route', hasWebsite),
    sometimes('route-is-made', (cluster) => cluster.list('ConfigMap').length > 0),
  ],
} satisfies Scenario;
`;

const TEST = `import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import design from './design.js';

test('no order of events, and no fault, leaks a route', async () => {
  expect(await check(design)).toHold();
}, 60_000);
`;

/** Never overwrites a file. Returns the message for the user. */
export function writeExample(folder: string): string {
  const [design, test] = [join(folder, 'design.ts'), join(folder, 'design.test.ts')];
  try {
    mkdirSync(folder, { recursive: true });
    const taken = [design, test].find((file) => lstatSync(file, { throwIfNoEntry: false }));
    if (taken) throw new InputError('exists already, so nothing is written', { file: taken });
    writeFileSync(design, DESIGN, { flag: 'wx' });
    writeFileSync(test, TEST, { flag: 'wx' });
  } catch (error) {
    const isFile = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw isFile ? new InputError('is a file, not a folder', { file: folder }) : fileError(error, folder);
  }
  return `Wrote ${design} and ${test}. Next, in a project that has stuckcheck and vitest installed:\n  npx --no -- stuckcheck check ${design}\n  npx --no -- vitest run\n`;
}
