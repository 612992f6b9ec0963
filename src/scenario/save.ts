import { Document, visit } from 'yaml';
import type * as z from 'zod';
import { goNumber } from '../../model/kubernetes/go-yaml.js';
import { parseKey } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { Kinds } from './kinds.js';
import { allManifests } from './scenario-manifests.js';
import { API_VERSION, compiled, scenarioFile } from './schema/document.js';
import { within } from './schema/scope.js';

/** What describes one run, and is not saved. */
type Unsaved = 'file' | 'locations' | 'provenance' | 'without' | 'changedBy' | 'repository';
type Saved = keyof typeof scenarioFile.shape | keyof typeof compiled.in.shape;
/** Saving does not compile while a field of `Scenario` is in neither list. */
type Savable = Scenario & Record<Exclude<keyof Scenario, Saved | Unsaved>, never>;

const pick = <T extends object>(from: T, { shape }: z.ZodObject): T =>
  Object.fromEntries(Object.entries(from).filter(([key, value]) => key in shape && value !== undefined)) as T;

/** YAML that loads back to the same scenario. It masks nothing. Modules are named from `folder`, if given. */
export function saveScenario(scenario: Savable, folder?: string): string {
  const { objects, kinds: named } = scenario.cluster.provides;
  const provided = [...named, ...objects.map((key) => parseKey(key).groupKind)];
  const kinds = new Kinds(allManifests(scenario), provided);
  const keys = {
    ...scenario,
    apiVersion: API_VERSION,
    kind: 'Scenario',
    compiled: pick(scenario, compiled.in),
  } as const;
  const document = within({ folder, kinds }, () => scenarioFile.encode(pick(keys, scenarioFile)));
  // Quotes whatever an older YAML reader would take for a boolean, a number or a merge key.
  const yaml = new Document(document, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(yaml, {
    Scalar: (_, node) => {
      if (typeof node.value === 'string' && goNumber(node.value) !== undefined) node.type = 'QUOTE_DOUBLE';
    },
  });
  return yaml.toString({ lineWidth: 0 });
}
