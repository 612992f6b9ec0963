import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Budget } from '../../src/engine/budget.js';
import { Chains } from '../../src/engine/search/reductions/chains.js';
import { search } from '../../src/engine/search/search.js';
import { Runtime } from '../../src/engine/step/runtime.js';
import { designs, systemOf } from './controllers.js';

const numRuns = Number(process.env.RANDOM_SYSTEMS ?? 150);
const seed = Number(process.env.RANDOM_SEED ?? 1);

function explored(design, reduce, interruptions = undefined) {
  const endings = new Set();
  const { system, boot } = systemOf(design, (ending) => void endings.add(ending));
  const [budget, runtime] = [new Budget(), new Runtime(system, { counters: 'ranks' })];
  const level = interruptions === undefined ? undefined : { chains: new Chains(runtime), interruptions };
  search(runtime, boot, budget, { reduce, level });
  return { endings: [...endings].sort(), states: budget.states };
}

/** Gives the states that the reduced searches took, as a share of those of the full ones. */
function compare(arbitrary, interruptions, runs = numRuns) {
  const states = { reduced: 0, full: 0 };
  const agrees = (design) => {
    const [reduced, full] = [explored(design, true, interruptions), explored(design, false, interruptions)];
    expect(reduced.endings).toEqual(full.endings);
    states.reduced += reduced.states;
    states.full += full.states;
  };
  fc.assert(fc.property(arbitrary, agrees), { seed, numRuns: Math.ceil(runs) });
  return states.reduced / states.full;
}

describe('the reduced search reaches every settled state of controllers with caches, in fewer states', () => {
  // Below every order, a crash is tried only along the orders that are taken. The first controller never crashes.
  const uncrashed = (options) =>
    designs(options).map((design) => ({ ...design, crashes: design.crashes.filter((who) => who === 0) }));

  it('in every order, with crashes', () => {
    expect(compare(designs())).toBeLessThan(0.8);
  }, 600_000);

  it.each([0, 1, 2])(
    'with up to %i interruptions',
    (level) => {
      expect(compare(uncrashed({ calls: 5 }), level)).toBeLessThan(1);
    },
    600_000,
  );

  it.each([0, 1])(
    'with up to %i interruptions, and timers',
    (level) => {
      expect(compare(uncrashed({ count: 3, timed: true }), level, numRuns / 5)).toBeLessThan(1);
    },
    600_000,
  );
});
