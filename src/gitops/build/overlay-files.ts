import { posix } from 'node:path';
import { isRemote, setsNothing } from '../../../model/flux/kustomize/overlay-fields.js';
import { NEWEST } from '../../../model/flux/releases.js';
import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../engine/json.js';
import { InputError, type InputLocation } from '../../scenario/input-error.js';
import { markOf } from '../../scenario/marks.js';
import { Unbuildable } from '../read/build-errors.js';
import { configurationIn, decodeManifests, manifestsOf, objectsIn } from '../read/manifests.js';
import { joinInside, type Tree, type TreeFile, textFile } from '../read/tree.js';
import { asReadBy } from './newer-kustomize.js';
import { withoutRemotePatches } from './remote-patches.js';

export const OVERLAY_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
// The fields that name files. Source: kustomize v5.8 api/types/kustomization.go, and its built-in plugins.
// kustomize decodes with Go's JSON package, which ignores case by Unicode's rules.
const RESOURCE_FIELD = /^(resources|bases)$/iu;
const PLUGIN_FIELD = /^(generators|transformers|validators)$/iu;
const PATH_FIELD = /^(components|crds|configurations|path|files|envs?|targetFilePath)$/iu;
const PATH_OR_PATCH_FIELD = /^(patches|patchesStrategicMerge|paths)$/iu;
const NESTING_FIELD = /^(patches|patchesJson6902|replacements|configMapGenerator|secretGenerator|openapi)$/iu;
/** Stands for `..` in the name of a file that was copied into the folder of the overlay that reads it. */
const UP = '_parent-folder_';
/** Some file systems ignore case, and kustomize would then take a manifest such as Kustomization.yaml for an overlay. */
const OVERLAY_LIKE = /^kustomization(\.ya?ml)?$/iu;
/** Ends the name of the copy of such a manifest. */
const AS_MANIFEST = '_as-manifest_';
const EMPTY_FILE = '_remote-file_';

export function overlayFileIn(tree: Tree, folder: string): string | undefined {
  return OVERLAY_NAMES.map((name) => posix.join(folder, name)).find((path) => tree.files.has(path));
}

/** What kustomize said, with the paths of copied files as the repository has them. */
export function withOriginalPaths(text: string): string {
  return text
    .replaceAll(AS_MANIFEST, '')
    .replace(/[^\s'"]+/g, (word) => (word.includes(UP) ? posix.normalize(word.replaceAll(UP, '..')) : word));
}

interface Place {
  /** The folder from which paths start. */
  readonly folder: string;
  readonly at: InputLocation;
  /** If plugins' configurations are being built: the folder of the overlay that runs those plugins. */
  readonly pluginFolder?: string;
}

/**
 * The copy of the repository on which kustomize builds one overlay. Flux lets an overlay read any file of the artifact,
 * but kustomize is started so that it reads only below the overlay's own folder. So `../common/app.yaml` is copied into
 * that folder, and the overlay is rewritten to name the copy.
 */
export class OverlayFiles {
  readonly files = new Map<string, TreeFile>();
  readonly folders = new Set<string>();
  /** The remote bases that were left out, each with where it is named. */
  readonly skipped = new Map<string, string>();
  /** What else was left out, with the reasons: the content of generators' remote files, and patches of remote bases. */
  readonly emptied = new Map<string, string>();
  /** The files that were read, as the repository has them. */
  readonly read = new Set<TreeFile>();
  /** Those that overlays list as resources. */
  readonly resources = new Set<TreeFile>();
  /** No overlay does more than list resources. */
  onlyLists = true;
  readonly #seen = new Set<string>();
  /** The overlays that lack a remote base, of their own or further down. */
  readonly #incomplete = new Set<string>();
  #skips = 0;

  /** `flux` is the release whose kustomize is stood in for. */
  constructor(
    private readonly tree: Tree,
    private readonly flux: string = NEWEST.flux,
  ) {}

  /** Adds an overlay and all that it names. It is always written anew, so that kustomize reads what was read here. */
  addOverlay(path: string, overlay: JsonObject, at: InputLocation, pluginFolder?: string): void {
    const folder = posix.dirname(path);
    this.#seen.add(`${pluginFolder}:${path}`);
    this.onlyLists &&= setsNothing({ ...overlay, resources: undefined });
    const skips = this.#skips;
    const whole = this.#rewrite(overlay, { folder, at, pluginFolder });
    if (this.#skips > skips) this.#incomplete.add(path);
    const rewritten = this.#incomplete.has(path) ? this.#withoutRemotePatches(whole, folder, at.file ?? path) : whole;
    // kustomize refuses an overlay with nothing in it, which the removal of remote bases may have left.
    const filler = jsonEqual(rewritten, overlay) ? {} : { buildMetadata: ['originAnnotations'] };
    this.files.set(path, textFile(at.file ?? path, JSON.stringify({ ...rewritten, ...filler })));
  }

  #withoutRemotePatches(whole: JsonObject, folder: string, origin: string): JsonObject {
    const local = manifestsOf([...this.resources].flatMap(objectsIn));
    const fileAt = (path: string): TreeFile | undefined => this.files.get(posix.join(folder, path));
    const { overlay, gaps } = withoutRemotePatches(whole, origin, local, fileAt);
    for (const gap of gaps) this.emptied.set(gap, gap);
    return overlay;
  }

  #rewrite(holder: JsonObject, place: Place): JsonObject {
    const entries = Object.entries(holder).map(([field, value]) => {
      const list = Array.isArray(value) ? value : [value];
      const items = list.flatMap((item: Json, index): Json[] => {
        const line = (markOf(list, index) ?? markOf(holder, field))?.line ?? place.at.line;
        const here = { ...place, at: { ...place.at, line } };
        if (typeof item === 'string' && item !== '') return this.#rewriteText(field, item, here);
        return [isJsonObject(item) && NESTING_FIELD.test(field) ? this.#rewrite(item, here) : item];
      });
      return [field, Array.isArray(value) ? items : items[0]];
    });
    return Object.fromEntries(entries);
  }

  #rewriteText(field: string, text: string, place: Place): string[] {
    const isInline = text.includes('\n') || text.startsWith('{');
    if (RESOURCE_FIELD.test(field)) {
      if (!isRemote(text) || place.pluginFolder !== undefined) return [this.#follow(text, place, field)];
      this.#skips++;
      this.skipped.set(text, this.skipped.get(text) ?? needsNetwork(text, place.at));
      return [];
    }
    if (PLUGIN_FIELD.test(field)) {
      if (!isInline) return [this.#follow(text, { ...place, pluginFolder: place.folder })];
      // Without a slash, kustomize can't take the text for the path of a folder.
      const configurations = this.#configurations(textFile(place.at.file ?? '', text), place.folder);
      return configurations.map((configuration) => JSON.stringify(configuration).replaceAll('/', '\\u002f'));
    }
    if (!PATH_FIELD.test(field) && (isInline || !PATH_OR_PATCH_FIELD.test(field))) return [text];
    const isGenerated = /^files$/iu.test(field);
    const key = isGenerated ? text.slice(0, text.indexOf('=') + 1) : '';
    // A release that got empty values could fail for no fault of the repository's.
    if (isGenerated && isRemote(text.slice(key.length)) && !/values/i.test(text) && place.pluginFolder === undefined)
      return [this.#emptied(key, text.slice(key.length), place)];
    const pluginFolder = /^components$/iu.test(field) ? place.pluginFolder : undefined;
    return [key + this.#follow(text.slice(key.length), { ...place, pluginFolder }, field)];
  }

  #emptied(key: string, url: string, { folder, at }: Place): string {
    this.emptied.set(url, this.emptied.get(url) ?? needsNetwork(url, at));
    this.files.set(posix.join(folder, EMPTY_FILE), textFile(at.file ?? '', '{}'));
    return `${key || `${posix.basename(url)}=`}${EMPTY_FILE}`;
  }

  /** Adds what a path names, and gives the path under which kustomize finds it. */
  #follow(text: string, { folder, at, pluginFolder }: Place, field = ''): string {
    if (isRemote(text)) throw new Unbuildable(needsNetwork(text, at));
    const path = joinInside(folder, text);
    if (path === undefined || text.startsWith('/') || !joinInside(folder, text.replaceAll('\\', '/'))) {
      throw new InputError(`the path "${text}" leaves the repository`, at);
    }
    this.tree.requireCheckedOut(path);
    if (this.tree.isFolder(path)) {
      this.folders.add(path);
      for (const name of OVERLAY_NAMES) this.#addFile(posix.join(path, name), posix.join(path, name), pluginFolder);
      return text;
    }
    const file = this.tree.files.get(path);
    const isResource = RESOURCE_FIELD.test(field);
    const suffix = isResource && OVERLAY_LIKE.test(posix.basename(path)) ? AS_MANIFEST : '';
    const copy = posix.normalize(text).replace(/(?<=^|\/)\.\.(?=\/)/g, UP) + suffix;
    this.#addFile(path, posix.join(folder, copy), pluginFolder);
    if (file && isResource) this.resources.add(file);
    if (file && /^configurations$/iu.test(field) && !OVERLAY_LIKE.test(posix.basename(path)))
      this.files.set(posix.join(folder, copy), asReadBy(this.flux, file));
    return copy.startsWith(UP) || suffix ? copy : text;
  }

  #addFile(path: string, copy: string, pluginFolder: string | undefined): void {
    const file = this.tree.files.get(path);
    if (!file) this.tree.checkLinks(path);
    if (!file || this.#seen.has(`${pluginFolder}:${copy}`)) return;
    this.#seen.add(`${pluginFolder}:${copy}`);
    this.read.add(file);
    if (OVERLAY_LIKE.test(posix.basename(copy))) {
      this.addOverlay(copy, configurationIn(file), { file: file.origin, line: 1 }, pluginFolder);
    } else if (pluginFolder !== undefined) {
      const documents = this.#configurations(file, pluginFolder).map((one) => `---\n${JSON.stringify(one)}\n`);
      const text = documents.join('');
      this.files.set(copy, text.includes(UP) ? textFile(file.origin, text) : file);
    } else if (!this.files.has(copy)) this.files.set(copy, file);
  }

  /** A plugin's configuration names files too, from the folder of the overlay that runs it. */
  #configurations(file: TreeFile, folder: string): JsonObject[] {
    return decodeManifests(file).map(({ manifest, location }) =>
      this.#rewrite(manifest as JsonObject, { folder, at: location }),
    );
  }
}

function needsNetwork(url: string, { file, line }: InputLocation): string {
  return `${file}:${line} needs ${withoutCredentials(url)} from the network (map it under "sources" in stuckcheck.yaml, or use --fetch)`;
}

export function withoutCredentials(url: string): string {
  const parsed = URL.parse(url.replace(/^git::/i, ''));
  return parsed?.username || parsed?.password ? Object.assign(parsed, { username: '', password: '' }).href : url;
}
