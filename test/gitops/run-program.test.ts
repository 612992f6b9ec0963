import { expect, it, vi } from 'vitest';
import { runProgram } from '../../src/gitops/build/run-program.js';

vi.mock('../../src/gitops/build/program.js', () => ({ RUN_LIMITS: { timeout: 1 } }));

it('never takes the output that a time limit cut off for all of it', async () => {
  const running = runProgram(['echo', 'all'], { cwd: '.', env: process.env });
  // The program ends while this thread is busy, as it may be on a loaded machine.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  const { stdout, failure } = await running;
  expect(failure ?? stdout).toMatch(/^all|SIGTERM|not read in time/);
});
