import { isSystem } from '../analysis/plain-definition.js';
import { InputError } from '../scenario/input-error.js';
import { loadModule } from './load-module.js';
import type { Overrides } from './run-paths.js';
import type { Subject } from './run-subject.js';

/** What a module's default export asks to have checked. */
export async function moduleSubject(file: string, overrides: Overrides): Promise<Subject> {
  const { default: given } = await loadModule(file);
  if (!isSystem(given)) throw new InputError('must have a scenario or a system as its default export', { file });
  const option = (['flux', 'set', 'faults', 'base'] as const).find((name) => overrides[name] !== undefined);
  if (option) throw new InputError(`does not apply to a system of plain machines`, { file: `--${option}` });
  return { kind: 'system', name: given.name, flux: null, file };
}
