import { findRelease, RELEASES } from '../../model/flux/releases.js';
import type { Scenario } from '../../model/world/scenario.js';
import { isJsonObject } from '../engine/json.js';
import { Field } from './field.js';
import { InputError } from './input-error.js';
import type { LoadOptions, ParseOptions } from './load-options.js';
import { onRelease } from './on-release.js';
import { withOverrides } from './override.js';
import { readScenario } from './read-scenario.js';
import { readText } from './read-text.js';
import { readYaml } from './read-yaml.js';
import { API_VERSION } from './schema/document.js';

const MAX_SCENARIO_BYTES = 16 * 1024 * 1024;

/** @throws InputError */
export function loadScenario(file: string, options: LoadOptions = {}): Scenario {
  const root = onlyDocument(readText(file, MAX_SCENARIO_BYTES), file);
  if (!root.get('apiVersion').present || !root.get('kind').present) {
    root.fail(`is not a scenario: it must start with "apiVersion: ${API_VERSION}" and "kind: Scenario"`);
  }
  return read(root, { ...options, file });
}

/**
 * Reads YAML text or a plain `ScenarioInput`, in which `apiVersion`, `kind` and `name` are optional.
 * @throws InputError
 */
export function parseScenario(document: unknown, options: ParseOptions = {}): Scenario {
  const { file } = options;
  return read(typeof document === 'string' ? onlyDocument(document, file) : new Field(document, { file }), options);
}

function onlyDocument(text: string, file: string | undefined): Field {
  const [first, second] = readYaml(text, file);
  if (!first) throw new InputError('the scenario is empty', { file, line: 1 });
  const root = new Field(first.value, { file, line: first.line });
  if (second && root.get('kind').value === 'Scenario') {
    throw new InputError('a second document starts here; a file holds one scenario', second);
  }
  if (second) root.fail('is not a scenario: it holds several documents');
  return root;
}

function read(root: Field, options: ParseOptions): Scenario {
  if (!isJsonObject(root.value)) root.fail('is not a scenario: it must be a mapping with a timeline');
  const { set = [], flux } = options;
  const overridden = readScenario(withOverrides(root, options), options);
  const written = root.get('flux');
  const own = (written.present ? findRelease(String(written.value)) : RELEASES.at(-1))?.flux ?? overridden.flux;
  const scenario = onRelease({ ...overridden, flux: own }, overridden.flux);
  if (set.length > 0) return { ...scenario, changedBy: '--set' };
  return flux === undefined || scenario.flux === own ? scenario : { ...scenario, changedBy: '--flux' };
}
