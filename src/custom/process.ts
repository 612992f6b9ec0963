import { resolve } from 'node:path';
import { branded, hasBrand } from '../../model/custom/brand.js';
import { checkOptions } from '../../model/custom/options.js';
import { type ProcessSpec, processProblem } from '../../model/world/programs.js';
import { ModelMistake } from '../engine/errors.js';

export type Process = ProcessSpec;

/** A real program, which `replay` and `fuzz` start with KUBECONFIG set to the model's API server. */
export function defineProcess(process: Process): Process {
  checkOptions('defineProcess', process ?? null, { name: 'any', command: 'any', env: 'a map of texts', cwd: 'a text' });
  const problem = processProblem(process);
  if (problem) throw new ModelMistake(`defineProcess: ${problem.join(' ')}`);
  return branded('process', process);
}

/** A process that a module defines starts from that module's folder. Other values stay as they are. */
export function startingFrom(folder: string, value: unknown): unknown {
  if (!hasBrand(value, 'process')) return value;
  const process = value as Process;
  return branded('process', { ...process, cwd: resolve(folder, process.cwd ?? '.') });
}
