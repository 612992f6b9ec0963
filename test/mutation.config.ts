import { statSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These search seeded systems, which takes longer than all the others together. */
const SEEDED = ['costs', 'programs', 'endings'];

/** A mutant's run ends at the first failure, so the quick files come first. */
class QuickFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const place = ({ moduleId }: TestSpecification): number =>
      SEEDED.findIndex((name) => moduleId.endsWith(`/${name}.test.ts`));
    return files.toSorted((a, b) => place(a) - place(b) || statSync(a.moduleId).size - statSync(b.moduleId).size);
  }
}

/** The quick tests of the search and of the apply logic, which Stryker runs for each mutant. */
export default defineConfig({
  test: {
    include: ['test/engine/*.test.ts', 'test/kubernetes/{apply,conformance,found-live,writes}.test.ts'],
    // Each mutant that survives would pay for these, and they take most of a minute.
    exclude: ['test/engine/{laps,packed,random-systems}.test.ts'],
    env: { RANDOM_SYSTEMS: '20' },
    isolate: false,
    sequence: { sequencer: QuickFirst },
    testTimeout: 180_000,
  },
});
