import type { Input, Overrides } from './run-subject.js';
import { type Subject, scenarioSubject, withFaults } from './run-subject.js';

/** Reads on the calling thread. @throws InputError */
export async function readInput(input: Input, overrides: Overrides): Promise<Subject> {
  const started = performance.now();
  return { ...(await subjectIn(input, overrides)), readingTime: performance.now() - started };
}

/** What only one kind of input needs is imported when it is met, to keep start-up short. */
async function subjectIn({ kind, path }: Input, overrides: Overrides): Promise<Subject> {
  if (kind === 'module') return (await import('./run-module.js')).moduleSubject(path, overrides);
  const scenario =
    kind === 'cluster'
      ? await (await import('../gitops/compile.js')).compileCluster(path, overrides)
      : (await import('../scenario/load.js')).loadScenario(path, overrides);
  if (scenario.modules?.length) return (await import('./run-module.js')).subjectWithModules(scenario, overrides);
  return scenarioSubject(withFaults(scenario, overrides.faults));
}
