import { MODELS } from '../../../model/world/models.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { schemaKey } from './schema-key.js';

/** Equal for two releases that the models can't tell apart: in all of Flux, or else in these controllers. */
export function behaviourKey(scenario: Scenario, flux: string, controllers?: ReadonlySet<string>): string {
  const processes = MODELS.flatMap((model) => model.processes ?? []).filter(
    ({ name }) => controllers?.has(name) ?? true,
  );
  const crds = controllers ? [] : MODELS.flatMap((model) => model.crds?.(flux) ?? []).map(({ spec }) => spec?.names);
  return (
    JSON.stringify([processes.map((process) => process.settings(flux, scenario) ?? null), crds]) +
    schemaKey(scenario, flux)
  );
}
