import { describe, expect, it } from 'vitest';
import { designs, systemOf } from './controllers.js';
import { searched } from './searched.js';
import { forAll } from './seeded.js';

function explored(design, reduce, interruptions = undefined) {
  const endings = new Set();
  const system = systemOf(design, (ending) => void endings.add(ending));
  const { states } = searched(system, { reduce, interruptions, maxStates: Number.POSITIVE_INFINITY });
  return { endings: [...endings].sort(), states };
}

/** Gives the states that the reduced searches took, as a share of those of the full ones. */
function compare(arbitrary, interruptions, share = 1) {
  const states = { reduced: 0, full: 0 };
  const agrees = (design) => {
    const [reduced, full] = [explored(design, true, interruptions), explored(design, false, interruptions)];
    expect(reduced.endings).toEqual(full.endings);
    states.reduced += reduced.states;
    states.full += full.states;
  };
  forAll(arbitrary, agrees, { runs: 150, share });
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
      expect(compare(uncrashed({ count: 3, timed: true }), level, 0.2)).toBeLessThan(1);
    },
    600_000,
  );
});
