import { createHash } from 'node:crypto';
import type { ShardInfo } from '../report/report.js';
import { hideSecrets } from '../secrets/places.js';
import type { Job, Share } from './run-subject.js';

/**
 * One machine's jobs. With enough jobs to go round, each shard takes whole ones. With fewer, it takes its share of
 * the slices or seeds of each. Every shard works this out for itself, so it depends on nothing but the input.
 */
export function takeShard(jobs: readonly Job[], { index, count }: Share): { jobs: Job[]; info: ShardInfo } {
  const everyone = Array.from({ length: count }, (_, at) => at + 1);
  const assigned = jobs.map((job, position) => {
    if (jobs.length >= count || job.mode === 'replay') return { job, shards: [(position % count) + 1] };
    return { job: { ...job, share: { index, count } }, shards: everyone };
  });
  const plan = assigned.flatMap(({ job: { subject, mode, sweep }, shards }) =>
    (sweep?.releases ?? [subject.flux]).map((flux) => ({ name: subject.name, mode, flux, shards })),
  );
  return {
    jobs: assigned.filter(({ shards }) => shards.includes(index)).map(({ job }) => job),
    info: { index, count, run: fingerprint(jobs, count), plan },
  };
}

/** Tells runs on different input apart. Paths differ between machines, and a hash could give away a Secret's value. */
function fingerprint(jobs: readonly Job[], count: number): string {
  const ignored = new Set(['readingTime', 'file', 'location', 'locations', 'provenance', 'modules']);
  const input = jobs.map(({ subject, mode, limits: { runs, reduce } }) => [hideSecrets(subject), mode, runs, reduce]);
  const text = JSON.stringify([count, input], (key, value: unknown) => (ignored.has(key) ? undefined : value));
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
