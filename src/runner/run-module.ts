import { resolve } from 'node:path';
import type { Scenario } from '../../model/world/scenario.js';
import { loadModule } from '../custom/load-module.js';
import { isSystem } from '../custom/plain/definition.js';
import { InputError } from '../scenario/input-error.js';
import type { Overrides } from './run-subject.js';
import { type Subject, scenarioSubject, withFaults } from './run-subject.js';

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
  const [{ readOwnScenario }, { usesFlux }] = await Promise.all([
    import('../custom/read-own-scenario.js'),
    import('../custom/own-code.js'),
  ]);
  const { scenario, code } = await readOwnScenario(given as object, { ...overrides, file });
  const modules = [resolve(file), ...(scenario.modules ?? [])];
  const subject = scenarioSubject(withFaults({ ...scenario, modules }, overrides.faults));
  return usesFlux(scenario, code) ? subject : { ...subject, flux: null };
}

/** A YAML scenario read again, now with the names that its modules define. */
export async function subjectWithModules(draft: Scenario, overrides: Overrides): Promise<Subject> {
  const [{ loadScenario }, { codeOfModules, namesIn, usesFlux }] = await Promise.all([
    import('../scenario/load.js'),
    import('../custom/own-code.js'),
  ]);
  const code = await codeOfModules(draft.modules ?? []);
  if (Object.values(code).flat().length === 0) {
    throw new InputError('its modules export no controller, service or property', { file: draft.file });
  }
  const scenario = loadScenario(draft.file as string, { ...overrides, extensions: namesIn(code) });
  const subject = scenarioSubject(withFaults(scenario, overrides.faults));
  return usesFlux(scenario, code) ? subject : { ...subject, flux: null };
}
