import { cutShort, unstarted } from '../report/merge-results.js';
import type { Result } from '../report/report.js';
import type { Pool } from './pool.js';
import type { Job, JobEvent, Outcome } from './run-subject.js';

/** A search keeps its own time limit. This is for code that never returns to it. */
const WATCHDOG_GRACE_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const OUT_OF_MEMORY = /memory limit|allocation failed|maximum size exceeded|Invalid (typed )?array (buffer )?length/i;

const REASONS = {
  interrupted: 'was interrupted before it finished',
  timeout: 'was stopped by force, well past its time limit',
  memory: 'ran out of memory; try fewer faults, narrower windows, fuzz, or NODE_OPTIONS=--max-old-space-size=MEGABYTES',
};

/** Runs a job. If it is interrupted, hangs or runs out of memory, its outcome is what it had found by then. */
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
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(REASONS.interrupted);
  signal?.addEventListener('abort', interrupt);
  const patience = Math.min(2 * (job.limits.timeout ?? Infinity) + WATCHDOG_GRACE_MS, LONGEST_TIMER_MS);
  const watchdog = setTimeout(() => stop.abort(REASONS.timeout), patience);
  const record = (event: JobEvent): void => {
    if (event.type !== 'progress') [latest, decided] = [event.result, event.type === 'verdict'];
    emit(event);
  };
  try {
    return await pool.run(job, record, stop.signal);
  } catch (error) {
    if (stop.signal.aborted) return salvage(String(stop.signal.reason));
    if (error instanceof Error && OUT_OF_MEMORY.test(error.message)) return salvage(REASONS.memory);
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
