import pLimit from 'p-limit';
import { mergeResults } from '../report/merge-results.js';
import type { Result } from '../report/report.js';
import type { Stage } from '../report/text-stream.js';
import type { Pool } from './pool.js';
import { runGuarded } from './run-guarded.js';
import type { Job, JobEvent, Outcome } from './run-subject.js';

export interface RunObserver {
  progress?(job: Job, text: string): void;
  /** The job's result at each stage that it has. A job that is split between workers is only ever `done`. */
  result?(position: number, stage: Stage, result: Result): void;
  /** What a part of a split job has found so far. */
  found?(position: number, result: Result): void;
}

export interface RunContext {
  readonly pool: Pool;
  /** Ends the run with what has been found so far. */
  readonly signal?: AbortSignal;
  readonly observer?: RunObserver;
}

/** The jobs' outcomes, in their order and one for each release. They do not depend on the size of the pool. */
export async function runJobs(jobs: readonly Job[], { pool, signal, observer = {} }: RunContext): Promise<Outcome[]> {
  // Jobs wait here and not in the pool, so that a job's clock starts when a worker is free for it.
  const inTurn = pLimit(pool.size);
  const runWhole = async (job: Job, position: number): Promise<Outcome[]> => {
    const parts = partsOf(job);
    const emit = (event: JobEvent): void => {
      if (event.type === 'progress') observer.progress?.(job, event.text);
      else if (parts.length === 1) observer.result?.(position, event.type, event.result);
      else observer.found?.(position, event.result);
    };
    const outcomes = await Promise.all(parts.map((part) => inTurn(() => runGuarded(part, { pool, signal, emit }))));
    const result = outcomes.map((outcome) => outcome.result).reduce((merged, part) => mergeResults(merged, part));
    observer.result?.(position, 'done', result);
    const reproduction = outcomes.find((outcome) => outcome.reproduction)?.reproduction;
    const { releases = [result.flux], notes = [] } = job.sweep ?? {};
    return releases.map((flux) => ({ result: { ...result, flux, notes: [...result.notes, ...notes] }, reproduction }));
  };
  return (await Promise.all(jobs.map(runWhole)).finally(() => inTurn.clearQueue())).flat();
}

/** Fewer runs than this are over before another worker has warmed up. */
const RUNS_PER_PART = 2000;
const MOST_PARTS = 8;

/** Splits a long `fuzz` between workers. The number of parts depends only on the job, so the report does too. */
function partsOf(job: Job): Job[] {
  const { index, count } = job.share ?? { index: 1, count: 1 };
  const worth = job.mode === 'fuzz' ? Math.floor((job.limits.runs ?? 0) / count / RUNS_PER_PART) : 1;
  const parts = Math.min(worth, MOST_PARTS);
  if (parts <= 1) return [job];
  return Array.from({ length: parts }, (_, at) => ({
    ...job,
    share: { index: at * count + index, count: parts * count },
  }));
}
