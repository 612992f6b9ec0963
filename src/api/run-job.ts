import { analyse } from '../analysis/analyse.js';
import type { Job, JobEvent, Outcome } from './run-subject.js';

/** Runs a job on the calling thread. */
export async function runJob({ subject, mode, limits, share }: Job, emit: (event: JobEvent) => void): Promise<Outcome> {
  const options: Parameters<typeof analyse>[2] = {
    ...limits,
    shard: share && { index: share.index - 1, count: share.count },
    onProgress: (text) => emit({ type: 'progress', text }),
    onResult: (result, final) => emit({ type: final ? 'verdict' : 'partial', result }),
  };
  return analyse(subject.scenario, mode, options);
}
