import { cutShort, unstarted } from '../report/merge-results.js';
import type { Result } from '../report/report.js';
import { InputError } from '../scenario/input-error.js';
import type { Pool } from './pool.js';
import { readInput } from './read-input.js';
import {
  type Input,
  type Job,
  type JobEvent,
  type Outcome,
  type Overrides,
  type Subject,
  scenarioSubject,
} from './run-subject.js';

/** A search keeps its own time limit. This is for code that never returns to it. */
const WATCHDOG_GRACE_MS = 10_000;
/** Enough for a worker to start, and for a build to remove its temporary files. */
const READING_GRACE_MS = 2_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const OUT_OF_MEMORY = /memory limit|allocation failed|maximum size exceeded|Invalid (typed )?array (buffer )?length/i;
const WORKER_EXIT = /^worker exited with code: (\d+)/;
const MORE_MEMORY = 'NODE_OPTIONS=--max-old-space-size=MEGABYTES';

const REASONS = {
  interrupted: 'was interrupted before it finished',
  timeout: 'was stopped by force, well past its time limit',
  memory: `ran out of memory; try fewer faults, narrower windows, fuzz, or ${MORE_MEMORY}`,
};

/** Reads an input. One that takes too long or too much memory gives a subject whose result is inconclusive. */
export async function readGuarded(input: Input, overrides: Overrides, pool: Pool | undefined): Promise<Subject> {
  const timeout = Math.min(overrides.timeout ?? Infinity, LONGEST_TIMER_MS - READING_GRACE_MS);
  const watchdog = AbortSignal.timeout(Math.ceil(timeout) + READING_GRACE_MS);
  try {
    return await (pool?.read ?? readInput)(input, { ...overrides, timeout }, watchdog);
  } catch (error) {
    const { name, message } = error as Error;
    const unread = async (why: string): Promise<Subject> => {
      const empty = (await import('../scenario/load.js')).parseScenario({ timeline: [] });
      return scenarioSubject({ ...empty, name: input.path, file: input.path, unchecked: [why] });
    };
    if (name === 'TimeoutError' || (name === 'AbortError' && watchdog.aborted))
      return unread('the time limit was reached while the input was read');
    if (name !== 'InputError' && OUT_OF_MEMORY.test(message))
      return unread(`memory ran out while the input was read; try ${MORE_MEMORY}`);
    if (WORKER_EXIT.test(message))
      throw new InputError('its code called process.exit as it loaded', { file: input.path });
    throw error;
  }
}

/** Runs a job. If it is interrupted, hangs or loses its worker, its outcome is what it had found by then. */
export async function runGuarded(
  job: Job,
  { pool, signal, emit }: { pool: Pool; signal: AbortSignal | undefined; emit: (event: JobEvent) => void },
): Promise<Outcome> {
  let latest: Result = unstarted({ ...job.subject, mode: job.mode, seed: job.limits.seed ?? null });
  let decided = false;
  const salvage = (reason: string): Outcome => ({
    result: decided ? withoutRemedies(latest, reason) : cutShort(latest, `the run ${reason}`),
  });
  if (signal?.aborted) return salvage(REASONS.interrupted);
  const timeout = job.limits.timeout && job.limits.timeout - (job.subject.readingTime ?? 0);
  if (timeout !== undefined && timeout <= 0) return salvage('reached its time limit while the input was read');
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(REASONS.interrupted);
  signal?.addEventListener('abort', interrupt);
  const patience = Math.min(2 * (timeout ?? Infinity) + WATCHDOG_GRACE_MS, LONGEST_TIMER_MS);
  const watchdog = setTimeout(() => stop.abort(REASONS.timeout), patience);
  const record = (event: JobEvent): void => {
    if (event.type !== 'progress') [latest, decided] = [event.result, event.type === 'verdict'];
    emit(event);
  };
  try {
    return await pool.run({ ...job, limits: { ...job.limits, timeout } }, record, stop.signal);
  } catch (error) {
    if (stop.signal.aborted) return salvage(String(stop.signal.reason));
    const { message } = error as Error;
    if (OUT_OF_MEMORY.test(message)) return salvage(REASONS.memory);
    const [, status] = WORKER_EXIT.exec(message) ?? [];
    if (status) return salvage(`lost its worker, in which code called process.exit(${status})`);
    throw error;
  } finally {
    clearTimeout(watchdog);
    signal?.removeEventListener('abort', interrupt);
  }
}

function withoutRemedies(verdict: Result, reason: string): Result {
  if (verdict.findings.length === 0) return verdict;
  return { ...verdict, notes: [...verdict.notes, `the search for remedies ${reason}`] };
}
