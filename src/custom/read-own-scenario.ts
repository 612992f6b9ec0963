import { hasBrand } from '../../model/custom/brand.js';
import type { Scenario } from '../../model/world/scenario.js';
import { InputError } from '../scenario/input-error.js';
import { parseScenario } from '../scenario/load.js';
import type { ParseOptions } from '../scenario/load-options.js';
import { type Code, codeAmong, namesIn, valuesIn, valuesOfModules } from './own-code.js';

const BRANDS = { controllers: 'controller', properties: 'property', services: 'service' } as const;

/** What is left of a list once users' definitions are taken out: the settings of what is built in. */
function settingsIn(given: object, field: keyof typeof BRANDS, file: string | undefined): unknown {
  const value: unknown = Reflect.get(given, field);
  const isDefinition = (item: unknown): boolean =>
    [...Object.values(BRANDS), 'process' as const].some((brand) => hasBrand(item, brand));
  if (value === undefined || (!Array.isArray(value) && field !== 'services' && !isDefinition(value))) return value;
  if (!Array.isArray(value)) throw new InputError(`${field} must be a list`, { file });
  const others = value.filter(
    (item) => !hasBrand(item, BRANDS[field]) && !(field === 'controllers' && hasBrand(item, 'process')),
  );
  const stray = others.findIndex(
    (item) => field === 'services' || typeof item !== 'object' || !item || Array.isArray(item) || isDefinition(item),
  );
  if (stray >= 0) throw new InputError(`${field}[${value.indexOf(others[stray])}] is not a ${BRANDS[field]}`, { file });
  return Object.assign({}, ...others);
}

/** Reads a scenario that may hold definitions, and may name modules that hold more. */
export async function readOwnScenario(
  given: object,
  options: ParseOptions,
): Promise<{ scenario: Scenario; code: Code }> {
  const { services: _, ...rest } = given as Record<string, unknown>;
  const [controllers, properties] = (['controllers', 'properties', 'services'] as const).map((field) =>
    settingsIn(given, field, options.file),
  );
  const document = { ...rest, controllers, properties };
  const { modules = [] } = rest.modules ? parseScenario(document, options) : {};
  const code = codeAmong([...valuesIn(given), ...(await valuesOfModules(modules))]);
  return { scenario: parseScenario(document, { ...options, extensions: namesIn(code) }), code };
}
