import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  additionsKeepFindings,
  checkCoversRuns,
  limitsNeverMislead,
  shardsJoinToTheWhole,
  tracesKeepTime,
  windowsCoverFixedTimes,
} from './laws.js';
import { type Addition, additions, fluxSketches, type Sketch, sketches } from './sketches.js';

// LAWS_RUNS and LAWS_SEED set the runs of each law.
const RUNS = Number(process.env.LAWS_RUNS ?? 0);
const SEED = Number(process.env.LAWS_SEED ?? 1);
const MANY_RUNS = 50;
const NO_TIME_LIMIT = { timeout: 0 };

/** Asserts the law, and gives the words for what it saw. */
async function forAll<Inputs extends unknown[]>(
  law: (...inputs: Inputs) => Promise<string[]>,
  inputs: fc.Arbitrary<Inputs>,
  quickRuns: number,
): Promise<string[]> {
  const counts: Record<string, number> = {};
  const property = fc.asyncProperty(fc.noBias(inputs), async (drawn) => {
    for (const word of await law(...drawn)) counts[word] = (counts[word] ?? 0) + 1;
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS || quickRuns });
  if (RUNS) console.info(law.name, counts);
  return Object.keys(counts);
}

/** The quick runs must show both verdicts. What is rarer is asked only of many runs. */
const bothVerdictsAnd = (...rarer: string[]) =>
  expect.arrayContaining(['holds', 'violated', ...(RUNS >= MANY_RUNS ? rarer : [])]);
const unrelatedAdditions = additions.map((addition) => ({ ...addition, dependents: 0 }));
/** With a fault, every order of single calls is searched however many objects there are, which takes minutes. */
const affordable = ([{ fault }, { unrelated, dependents }]: [Sketch, Addition, ...unknown[]]) =>
  !fault || (unrelated <= 1 && dependents === 0);
const twoOf = <Value>(arbitrary: fc.Arbitrary<Value>) => fc.tuple(arbitrary, arbitrary);

describe('on generated scenarios', NO_TIME_LIMIT, () => {
  it('adding unrelated objects or dependents keeps every finding', async () => {
    const seen = await forAll(additionsKeepFindings, fc.tuple(sketches, additions).filter(affordable), 5);
    expect(seen).toEqual(bothVerdictsAnd('race', 'past the bound', 'own property'));
  });

  it('any limit on states gives the full verdict or is inconclusive', async () => {
    const percents = twoOf(fc.integer({ min: 1, max: 110 }));
    const seen = await forAll(
      limitsNeverMislead,
      fc.tuple(sketches, unrelatedAdditions, percents).filter(affordable),
      5,
    );
    expect(seen).toEqual(bothVerdictsAnd('cut short'));
  });

  it('joined shards give the unsharded verdict', async () => {
    const inputs = fc.tuple(fc.oneof(fluxSketches, sketches), unrelatedAdditions, fc.constantFrom(2, 3));
    expect(await forAll(shardsJoinToTheWhole, inputs.filter(affordable), 3)).toEqual(bothVerdictsAnd('shared out'));
  });

  it('a window is violated if any fixed time within it is', async () => {
    const withWindows = sketches.filter(({ events }) => events.some(({ width }) => width > 0));
    const shares = fc.array(fc.constantFrom(0, 1 / 3, 1 / 2, 2 / 3, 1), { minLength: 1, maxLength: 3 });
    const seen = await forAll(windowsCoverFixedTimes, fc.tuple(withWindows, twoOf(shares)), 3);
    expect(seen).toEqual(bothVerdictsAnd('depends on the time'));
  });

  it('check never holds where replay or fuzz is violated', async () => {
    expect(await forAll(checkCoversRuns, fc.tuple(sketches), 5)).toEqual(
      bothVerdictsAnd('fuzz finds more than replay'),
    );
  });

  it('no printed trace has a timer early or skipped', async () => {
    const seen = await forAll(tracesKeepTime, fc.tuple(sketches, fc.constantFrom('check', 'fuzz')), 10);
    expect(seen).toEqual(bothVerdictsAnd('loop', 'late timer'));
  });
});
