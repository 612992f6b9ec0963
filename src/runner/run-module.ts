import { resolve } from 'node:path';
import type { Scenario } from '../../model/world/scenario.js';
import { loadModule } from '../custom/load-module.js';
import type { Code } from '../custom/own-code.js';
import { isSystem } from '../custom/plain/definition.js';
import { InputError } from '../scenario/input-error.js';
import { type Overrides, type Subject, scenarioSubject } from './run-subject.js';

/** What a module's default export asks to have checked. */
export async function moduleSubject(file: string, overrides: Overrides): Promise<Subject> {
  const { default: given } = await loadModule(file);
  if (isSystem(given)) {
    const option = (['flux', 'set', 'faults', 'base'] as const).find((name) => overrides[name] !== undefined);
    if (option) throw new InputError('does not apply to a system of plain machines', { file: `--${option}` });
    return { kind: 'system', name: given.name, flux: null, file };
  }
  if (!('timeline' in Object(given))) {
    throw new InputError('must have a scenario or a system as its default export', { file });
  }
  if (overrides.base !== undefined)
    throw new InputError("is for a cluster's folder, not for a module", { file: '--base' });
  const { readOwnScenario } = await import('../custom/read-own-scenario.js');
  const { scenario, code } = await readOwnScenario(given as object, { ...overrides, file });
  return subjectWith({ ...scenario, modules: [resolve(file), ...(scenario.modules ?? [])] }, code);
}

/** A YAML scenario read again, now with the names that its modules define. */
export async function subjectWithModules(draft: Scenario, overrides: Overrides): Promise<Subject> {
  const { loadScenario } = await import('../scenario/load.js');
  const { codeOfModules, namesIn } = await import('../custom/own-code.js');
  const code = await codeOfModules(draft.modules ?? []);
  if (Object.values(code).flat().length === 0) {
    throw new InputError('its modules export no controller, service or property', { file: draft.file });
  }
  return subjectWith(loadScenario(draft.file as string, { ...overrides, extensions: namesIn(code) }), code);
}

async function subjectWith(scenario: Scenario, code: Code): Promise<Subject> {
  const { usesFlux } = await import('../custom/own-code.js');
  const subject = scenarioSubject(scenario);
  return { ...subject, flux: usesFlux(scenario, code) && code.processes.length === 0 ? subject.flux : null };
}
