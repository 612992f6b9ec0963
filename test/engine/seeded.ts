import fc from 'fast-check';

const { RANDOM_SYSTEMS, RANDOM_SEED = 1, STRYKER_MUTATOR_WORKER } = process.env;

/** Checks a property on seeded input. Nobody reads what a mutant fails on, so that is not shrunk. */
export function forAll(arbitrary, holds, { runs = 100, share = 1 } = {}) {
  fc.assert(
    fc.property(arbitrary, (value) => void holds(value)),
    {
      seed: Number(RANDOM_SEED),
      numRuns: Math.ceil(share * Number(RANDOM_SYSTEMS ?? runs)),
      endOnFailure: STRYKER_MUTATOR_WORKER !== undefined,
    },
  );
}
