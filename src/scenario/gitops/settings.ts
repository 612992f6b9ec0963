import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { CONTROLLERS } from '../../../model/flux/releases.js';
import type { GroupKind } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { Field } from '../field.js';
import { SETTINGS_FILE } from '../find-scenarios.js';
import { InputError } from '../input-error.js';
import type { LoadOptions } from '../load.js';
import { markOf, putEntry } from '../marks.js';
import { override } from '../override.js';
import { readRelease } from '../read-release.js';
import { readScenario } from '../read-scenario.js';
import { readText } from '../read-text.js';
import { readYaml } from '../read-yaml.js';
import { displayPath } from './read-tree.js';

const KEYS = [
  ...['apiVersion', 'kind', 'name', 'description', 'flux', 'cluster', 'controllers', 'assume', 'remotes'],
  ...['faults', 'disturb', 'properties', 'known'],
];

/** The nearest settings file, from the cluster's folder up to the root, as a path from the root. */
export function findSettings(root: string, folder: string): string | undefined {
  const path = posix.join(folder, SETTINGS_FILE);
  if (existsSync(join(root, path))) return path;
  return folder === '.' ? undefined : findSettings(root, posix.dirname(folder));
}

export interface Settings extends Scenario {
  /** The fields that the user set. The rest hold a scenario's defaults. */
  readonly written: readonly string[];
}

/** Reads the settings as a scenario without a timeline. `kinds` are those that the repository uses. */
export function readSettings(path: string | undefined, kinds: readonly GroupKind[], options: LoadOptions): Settings {
  const file = path && displayPath(path);
  const [document, second] = path ? readYaml(readText(path), file) : [];
  if (second) throw new InputError('a second document starts here; the file holds one', second);
  const flux = options.flux === undefined ? [] : [`flux=${readRelease(new Field(options.flux, { file: '--flux' }))}`];
  const written = new Field(document?.value ?? {}, { file, line: document?.line });
  const root = [...(options.set ?? []), ...flux].reduce(override, written);
  root.shape(...KEYS);
  const scenario = { timeline: [] };
  const entries = root.entries().filter(([key]) => key !== 'kind');
  for (const [key, { value }] of entries) putEntry(scenario, key, value, markOf(root.value as object, key));
  // Naming controllers lets the file name objects that its own timeline does not create.
  const extensions = { controllers: CONTROLLERS, kinds };
  const read = readScenario(new Field(scenario, root.mark), file, extensions);
  return { ...read, written: entries.filter(([, { present }]) => present).map(([key]) => key) };
}
