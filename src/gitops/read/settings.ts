import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { CONTROLLERS } from '../../../model/flux/releases.js';
import type { GroupKind } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { Field } from '../../scenario/field.js';
import { SETTINGS_FILE } from '../../scenario/find-scenarios.js';
import { InputError, type InputLocation } from '../../scenario/input-error.js';
import type { LoadOptions } from '../../scenario/load-options.js';
import { withOverrides } from '../../scenario/override.js';
import { readScenario } from '../../scenario/read-scenario.js';
import { readText } from '../../scenario/read-text.js';
import { readYaml } from '../../scenario/read-yaml.js';
import { repositoryKeys, settingsFile } from '../../scenario/schema/document.js';
import { fluxRelease } from '../../scenario/schema/names.js';
import { parse } from '../../scenario/schema/parse.js';
import { displayPath } from './read-tree.js';
import { joinInside } from './tree.js';

/** The nearest settings file, from the cluster's folder up to the root, as a path from the root. */
export function findSettings(root: string, folder: string): string | undefined {
  const path = posix.join(folder, SETTINGS_FILE);
  if (existsSync(join(root, path))) return path;
  return folder === '.' ? undefined : findSettings(root, posix.dirname(folder));
}

interface Settings extends Scenario {
  /** The fields that the user set. The rest hold a scenario's defaults. */
  readonly written: readonly string[];
}

function settingsRoot(path: string | undefined, options: LoadOptions): Field {
  const file = path && displayPath(path);
  const [document, second] = path ? readYaml(readText(path), file) : [];
  if (second) throw new InputError('a second document starts here; the file holds one', second);
  return withOverrides(new Field(document?.value ?? {}, { file, line: document?.line }), options);
}

/** The release that the settings or `--flux` name. Builds need it before the rest can be read. */
export function namedRelease(path: string | undefined, options: LoadOptions): string | undefined {
  const flux = settingsRoot(path, options).get('flux');
  return flux.present ? parse(fluxRelease, flux) : undefined;
}

export interface MappedSource {
  /** A source as reports name it, or a URL. */
  readonly name: string;
  /** From the root. */
  readonly path: string;
  readonly location: InputLocation;
}

/** The settings that say how to read the repository, and so are needed before the rest can be. */
export interface ReadingSettings {
  readonly sources: readonly MappedSource[];
  readonly opaque: readonly string[];
  readonly kubeVersion: string | undefined;
  /** As written in `cluster.provides`. */
  readonly provides: readonly string[];
}

/** `path` is from the root. */
export function readingSettings(root: string, path: string | undefined, options: LoadOptions): ReadingSettings {
  const all = settingsRoot(path && join(root, path), options);
  const { sources = {}, opaque = [], kubeVersion } = parse(repositoryKeys, all);
  const mapped = Object.entries(sources).map(([name, written]): MappedSource => {
    const field = all.get('sources').get(name);
    // The message leaves the key out, since a URL may hold a password.
    const refuse = (cause: string): never => new Field(undefined, field.mark, 'sources').fail(cause);
    if (!/^[^/]+\/[^/]+\/[^/]+$|^[^/]*[.:]/.test(name)) refuse('each key must be Kind/namespace/name or a URL');
    const inside = joinInside(posix.dirname(path ?? '.'), written.replaceAll('\\', '/'));
    const isOutside = inside === undefined || /^([/\\]|\w:)/.test(written);
    return {
      name,
      path: isOutside ? refuse(`the path "${written}" leaves the repository`) : inside,
      location: field.mark,
    };
  });
  const provides = all.get('cluster').get('provides').items();
  return { sources: mapped, opaque, kubeVersion, provides: provides.map(({ value }) => String(value)) };
}

/** Reads the settings as a scenario without a timeline. `kinds` are those that the repository uses. */
export function readSettings(path: string | undefined, kinds: readonly GroupKind[], options: LoadOptions): Settings {
  const file = path && displayPath(path);
  const root = settingsRoot(path, options);
  // Naming controllers lets the file name objects that no timeline creates.
  const settings = readScenario(root, { file, extensions: { controllers: CONTROLLERS, kinds } }, settingsFile);
  return { ...settings, written: Object.keys(settingsFile.shape).filter((key) => root.get(key).present) };
}
