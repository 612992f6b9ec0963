import fc from 'fast-check';
import { defineController } from 'stuckcheck';
import { expect, it } from 'vitest';
import { ClusterSystem } from '../../src/analysis/cluster-system.js';
import { extensionOf } from '../../src/custom/own-code.js';
import { readOwnScenario } from '../../src/custom/read-own-scenario.js';
import { Budget } from '../../src/engine/budget.js';
import { Checker } from '../../src/engine/checker.js';
import { search } from '../../src/engine/search/search.js';
import { Widget, widget } from '../library/widgets.js';

const numRuns = Number(process.env.LAWS_RUNS ?? 12);
const seed = Number(process.env.LAWS_SEED ?? 1);

const call = fc.record({ does: fc.constantFrom('get', 'get live', 'list', 'apply'), name: fc.constantFrom('x', 'y') });
const controller = fc.record({
  calls: fc.array(call, { minLength: 1, maxLength: 3 }),
  wakesFor: fc.constantFrom('nothing', 'x', 'y'),
});
const designs = fc.record({
  controllers: fc.tuple(controller, controller),
  faults: fc.constantFrom({}, { restart: 1 }, { apiError: 1 }),
});

/** Each writes what it has seen, plus one, up to 2. */
const controllerOf = ({ calls, wakesFor }, index) =>
  defineController({
    name: `controller-${index}`,
    for: Widget,
    watches: [
      { kind: 'ConfigMap', map: () => [{ name: 'a' }], predicate: (_, now) => now?.metadata.name === wakesFor },
    ],
    *reconcile(_, api) {
      let seen = 0;
      for (const { does, name } of calls) {
        const reader = does === 'get' ? api : api.live;
        if (does === 'list') seen = (yield* api.list('ConfigMap')).length;
        else if (does !== 'apply') seen = Number((yield* reader.get('ConfigMap', { name }))?.data?.value ?? 0);
        else if (seen < 2) yield* api.apply({ kind: 'ConfigMap', metadata: { name }, data: { value: `${seen + 1}` } });
      }
      yield* api.apply({ kind: 'Secret', metadata: { name: `seen-${index}-${seen}` } });
    },
  });

/** The stored objects in each settled state. Undefined if there are too many states to compare. */
async function endingsOf({ controllers, faults }, reduce, isOrdered) {
  const given = { controllers: controllers.map(controllerOf), faults, timeline: [{ apply: [widget('a')] }] };
  const { scenario, code } = await readOwnScenario(given, {});
  const endings = new Set();
  const judge = (view) => {
    endings.add(String(view.list('object ').map((at) => [at, view.peek(at).context.shown?.data?.value])));
    return [];
  };
  const properties = [{ name: 'seen', mode: 'always', judge }];
  const system = new ClusterSystem(scenario, { ...extensionOf(scenario, code), properties });
  const checker = new Checker(system);
  const boot = isOrdered ? checker.narrowed(system.boot()) : system.boot();
  const { limit } = search(checker.fast, boot, new Budget({ maxStates: 8000 }), { reduce });
  return limit ? undefined : [...endings].sort();
}

it('leaves out no settled state by reduction, and adds none by keeping watches in order', async () => {
  let compared = 0;
  const agrees = async (design, isOrdered) => {
    const full = await endingsOf(design, false, isOrdered);
    if (!full) return;
    compared++;
    expect(await endingsOf(design, true, isOrdered)).toEqual(full);
    if (isOrdered) expect((await endingsOf(design, true, false)) ?? full).toEqual(expect.arrayContaining(full));
  };
  await fc.assert(fc.asyncProperty(designs, fc.boolean(), agrees), { seed, numRuns });
  expect(compared).toBeGreaterThan(numRuns / 4);
}, 3_600_000);
