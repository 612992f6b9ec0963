import type { Job } from './run-subject.js';

/** Fewer runs than this are over before another worker has warmed up. */
const RUNS_PER_PART = 2000;
const MOST_PARTS = 8;

/** The shares in which one machine's workers do a job. Their number is the job's own, so the report is too. */
export function partsOf(job: Job): Job[] {
  const { index, count } = job.share ?? { index: 1, count: 1 };
  const worth = job.mode === 'fuzz' ? Math.floor((job.limits.runs ?? 0) / count / RUNS_PER_PART) : 1;
  const parts = Math.min(worth, MOST_PARTS);
  if (parts <= 1) return [job];
  return Array.from({ length: parts }, (_, at) => ({
    ...job,
    share: { index: at * count + index, count: parts * count },
  }));
}
