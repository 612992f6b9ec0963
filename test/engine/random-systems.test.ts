import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Budget } from '../../src/engine/budget.js';
import { Checker } from '../../src/engine/checker.js';
import { Chains } from '../../src/engine/search/reductions/chains.js';
import { oracle } from './oracle.js';
import { compile, randomSystems } from './random-system.js';
import { collecting } from './small-system.js';

const numRuns = Number(process.env.RANDOM_SYSTEMS ?? 150);
const seed = Number(process.env.RANDOM_SEED ?? 1);

function verdictsOn(spec, reduce, interruptions = undefined) {
  const { system, boot } = compile(spec);
  const { counterexamples, collector } = collecting();
  const checker = new Checker(system);
  const level = interruptions === undefined ? undefined : { chains: new Chains(checker.fast), interruptions };
  const { inconclusiveReasons } = checker.prove(boot, { budget: new Budget(), collector, reduce, level });
  expect(inconclusiveReasons).toEqual([]);
  return [
    ...new Set(counterexamples.flatMap(({ violations }) => violations.map(({ property }) => property.name))),
  ].sort();
}

describe('on random systems, with reductions and without', () => {
  it('gives the verdicts of brute force when there are no timers', () => {
    const agrees = (spec) => {
      const expected = oracle(spec, false);
      expect([verdictsOn(spec, true), verdictsOn(spec, false)]).toEqual([expected, expected]);
    };
    fc.assert(fc.property(randomSystems({ timed: false }), agrees), { seed, numRuns });
  }, 600_000);

  it('finds all that punctual timers allow, and nothing that late idle ones do not', () => {
    const seen = new Set();
    const agrees = (spec) => {
      const found = verdictsOn(spec, true);
      seen.add(String(found));
      expect(verdictsOn(spec, false)).toEqual(found);
      const punctual = oracle(spec, false);
      expect(found).toEqual(expect.arrayContaining(punctual));
      if (found.length > punctual.length) expect(oracle(spec, true)).toEqual(expect.arrayContaining(found));
    };
    fc.assert(fc.property(randomSystems({ timed: true }), agrees), { seed, numRuns });
    expect([...seen]).toEqual(expect.arrayContaining(['', 'live', 'safe', 'settles']));
  }, 600_000);

  it('finds at each level all that the level below finds, and with a budget of faults what brute force finds', () => {
    let deepened = 0;
    const agrees = (system, faults) => {
      const spec = { ...system, faults };
      const levels = [0, 1, 2, undefined].map((interruptions) => verdictsOn(spec, true, interruptions));
      for (const [index, found] of levels.slice(1).entries())
        expect(found).toEqual(expect.arrayContaining(levels[index]));
      const [first, all] = [levels[0], levels[3]];
      deepened += Number(all.length > first.length);
      expect([verdictsOn(spec, false, 1), verdictsOn(spec, false)]).toEqual([levels[1], all]);
      const punctual = oracle(spec, false);
      expect(all).toEqual(expect.arrayContaining(punctual));
      if (all.length > punctual.length) expect(oracle(spec, true)).toEqual(expect.arrayContaining(all));
    };
    fc.assert(fc.property(randomSystems({ timed: true }), fc.nat(2), agrees), { seed, numRuns });
    expect(deepened).toBeGreaterThan(0);
  }, 600_000);
});
