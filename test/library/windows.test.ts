import { check, defineController, defineKind, eventuallyAlways, replay } from 'stuckcheck';
import { expect, it } from 'vitest';
import 'stuckcheck/vitest';

const Site = defineKind('example.com/v1', 'Site');
const FINALIZER = 'example.com/cleanup';

const scenario = (start, isFixed) => ({
  controllers: [
    defineController({
      for: Site,
      async reconcile(key, api) {
        const site = await api.get(Site, key);
        if (!site) return;
        const map = { kind: 'ConfigMap', metadata: key };
        if (site.metadata.deletionTimestamp) {
          if (await api.live.get('ConfigMap', key)) await api.delete(map);
          return api.removeFinalizer(site, FINALIZER);
        }
        if (isFixed) await api.addFinalizer(site, FINALIZER);
        await api.apply(map);
        await api.addFinalizer(site, FINALIZER);
      },
    }),
  ],
  timeline: [
    { at: start, apply: [Site.object({ metadata: { name: 'a' } })] },
    { at: `${start}..1m`, delete: 'Site/a' },
  ],
  properties: [eventuallyAlways('no-leak', (cluster) => cluster.list('ConfigMap').length === 0)],
});

it.each(['0s', '1s'])('a window from %s races with the reconciles at its start', async (start) => {
  const result = await check(scenario(start, false), { remedies: false });
  expect(result).toViolate('no-leak');
  expect(await replay(scenario(start, false), { schedule: result.schedule, remedies: false })).toViolate('no-leak');
  expect(await check(scenario(start, true))).toHold();
});
