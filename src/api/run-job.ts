import type { AnalysisOptions } from '../analysis/options.js';
import type { System } from '../analysis/plain-definition.js';
import type { Job, JobEvent, Outcome } from './run-subject.js';

/** Runs a job on the calling thread. A plain system does not pay for loading the models. */
export async function runJob({ subject, mode, limits, share }: Job, emit: (event: JobEvent) => void): Promise<Outcome> {
  const options: AnalysisOptions = {
    ...limits,
    shard: share && { index: share.index - 1, count: share.count },
    onProgress: (text) => emit({ type: 'progress', text }),
    onResult: (result, final) => emit({ type: final ? 'verdict' : 'partial', result }),
  };
  if (subject.kind === 'system') {
    const [{ loadModule }, { analysePlain }] = await Promise.all([
      import('./load-module.js'),
      import('../analysis/plain-check.js'),
    ]);
    const { result } = await analysePlain((await loadModule(subject.file)).default as System, mode, options);
    return { result };
  }
  if (subject.scenario.modules?.length) {
    const { analyseWithCode, codeOfModules } = await import('./own-code.js');
    return analyseWithCode(subject.scenario, await codeOfModules(subject.scenario.modules), mode, options);
  }
  const { analyse } = await import('../analysis/analyse.js');
  return analyse(subject.scenario, mode, options);
}
