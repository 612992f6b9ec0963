import type { Scenario } from '../../model/world/scenario.js';
import type { Analysis, AnalysisOptions, RunMode } from '../analysis/options.js';
import type { Code } from '../custom/own-code.js';
import type { System } from '../custom/plain/definition.js';
import type { Result } from '../report/report.js';
import type { Job, JobEvent, Outcome, Subject } from './run-subject.js';

/** A subject with users' code at hand, which can't cross between threads. */
export type Loaded = { readonly system: System } | { readonly scenario: Scenario; readonly code?: Code };

export async function loadSubject(subject: Subject): Promise<Loaded> {
  if (subject.kind === 'system') {
    const { loadModule } = await import('../custom/load-module.js');
    return { system: (await loadModule(subject.file)).default as System };
  }
  const { scenario } = subject;
  if (!scenario.modules?.length) return { scenario };
  return { scenario, code: await (await import('../custom/own-code.js')).codeOfModules(scenario.modules) };
}

/** Where the command line and the library meet. A plain system does not pay for loading the models. */
export async function analyseLoaded(loaded: Loaded, mode: RunMode, options: AnalysisOptions): Promise<Analysis> {
  if ('system' in loaded)
    return (await import('../custom/plain/investigation.js')).analysePlain(loaded.system, mode, options);
  const { scenario, code } = loaded;
  if (scenario.processes?.length || code?.processes.length)
    return (await import('../process/analyse-programs.js')).analysePrograms(scenario, code, mode, options);
  const { provenance, file = '.' } = scenario;
  const pointed = provenance
    ? (await import('../analysis/findings/point-at-faults.js')).faultPointer(provenance, file)
    : (result: Result) => result;
  const own: AnalysisOptions = { ...options, onResult: (result, final) => options.onResult?.(pointed(result), final) };
  const analysis = code
    ? await (await import('../custom/own-code.js')).analyseInOwnTurn(scenario, code, mode, own)
    : (await import('../analysis/analyse.js')).analyse(scenario, mode, own);
  return { ...analysis, result: pointed((await analysis.rebuilt?.()) ?? analysis.result) };
}

/** Runs a job on the calling thread. */
export async function runJob({ subject, mode, limits, share }: Job, emit: (event: JobEvent) => void): Promise<Outcome> {
  const { result, reproduction } = await analyseLoaded(await loadSubject(subject), mode, {
    ...limits,
    shard: share && { index: share.index - 1, count: share.count },
    onProgress: (text) => emit({ type: 'progress', text }),
    onResult: (partial, final) => emit({ type: final ? 'verdict' : 'partial', result: partial }),
  });
  return { result, reproduction };
}
