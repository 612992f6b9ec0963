import { fileURLToPath } from 'node:url';
import { configDefaults, defineConfig } from 'vitest/config';

const api = fileURLToPath(new URL('src/api', import.meta.url));

/** `npm run test:slow` runs these, and `npm test` the rest. Plain `vitest` runs both. */
const SLOW = [
  // They search every bundled scenario, example or sample report.
  'test/scenarios/{behaviours,bundled,healthy-installation,reductions,twins}.test.ts',
  'test/diagnose/{reports,round-trip}.test.ts',
  'test/gitops/shapes.test.ts',
  'examples/**/*.test.ts',
  // They search generated inputs.
  'properties/**/*.test.ts',
  'test/laws/*.test.ts',
  'test/library/arbitraries.test.ts',
  'test/engine/{packed,random-systems}.test.ts',
  'test/**/{mangled,mangling,planted}.test.ts',
  // They start the command, a compiler or a browser many times.
  'test/acceptance.test.ts',
  'test/{cases,examples}/*.test.ts',
  'test/cli/{guarded,outputs,run,workers}.test.ts',
  'test/diagnose/command.test.ts',
  'test/gitops/{findings,leniency,operator}.test.ts',
  'test/library/{modules,outside-state}.test.ts',
  'test/package/start.test.ts',
  'test/report/html.test.ts',
  'test/**/*.slow.test.ts',
];

export default defineConfig(({ mode }) => ({
  resolve: {
    // Examples import the package by name, as a user does.
    alias: [
      { find: /^stuckcheck$/, replacement: `${api}/index.ts` },
      { find: /^stuckcheck\/(vitest|kubernetes)$/, replacement: `${api}/$1.ts` },
    ],
  },
  test: {
    include: mode === 'slow' ? SLOW : configDefaults.include,
    exclude: [...configDefaults.exclude, 'dist/**', '.stryker-tmp/**', ...(mode === 'quick' ? SLOW : [])],
    // By default one core is left idle, which on a machine with two is half of them.
    maxWorkers: '100%',
    // These only end a test that hangs. Speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    coverage: { include: ['{src,model,properties}/**/*.ts'], reporter: ['text-summary', 'html', 'lcovonly'] },
  },
}));
