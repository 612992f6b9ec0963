import { posix } from 'node:path';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { InputError, type InputLocation } from '../input-error.js';
import { markOf } from '../marks.js';
import { Unbuildable } from './build-errors.js';
import { listAt, textAt } from './fields.js';
import { documentsOrNone, manifestsIn } from './manifests.js';
import { joinInside, type Tree, type TreeFile, textFile } from './tree.js';

const OVERLAY_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const REMOTE = /^(git::|[a-z][a-z0-9+.-]*:\/\/|[\w.-]+@|github\.com[:/])/i;
const RESOURCE_FIELDS = ['resources', 'bases'];
const PLUGIN_FIELDS = ['generators', 'transformers', 'validators'];
/** Source: kustomize v5.8 api/types/kustomization.go, and the configurations of its built-in plugins. */
const PATH_FIELDS = [
  ...['resources', 'bases', 'components', 'crds', 'configurations', 'patchesStrategicMerge', 'patches'],
  ...['path', 'paths', 'files', 'envs', 'env', 'targetFilePath'],
];
const NESTING_FIELDS = [
  'patches',
  'patchesJson6902',
  'replacements',
  'configMapGenerator',
  'secretGenerator',
  'openapi',
];

export function overlayFileIn(tree: Tree, folder: string): string | undefined {
  return OVERLAY_NAMES.map((name) => posix.join(folder, name)).find((path) => tree.files.has(path));
}

interface Reference {
  readonly text: string;
  readonly at: InputLocation;
  readonly isPlugin: boolean;
  /** It is in a list that `withoutRemotes` filters. */
  readonly isResource: boolean;
}

/**
 * The files that kustomize will read for an overlay. It is given these alone, and only after every reference has been
 * seen to stay in the repository and off the network, since it has no switch for either.
 */
export class OverlayFiles {
  readonly files = new Map<string, TreeFile>();
  readonly folders = new Set<string>();
  /** The remote bases that were left out, each with where it is named. */
  readonly skipped = new Map<string, string>();
  readonly #seen = new Set<string>();

  constructor(private readonly tree: Tree) {}

  /** `inPlugin`: the overlay builds the configuration of plugins, which may name files in turn. */
  addOverlay(overlay: JsonObject, folder: string, at: InputLocation, inPlugin?: string): void {
    this.folders.add(folder);
    for (const reference of referencesOf(overlay, at)) this.#follow(reference, folder, inPlugin);
  }

  #follow({ text, at, isPlugin, isResource }: Reference, folder: string, inPlugin: string | undefined): void {
    const pluginFolder = isPlugin ? folder : inPlugin;
    if (!REMOTE.test(text) && (text.includes('\n') || text.startsWith('{'))) {
      if (isPlugin) this.#addConfigurations({ origin: at.file ?? '', read: () => Buffer.from(text) }, folder, at);
      return;
    }
    if (REMOTE.test(text)) {
      const reason = `${at.file}:${at.line} needs ${withoutCredentials(text)} from the network`;
      if (!isResource || inPlugin !== undefined) throw new Unbuildable(reason);
      if (!this.skipped.has(text)) this.skipped.set(text, reason);
      return;
    }
    const path = text.startsWith('/') ? undefined : joinInside(folder, text);
    if (path === undefined) throw new InputError(`the path "${text}" leaves the repository`, at);
    if (this.#seen.has(`${pluginFolder}:${path}`)) return;
    this.#seen.add(`${pluginFolder}:${path}`);
    if (this.tree.isFolder(path)) this.#addFolder(path, pluginFolder);
    else this.#addFile(path, pluginFolder);
  }

  #addFile(path: string, pluginFolder: string | undefined): void {
    const file = this.tree.files.get(path);
    if (file) this.files.set(path, this.files.get(path) ?? file);
    else this.tree.checkLinks(path);
    if (file && pluginFolder !== undefined) this.#addConfigurations(file, pluginFolder, { file: file.origin, line: 1 });
  }

  #addFolder(folder: string, pluginFolder: string | undefined): void {
    this.folders.add(folder);
    for (const path of OVERLAY_NAMES.map((name) => posix.join(folder, name))) {
      this.#addFile(path, undefined);
      const file = this.tree.files.get(path);
      if (!file) continue;
      const overlay = readOverlay(file);
      this.addOverlay(overlay, folder, { file: file.origin, line: 1 }, pluginFolder);
      // An overlay with nothing left in it needs some field, or kustomize refuses it.
      const offline = withoutRemotes(overlay);
      if (offline !== overlay)
        this.files.set(
          path,
          textFile(file.origin, JSON.stringify({ ...offline, buildMetadata: ['originAnnotations'] })),
        );
    }
  }

  #addConfigurations(file: TreeFile, folder: string, at: InputLocation): void {
    for (const { manifest } of manifestsIn(file)) {
      for (const reference of referencesOf(manifest as Json, at, false)) this.#follow(reference, folder, undefined);
    }
  }
}

/** What can't be read here must not reach kustomize, which might read it otherwise and follow it anywhere. */
export function readOverlay(file: TreeFile): JsonObject {
  const [document] = documentsOrNone(file);
  if (!document) manifestsIn(file);
  return isJsonObject(document?.value) ? document.value : {};
}

/** What is left to build offline. */
export function withoutRemotes(overlay: JsonObject): JsonObject {
  const lists = RESOURCE_FIELDS.filter((field) => listAt(overlay, field).some(isRemote));
  if (lists.length === 0) return overlay;
  return {
    ...overlay,
    ...Object.fromEntries(lists.map((field) => [field, listAt(overlay, field).filter((item) => !isRemote(item))])),
  };
}

function isRemote(item: Json): boolean {
  return typeof item === 'string' && REMOTE.test(item);
}

function referencesOf(holder: Json, at: InputLocation, isTop = true): Reference[] {
  if (!isJsonObject(holder)) return [];
  // kustomize decodes with Go's JSON package, to which case does not matter.
  return Object.keys(holder).flatMap((key) => {
    const among = (fields: readonly string[]): boolean =>
      fields.some((field) => field.toLowerCase() === key.toLowerCase());
    const list = listAt(holder, key);
    const items = list.length ? list : [valueAt(holder, key) ?? null];
    return items.flatMap((item, index): Reference[] => {
      const place = { ...at, line: (markOf(list, index) ?? markOf(holder, key))?.line ?? at.line };
      if (isJsonObject(item)) return among(NESTING_FIELDS) ? referencesOf(item, place, false) : [];
      const text = textAt(item);
      if (!text || !(among(PATH_FIELDS) || among(PLUGIN_FIELDS))) return [];
      return [
        {
          text: among(['files']) ? text.replace(/^[^=]*=/, '') : text,
          at: place,
          isPlugin: among(PLUGIN_FIELDS),
          isResource: isTop && list.length > 0 && RESOURCE_FIELDS.includes(key),
        },
      ];
    });
  });
}

export function withoutCredentials(url: string): string {
  return url.replace(/\/\/[^/@]*@/, '//');
}
