import { type Input, type Overrides, type Subject, scenarioSubject } from './run-subject.js';

/** Reads on the calling thread. @throws InputError */
export async function readInput(input: Input, overrides: Overrides): Promise<Subject> {
  const started = performance.now();
  const subject = { ...(await subjectIn(input, overrides)), readingTime: performance.now() - started };
  const { faults } = overrides;
  if (faults === undefined || subject.kind !== 'scenario') return subject;
  return { ...subject, scenario: { ...subject.scenario, faults: { any: faults } } };
}

/** What only one kind of input needs is imported when it is met, to keep start-up short. */
async function subjectIn({ kind, path }: Input, overrides: Overrides): Promise<Subject> {
  if (kind === 'module') return (await import('./run-module.js')).moduleSubject(path, overrides);
  const scenario =
    kind === 'cluster'
      ? await (await import('../gitops/compile.js')).compileCluster(path, overrides)
      : (await import('../scenario/load.js')).loadScenario(path, overrides);
  if (scenario.modules?.length) return (await import('./run-module.js')).subjectWithModules(scenario, overrides);
  return scenarioSubject(scenario);
}
