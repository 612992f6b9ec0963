import { type Stats, statSync } from 'node:fs';
import type { Scenario } from '../../model/world/scenario.js';
import { findScenarios } from '../scenario/find-scenarios.js';
import { fileError, InputError } from '../scenario/input-error.js';
import type { Pool } from './pool.js';
import { isModule, type Subject, scenarioSubject, withFaults } from './run-subject.js';

export interface Overrides {
  readonly flux?: string | undefined;
  readonly set?: readonly string[] | undefined;
  /** This many faults of any kind, in place of the scenario's budgets. */
  readonly faults?: number | undefined;
  /** The Git commit that a cluster's folder starts from. */
  readonly base?: string | undefined;
}

/** What a PATH holds, or undefined if it is not this reader's kind of PATH. */
type PathReader = (path: string, stats: Stats, overrides: Overrides) => Promise<readonly Subject[] | undefined>;

/** Tried in order. What only one kind of PATH needs is imported when it is met, to keep start-up short. */
const READERS: readonly PathReader[] = [
  async (path, stats, overrides) => (stats.isDirectory() ? undefined : scenarioFiles([path], overrides)),
  async (path, _, overrides) => scenarioFiles(findScenarios(path), overrides),
  async (path, _, overrides) => {
    const { compileCluster, isClusterFolder } = await import('../scenario/gitops/compile.js');
    return isClusterFolder(path) ? [subjectOf(await compileCluster(path, overrides), overrides)] : undefined;
  },
];

/** @throws InputError */
export async function readPath(path: string, overrides: Overrides, pool?: Pool): Promise<readonly Subject[]> {
  const stats = statOf(path);
  if (isModule(path) && !stats.isDirectory()) {
    const read = pool?.readModule ?? (await import('./run-module.js')).moduleSubject;
    return [await read(path, overrides)];
  }
  for (const read of READERS) {
    const subjects = await read(path, stats, overrides);
    if (subjects) return subjects;
  }
  throw new InputError('holds no scenario, and no Flux Kustomization to start a cluster from', { file: path });
}

async function scenarioFiles(
  files: readonly string[],
  { base, ...overrides }: Overrides,
): Promise<Subject[] | undefined> {
  if (files.length === 0) return undefined;
  if (base !== undefined) throw new InputError("is for a cluster's folder, not for a scenario", { file: '--base' });
  const { loadScenario } = await import('../scenario/load.js');
  const subjects: Subject[] = [];
  for (const file of files) {
    const scenario = loadScenario(file, overrides);
    const modules = scenario.modules?.length ? await import('./run-module.js') : undefined;
    subjects.push(modules ? await modules.subjectWithModules(scenario, overrides) : subjectOf(scenario, overrides));
  }
  return subjects;
}

function subjectOf(scenario: Scenario, { faults }: Overrides): Subject {
  return scenarioSubject(withFaults(scenario, faults));
}

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw fileError(error, path);
  }
}
