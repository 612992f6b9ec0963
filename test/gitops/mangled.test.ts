import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compileCluster } from '../../src/gitops/compile.js';
import { InputError } from '../../src/scenario/input-error.js';
import { CHANGES, COLD_START, HARMLESS } from './cases.js';
import { repository } from './repository.js';

const repositories = [
  ...Object.values(COLD_START).map(({ files }) => files),
  ...Object.values(CHANGES).map(({ base }) => base),
  ...Object.values(HARMLESS),
];

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

it('compiles a repository with any one field of the wrong type, or names the fault', async () => {
  const wrong = fc.constantFrom(null, 7, true, '', '..', 'a/b', '${', [], [null], [[]], [7], {}, { name: 7 }, [{}]);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...repositories), fc.nat(), wrong, async (original, index, value) => {
      const files = JSON.parse(JSON.stringify(original));
      const places = Object.values(files).flatMap(placesIn);
      const [holder, key] = places[index % places.length];
      holder[key] = value;
      const outcome = await compileCluster(repository(files).cluster).catch((error) => error);
      if (outcome instanceof Error && !(outcome instanceof InputError)) throw outcome;
      expect(outcome.file).toMatch(/clusters\/prod|\.yaml$/);
    }),
    { seed: 7, numRuns: 100 },
  );
});
