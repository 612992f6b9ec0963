import { defineConfig } from 'vitest/config';

/** The quick tests of the search and of the apply logic, which Stryker runs for each mutant. */
export default defineConfig({
  test: {
    include: ['test/engine/*.test.ts', 'test/kubernetes/{apply,conformance,found-live,writes}.test.ts'],
    exclude: ['test/engine/packed.test.ts'],
    env: { RANDOM_SYSTEMS: '40' },
    isolate: false,
    testTimeout: 180_000,
  },
});
