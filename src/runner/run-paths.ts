import { type Stats, statSync } from 'node:fs';
import { findScenarios } from '../scenario/find-scenarios.js';
import { fileError, InputError } from '../scenario/input-error.js';
import type { Pool } from './pool.js';
import { readGuarded } from './run-guarded.js';
import { type Input, isModule, type Overrides, type Subject } from './run-subject.js';

/** What a PATH holds. With a pool, its workers do the reading. @throws InputError */
export async function readPath(path: string, overrides: Overrides, pool?: Pool): Promise<readonly Subject[]> {
  const inputs = await inputsAt(path);
  if (overrides.base !== undefined && inputs[0]?.kind === 'scenario') {
    throw new InputError("is for a cluster's folder, not for a scenario", { file: '--base' });
  }
  const subjects: Subject[] = [];
  for (const input of inputs) subjects.push(await readGuarded(input, overrides, pool));
  return subjects;
}

async function inputsAt(path: string): Promise<Input[]> {
  if (!statOf(path).isDirectory()) return [{ kind: isModule(path) ? 'module' : 'scenario', path }];
  const scenarios = findScenarios(path);
  const { isClusterFolder } = await import('../gitops/read/cluster-folder.js');
  const inputs = scenarios.map((file): Input => ({ kind: 'scenario', path: file }));
  if (isClusterFolder(path, scenarios)) return [{ kind: 'cluster', path }, ...inputs];
  if (inputs.length > 0) return inputs;
  throw new InputError('holds no scenario, and no Flux object to start a cluster from', { file: path });
}

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw fileError(error, path);
  }
}
