import pLimit from 'p-limit';
import { mergeResults } from '../report/merge-results.js';
import type { Result } from '../report/report.js';
import { partsOf } from './job-parts.js';
import type { Pool } from './pool.js';
import { runGuarded } from './run-guarded.js';
import type { Job, JobEvent, Outcome } from './run-subject.js';

export interface RunObserver {
  progress?(job: Job, text: string): void;
  /** The job's result but for its remedies, as soon as that is known. Not every job has this stage. */
  verdict?(position: number, result: Result): void;
  done?(position: number, result: Result): void;
}

export interface RunContext {
  readonly pool: Pool;
  /** Ends the run with what has been found so far. */
  readonly signal?: AbortSignal | undefined;
  readonly observer?: RunObserver;
}

/** The jobs' outcomes, in their order and one for each release. They do not depend on the size of the pool. */
export async function runJobs(jobs: readonly Job[], { pool, signal, observer = {} }: RunContext): Promise<Outcome[]> {
  // Jobs wait here and not in the pool, so that a job's clock starts when a worker is free for it.
  const inTurn = pLimit(pool.size);
  const runWhole = async (job: Job, position: number): Promise<Outcome> => {
    const parts = partsOf(job);
    const emit = (event: JobEvent): void => {
      if (event.type === 'progress') observer.progress?.(job, event.text);
      else if (event.type === 'verdict' && parts.length === 1) observer.verdict?.(position, event.result);
    };
    const outcome = join(
      await Promise.all(parts.map((part) => inTurn(() => runGuarded(part, { pool, signal, emit })))),
    );
    observer.done?.(position, outcome.result);
    return outcome;
  };
  const outcomes = await Promise.all(jobs.map(runWhole)).finally(() => inTurn.clearQueue());
  return outcomes.flatMap((outcome, position) => perRelease(outcome, jobs[position]?.sweep));
}

function perRelease({ result, reproduction }: Outcome, sweep: Job['sweep']): Outcome[] {
  const { releases = [result.flux], notes = [] } = sweep ?? {};
  return releases.map((flux) => ({ result: { ...result, flux, notes: [...result.notes, ...notes] }, reproduction }));
}

function join(outcomes: readonly Outcome[]): Outcome {
  const result = outcomes.map((outcome) => outcome.result).reduce((merged, part) => mergeResults(merged, part));
  return { result, reproduction: outcomes.find((outcome) => outcome.reproduction)?.reproduction };
}
