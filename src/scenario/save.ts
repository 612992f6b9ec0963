import { stringify } from 'yaml';
import { parseKey } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { Kinds } from './kinds.js';
import { appliedManifests, remoteManifests } from './scenario-manifests.js';
import { API_VERSION, scenarioFile } from './schema/document.js';
import { within } from './schema/scope.js';
import { compact } from './schema/shapes.js';

/** YAML that loads back to the same scenario. It masks nothing. Modules are named from `folder`, if given. */
export function saveScenario(scenario: Scenario, folder?: string): string {
  const { file, locations, without, chartCrds, moved, assumptions, unchecked, ...keys } = scenario;
  const { objects, kinds: named } = scenario.cluster.provides;
  const provided = [...named, ...objects.map((key) => parseKey(key).groupKind)];
  const kinds = new Kinds([...appliedManifests(scenario), ...remoteManifests(scenario)], provided);
  const compiled = compact({ chartCrds, moved, assumptions, unchecked });
  const document = within({ folder, kinds }, () =>
    scenarioFile.encode({ apiVersion: API_VERSION, kind: 'Scenario', ...keys, compiled }),
  );
  // Quotes whatever an older YAML reader would take for a boolean, a number or a merge key.
  return stringify(document, { aliasDuplicateObjects: false, lineWidth: 0, compat: 'yaml-1.1' });
}
