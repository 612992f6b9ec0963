import { afterEach, expect, it, vi } from 'vitest';
import type { Pool } from '../../src/runner/pool.js';
import { runGuarded } from '../../src/runner/run-guarded.js';
import { type Job, type JobEvent, scenarioSubject } from '../../src/runner/run-subject.js';
import { parseScenario } from '../../src/scenario/load.js';
import { finding, result } from '../report/samples.js';

const job: Job = {
  subject: scenarioSubject(parseScenario({ timeline: [] })),
  mode: 'check',
  limits: { timeout: 1000 },
};

/** A worker that says these things, and then fails or never answers. */
function run(events: JobEvent[], { signal, error }: { signal?: AbortSignal; error?: Error }) {
  const pool: Pool = {
    size: 1,
    interruptible: true,
    run: (_, emit, stop) =>
      new Promise((_, reject) => {
        events.forEach(emit);
        if (error) reject(error);
        stop.addEventListener('abort', () => reject(new Error('aborted')));
      }),
  };
  return runGuarded(job, { pool, signal, emit: () => {} }).then((outcome) => outcome.result);
}

afterEach(() => vi.useRealTimers());

it.each([
  ['nothing', [], 'inconclusive', false],
  ['a partial result that holds', [{ type: 'partial', result: result() }], 'inconclusive', false],
  ['a finding', [{ type: 'partial', result: result({ findings: [finding()] }) }], 'violated', false],
  ['its verdict', [{ type: 'verdict', result: result({ findings: [finding()] }) }], 'violated', true],
] as const)('keeps %s when it is interrupted', async (_, events, verdict, complete) => {
  const controller = new AbortController();
  const running = run([...events], { signal: controller.signal });
  controller.abort();
  expect(await running).toMatchObject({ verdict, complete, notes: [expect.stringContaining('interrupted')] });
});

it('stops a job that ignores its time limit', async () => {
  vi.useFakeTimers();
  const running = run([], {});
  await vi.runAllTimersAsync();
  expect(await running).toMatchObject({ verdict: 'inconclusive', notes: [expect.stringContaining('time limit')] });
});

it('turns a failed allocation into inconclusive, and no other error', async () => {
  expect((await run([], { error: new RangeError('Array buffer allocation failed') })).verdict).toBe('inconclusive');
  await expect(run([], { error: new TypeError('a bug') })).rejects.toThrow('a bug');
});
