import fc from 'fast-check';
import { arbitraries, eventuallyAlways, replay } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { scenario as missedState } from '../../examples/missed-state.js';

const map = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { a: '1', b: '2' } };
const options = { remedies: false };

describe('the arbitraries', () => {
  it("compose with a user's own, and every action is one that the server takes", async () => {
    const drawn = [
      fc.constantFrom('1s', '1h'),
      arbitraries.actions([map]),
      arbitraries.faults(),
      arbitraries.schedules(),
    ];
    const property = fc.asyncProperty(...drawn, async (rollout, steps, faults, schedule) => {
      const timeline = [
        { apply: [map] },
        { expect: { object: `ConfigMap/${map.metadata.name}`, exists: true } },
        ...steps,
      ];
      expect(await replay({ cluster: { rollout }, timeline, faults }, { schedule, ...options })).toHold();
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
  });

  it('keep faults within their budget', () => {
    const budgets = fc.sample(arbitraries.faults({ only: ['restart', 'stall'], max: 3 }), { seed: 1, numRuns: 50 });
    expect(Math.max(...budgets.map(({ restart = 0, stall = 0 }) => restart + stall))).toBe(3);
    expect(new Set(budgets.flatMap(Object.keys))).toEqual(new Set(['restart', 'stall']));
  });

  it('find an unlucky schedule', async () => {
    const verdicts = new Set();
    for (const schedule of fc.sample(arbitraries.schedules(), { seed: 1, numRuns: 12 })) {
      verdicts.add((await replay(missedState('original'), { schedule, ...options })).verdict);
    }
    expect(verdicts).toEqual(new Set(['holds', 'violated']));
  });

  it('shrink a history that keeps a field alive to the writes that matter', async () => {
    const goes = eventuallyAlways('b-goes', (cluster) => !cluster.get('ConfigMap', map.metadata)?.data?.b);
    const property = fc.asyncProperty(arbitraries.fieldManagerHistories(map), async (history) => {
      const timeline = [...history, { at: '1h', apply: [{ ...map, data: { a: '1' } }] }];
      const result = await replay({ timeline, properties: [goes] }, options);
      return result.verdict === 'holds' && result.expectations.failed.length === 0;
    });
    const { counterexample } = await fc.check(property, { seed: 1 });
    // A patch or a replace needs an earlier write to create the object.
    expect(counterexample[0].length).toBeLessThanOrEqual(2);
    expect(JSON.stringify(counterexample[0].at(-1))).toContain('"b":"2"');
  });
});
