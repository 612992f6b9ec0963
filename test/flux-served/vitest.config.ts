import { defineConfig } from 'vitest/config';

// These files end in .live.ts so that `npm test`, which needs no Flux programs, leaves them alone.
export default defineConfig({
  test: { include: ['test/flux-served/*.live.ts'], testTimeout: 900_000, fileParallelism: false },
});
