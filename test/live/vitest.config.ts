import { defineConfig } from 'vitest/config';

// These files end in .live.ts so that `npm test`, which needs no Kubernetes programs, leaves them alone.
export default defineConfig({
  test: { include: ['test/live/*.live.ts'], testTimeout: 3_600_000, hookTimeout: 300_000, fileParallelism: false },
});
