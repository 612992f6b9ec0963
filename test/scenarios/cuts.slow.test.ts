import { expect, it } from 'vitest';
import { bundledScenarios } from '../../scripts/bundled-scenarios.js';
import { ClusterSystem } from '../../src/analysis/cluster-system.js';
import { withoutExpects } from '../../src/analysis/expectations.js';
import { Budget } from '../../src/engine/budget.js';
import { Chains } from '../../src/engine/search/reductions/chains.js';
import { search } from '../../src/engine/search/search.js';
import { Runtime } from '../../src/engine/step/runtime.js';

const SMALL_ENOUGH = Number(process.env.UNREDUCED_STATES ?? 1500);

/** The stored objects in each settled state, by a search that cuts everywhere and by one that reduces. */
function settledStatesOf(scenario) {
  let seen = new Set();
  const judge = (view) => {
    const { interner } = runtime.slots;
    seen.add(String(view.list('object ').map((at) => interner.idOf(view.peek(at).context))));
    return [];
  };
  const system = new ClusterSystem(scenario, { properties: [{ name: 'seen', mode: 'always', judge }] });
  const runtime = new Runtime(system, { counters: 'ranks' });
  const level = { chains: new Chains(runtime), interruptions: 1 };
  const searched = (reduce) => {
    seen = new Set();
    const { limit } = search(runtime, system.boot(), new Budget({ maxStates: SMALL_ENOUGH }), { reduce, level });
    return limit ? undefined : [...seen].sort();
  };
  const everywhere = searched(false);
  return everywhere && { everywhere, reduced: searched(true) };
}

it("loses no settled state of Flux's controllers by cutting only where it matters", () => {
  let compared = 0;
  for (const [index, { name, load }] of bundledScenarios().entries()) {
    const faults = index % 4 === 0 ? { apiError: 1, stall: 1 } : {};
    const { everywhere, reduced } = settledStatesOf({ ...withoutExpects(load()), faults }) ?? {};
    if (!reduced) continue;
    compared++;
    expect.soft(reduced, name).toEqual(everywhere);
  }
  console.info(`${compared} scenarios compared`);
  expect(compared).toBeGreaterThan(20);
}, 3_600_000);
