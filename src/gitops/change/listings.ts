import { posix } from 'node:path';
import { textAt } from '../../../model/flux/kinds/references.js';
import { selectionRoot } from '../../../model/flux/source/copy.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { OVERLAY_NAMES, overlayFileIn } from '../build/overlay-files.js';
import { documentsOrNone, isYamlFile } from '../read/manifests.js';
import { joinInside, type Tree } from '../read/tree.js';

/** Files through which other tools than Flux apply manifests. */
const TOOLING =
  /\.(sh|just|tf|ps1|py|mk)$|(^|\/)(Makefile|\.?justfile|Tiltfile|Taskfile[^/]*|helmfile[^/]*)$|^\.(github|gitlab|taskfiles)/i;
/** Only a file with such a text is worth parsing: one of Flux's objects, of Argo CD's, or a kustomize plugin. */
const MAY_LIST = /\.fluxcd\.|fluxcd\.controlplane\.|argoproj\.io|apiVersion: *builtin/;
const COMMENTED_ENTRY = /^\s*#+\s*-\s*([\w./-]+)/gm;
/** As postBuild, a pathPattern and a ResourceSet write one. */
const VARIABLE = /\$?\{[^}]*\}+|<<.*?>>/;

export const isOverlay = (path: string): boolean => OVERLAY_NAMES.includes(posix.basename(path));

/** An overlay is listed by the name of its folder. */
export const listedAs = (path: string): string => (isOverlay(path) ? posix.dirname(path) : path);

/** Nearest first. */
export function foldersAbove(path: string): string[] {
  return path === '.' ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];
}

/** What the files of a whole repository name, whichever cluster they are for. Nothing is built for it. */
export class Listings {
  /** What overlays list, even in a comment. */
  readonly #listed = new Set<string | undefined>();
  /** The folders that some object names as its path. */
  readonly #applied: RegExp[] = [];
  /** The paths that scripts name. */
  readonly #scripted: string[] = [];

  /** `cluster` is the folder of the cluster in hand. */
  constructor(
    private readonly tree: Tree,
    private readonly cluster: string,
  ) {
    for (const [path, file] of tree.files) {
      if (TOOLING.test(path)) this.#scripted.push(...pathsInScript(file.read().toString()));
      const text = isYamlFile(path) || isOverlay(path) ? file.read().toString() : '';
      if (!isOverlay(path) && !MAY_LIST.test(text)) continue;
      const values = documentsOrNone(file).map(({ value }) => value);
      const commented = [...text.matchAll(COMMENTED_ENTRY)].map(([, name = '']) => name);
      const named = isOverlay(path) || text.includes('builtin') ? [...textsIn(values), ...commented] : [];
      // A generator's file may have a key before it.
      for (const name of named) this.#listed.add(joinInside(posix.dirname(path), name.slice(name.indexOf('=') + 1)));
      // An object can't apply the folder that it lies in until the overlay above has applied the object.
      const isBootstrap = /(^|\/)flux-system\//.test(path);
      const own = isBootstrap ? [] : foldersAbove(path).filter((one) => overlayFileIn(tree, posix.dirname(one)));
      const others = pathsIn(values).filter((written) => !own.includes(joinInside('.', written) ?? ''));
      this.#applied.push(...others.flatMap(folderPattern));
    }
  }

  /** Whether something lists the file, or the folder of which it is the overlay. */
  has(path: string): boolean {
    const subject = listedAs(path);
    if (this.#listed.has(subject) || this.#listed.has(path) || this.#isApplied(subject)) return true;
    // Flux takes all that is below a folder without an overlay, down to the next overlay.
    for (const folder of foldersAbove(subject)) {
      if (overlayFileIn(this.tree, folder)) break;
      if (this.#isApplied(folder)) return true;
    }
    const folder = posix.dirname(subject);
    return this.#isScripted(subject) || (!overlayFileIn(this.tree, folder) && this.#isScripted(folder));
  }

  /** Another cluster's bootstrap need not be in the repository. */
  #isApplied(folder: string): boolean {
    const isBeside = this.cluster.includes('/') && posix.dirname(folder) === posix.dirname(this.cluster);
    const isCluster = (isBeside || /(^|\/)clusters\/[^/]+$/.test(folder)) && this.tree.isFolder(folder);
    return isCluster || this.#applied.some((pattern) => pattern.test(folder));
  }

  /** A script may start the path from a variable. */
  #isScripted(path: string): boolean {
    return this.#scripted.some((named) => named === path || named.endsWith(`/${path}`));
  }
}

/** Only a line that applies something counts, since linters and filters name whole trees. */
function pathsInScript(text: string): string[] {
  const lines = text.replaceAll('\\\n', ' ').split('\n');
  const applying = lines.filter((line) => /\b(apply|create|file|templatefile)\b/.test(line));
  return applying.flatMap((line) => line.match(/[\w./-]+/g) ?? []).map((path) => path.replace(/\/$/, ''));
}

function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The values of the fields in which objects name a folder from the root, also within patches and templates. */
function pathsIn(value: Json | undefined, field = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, field));
  // An image automation edits the files at its `update.path`, and applies none.
  if (field === 'update') return [];
  if (isJsonObject(value)) {
    const patched = textAt(value, 'path') === '/spec/path' ? pathsIn(value.value, 'path') : [];
    return [...patched, ...Object.entries(value).flatMap(([key, item]) => pathsIn(item, key))];
  }
  if (typeof value !== 'string') return [];
  if (value.includes('\n'))
    return [...value.matchAll(/(?:path|value): *["']?([^\n"']+)/g)].map(([, path = '']) => path);
  if (field === 'from' && value.startsWith('@')) return [`${selectionRoot({ from: value, to: '' })}/**`];
  if (field === 'pathPattern') return [`${value.replace(/^@[^/]*\//, '')}/**`];
  return field === 'path' || field === 'components' ? [value] : [];
}

function folderPattern(written: string): RegExp[] {
  const path = posix.normalize(written).replace(/^(\.\.\/|\/)+|\/$/g, '');
  const parts = path.replace(/\/\*\*$/, '').split(VARIABLE);
  // Other repositories are mostly applied from their top, and a bare variable could be anything.
  if (!/\w/.test(parts.join(''))) return [];
  const escaped = parts.map((part) => part.replace(/[^\w/-]/g, '\\$&')).join('[^/]*');
  // A component is named from the folder of its Kustomization.
  const start = written.startsWith('../') ? '(^|/)' : '^';
  return [new RegExp(`${start}${escaped}${path.endsWith('/**') ? '(/|$)' : '$'}`)];
}
