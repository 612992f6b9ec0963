import { always, check, defineController, never, objects, replay, requests } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from '../../examples/stale-list.js';

const quick = { remedies: false };
const buggy = scenario(false);

describe('a server that lags', () => {
  it('adds no states where nothing can list from it', async () => {
    const [without, lagging] = await Promise.all(
      [{}, { staleList: 1 }].map((faults) => check({ ...buggy, faults }, { interruptions: 1 })),
    );
    expect(lagging).toHold();
    expect(lagging.stats.states).toBe(without.stats.states);
  });

  it('is listed after a restart that the timeline makes', async () => {
    const timeline = [...buggy.timeline, { at: '3m', restart: 'queue-controller' }];
    expect(await check({ ...buggy, timeline, faults: { staleList: 1 } }, quick)).toViolate('loses-live-set');
  });

  it('is listed after a restart out of the budget for any fault', async () => {
    expect(await check({ ...buggy, faults: { any: 1, staleList: 1 } }, quick)).toViolate('loses-live-set');
  });

  it('is listed by an informer that a first read starts', async () => {
    const settings = (value) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 's' }, data: { value } });
    const copier = defineController({
      for: 'Order',
      *reconcile(key, api) {
        const seen = yield* api.get('ConfigMap', { name: 's' });
        yield* api.apply({ kind: 'Copy', metadata: key, spec: seen?.data });
      },
    });
    const item = (kind, name) => ({ apiVersion: 'example.com/v1', kind, metadata: { name } });
    const late = {
      controllers: [copier, defineController({ for: 'ConfigMap', *reconcile() {} })],
      timeline: [
        { apply: [settings('old'), item('Copy', 'other')] },
        { at: '1m', apply: [settings('new')] },
        { at: '2m', apply: [item('Order', 'o')] },
      ],
      properties: [
        never(
          'copies-the-past',
          requests('Copy', ({ after }) => after?.spec?.value === 'old'),
        ),
      ],
    };
    expect(await check(late)).toHold();
    expect(await check({ ...late, faults: { staleList: 1 } }, quick)).toViolate('copies-the-past');
  });
});

describe('a search with faults', () => {
  it('gives a trace of only what it takes', async () => {
    const result = await check(buggy, quick);
    expect(result).toViolate('loses-live-set');
    expect(result.findings[0].trace.actions).toHaveLength(3);
    const stale = result.findings[0].trace.prefix.filter((step) => step.stale);
    expect(stale.map(({ time }) => time)).toEqual(['2m']);
    expect(await replay(buggy, { schedule: result.schedule })).toViolate('loses-live-set');
  });

  it.each([
    ['with a limit of its own', {}, { maxStates: 100_000 }],
    ['after a finding that is known', { known: [{ property: 'loses-live-set' }] }, {}],
    [
      'while another property stands',
      {
        properties: [
          ...buggy.properties,
          always(
            'named',
            objects('Queue', (queue) => queue.metadata.name === 'mq'),
          ),
        ],
      },
      {},
    ],
  ])('goes on to the end %s', async (_, changes, options) => {
    const result = await check({ ...buggy, ...changes }, { ...quick, ...options });
    expect(result).toViolate('loses-live-set');
    expect(result.complete).toBe(true);
  });
});
