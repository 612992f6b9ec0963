import { fileURLToPath } from 'node:url';
import { configDefaults, defineConfig } from 'vitest/config';

const api = fileURLToPath(new URL('src/api', import.meta.url));

export default defineConfig({
  resolve: {
    // Examples import the package by name, as a user does.
    alias: [
      { find: /^stuckcheck$/, replacement: `${api}/index.ts` },
      { find: /^stuckcheck\/(vitest|kubernetes)$/, replacement: `${api}/$1.ts` },
    ],
  },
  test: {
    exclude: [...configDefaults.exclude, 'dist/**', '.stryker-tmp/**'],
    // These only end a test that hangs. Speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
