import { posix } from 'node:path';
import { textAt } from '../../../model/flux/kinds/references.js';
import { selectionRoot } from '../../../model/flux/source/copy.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import type { EvidentFault } from '../../../model/world/repository.js';
import { isJsonObject, type Json } from '../../engine/json.js';
import { KUSTOMIZE_CONFIG } from '../../scenario/kinds.js';
import type { Survey } from '../assume/survey.js';
import { OVERLAY_NAMES, overlayFileIn } from '../build/overlay-files.js';
import { mapStrings } from '../read/fields.js';
import { documentsOrNone, isYamlFile, objectsIn } from '../read/manifests.js';
import { artifactTreeOf } from '../read/source-ignore.js';
import { isInside, joinInside, type Tree } from '../read/tree.js';
import type { ChangedFiles } from './changed-files.js';

/** What lies in such a folder is not meant for Flux, unless an overlay that the cluster reads is above it. */
const SET_APART =
  /(^|\/)(\.[^/]+|_?(archived?|attic|bootstrap|deprecated|disabled|docs?|e2e|examples?|hack|manual|samples?|scripts?|templates?|tests?|testdata|unused))\//i;
/** Files that other tools than Flux take manifests from. */
const TOOLING =
  /\.(sh|just|tf|ps1|py|mk)$|(^|\/)(Makefile|\.?justfile|Tiltfile|Taskfile[^/]*|helmfile[^/]*)$|^\.(github|gitlab|taskfiles)/i;
/** Tools keep their settings in the shape of an object too. */
const SETTINGS_GROUP =
  /^(stuckcheck|skaffold|kind\.x-k8s\.io|k3d\.io|eksctl\.io|backstage\.io|(cli\.|chainsaw\.)kyverno\.io|kuttl\.dev|kubeadm\.k8s\.io)\//;

const isOverlay = (path: string): boolean => OVERLAY_NAMES.includes(posix.basename(path));
const foldersAbove = (path: string): string[] =>
  path === '.' ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];
const isForCluster = ({ apiVersion }: KubeObject): boolean =>
  !apiVersion.startsWith(KUSTOMIZE_CONFIG) && !SETTINGS_GROUP.test(apiVersion);

/** What the files of a whole repository name, whichever cluster they are for. */
class Listings {
  /** What overlays list, even in a comment. An overlay stands for its folder. */
  readonly #listed = new Set<string>();
  /** The folders that some object names as its path. A variable stands for any text. */
  readonly #applied: RegExp[] = [];
  readonly #tooling: string;

  constructor(
    private readonly tree: Tree,
    private readonly cluster: string,
  ) {
    const tooling: string[] = [];
    for (const [path, file] of tree.files) {
      const text = isYamlFile(path) || isOverlay(path) || TOOLING.test(path) ? file.read().toString() : '';
      if (TOOLING.test(path)) tooling.push(text);
      if (!isOverlay(path) && !/\.fluxcd\.|kind: *(Application|\w+(Transformer|Generator))/.test(text)) continue;
      const values = documentsOrNone(file).map(({ value }) => value);
      const named = [...text.matchAll(/^\s*#+\s*-\s*([\w./-]+)/gm)].map(([, name = '']) => name);
      mapStrings(values, (name) => (named.push(name.slice(name.indexOf('=') + 1)) ? name : name));
      for (const name of isOverlay(path) || text.includes('builtin') ? named : [])
        this.#listed.add(joinInside(posix.dirname(path), name) ?? '');
      this.#applied.push(...pathsIn(values).flatMap(folderPattern));
    }
    this.#tooling = tooling.join('\n');
  }

  /** Whether something lists the file, or the folder of which it is the overlay. */
  has(path: string): boolean {
    const subject = isOverlay(path) ? posix.dirname(path) : path;
    if (this.#listed.has(subject) || this.#listed.has(path) || this.#isApplied(subject)) return true;
    // Flux takes all that is below a folder without an overlay, down to the next overlay.
    for (const folder of foldersAbove(subject)) {
      if (overlayFileIn(this.tree, folder)) break;
      if (this.#isApplied(folder)) return true;
    }
    const named = [subject, posix.dirname(subject)].filter((one) => one !== '.');
    return named.some(
      (one) =>
        this.#tooling
          .split(one)
          .slice(1)
          .some((rest) => /^\/?(\*|[\s"')]|$)/.test(rest)) &&
        (one === subject || !overlayFileIn(this.tree, one)),
    );
  }

  /** Another cluster's bootstrap need not be in the repository. */
  #isApplied(folder: string): boolean {
    const isCluster =
      /(^|\/)clusters\/[^/]+$/.test(folder) ||
      (this.cluster.includes('/') && posix.dirname(folder) === posix.dirname(this.cluster));
    return (isCluster && this.tree.isFolder(folder)) || this.#applied.some((pattern) => pattern.test(folder));
  }
}

/** The values of the fields in which objects name a folder from the root, also within patches and templates. */
function pathsIn(value: Json | undefined, field = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, field));
  if (isJsonObject(value)) {
    const patched = textAt(value, 'path') === '/spec/path' ? pathsIn(value.value, 'path') : [];
    return [...patched, ...Object.entries(value).flatMap(([key, item]) => pathsIn(item, key))];
  }
  if (typeof value !== 'string') return [];
  if (value.includes('\n'))
    return [...value.matchAll(/(?:path|value): *["']?(\.\/[^\n"']+)/g)].map(([, path = '']) => path);
  if (field === 'from' && value.startsWith('@')) return [`${selectionRoot({ from: value, to: '' })}/**`];
  return field === 'path' || field === 'components'
    ? [value]
    : field === 'pathPattern'
      ? [`${value.replace(/^@[^/]*\//, '')}/**`]
      : [];
}

function folderPattern(written: string): RegExp[] {
  const path = posix.normalize(written).replace(/^(\.\.\/|\/)+|\/$/g, '');
  // Other repositories are mostly applied from their top, and that says nothing about this one.
  if (path === '.' || path === '') return [];
  const parts = path.replace(/\/\*\*$/, '').split(/\$?\{[^}]*\}+|<<.*?>>/);
  const escaped = parts.map((part) => part.replace(/[^\w/-]/g, '\\$&')).join('[^/]*');
  // A component is named from the folder of its Kustomization.
  return [new RegExp(`${written.startsWith('../') ? '(^|/)' : '^'}${escaped}${path.endsWith('/**') ? '(/|$)' : '$'}`)];
}

/** The new manifests that no overlay or Flux object lists, for any cluster. */
export function unlistedIn(files: ChangedFiles, { walk, filesRead }: Survey, cluster: string): EvidentFault[] {
  const { after, before } = files;
  const isRead = (path: string | undefined): boolean => filesRead.has(after.files.get(path ?? '')?.origin ?? '');
  const objectsAt = (tree: Tree, path: string) => {
    const file = tree.files.get(path);
    return file && isYamlFile(path) ? objectsIn(file).filter(({ manifest }) => isForCluster(manifest)) : [];
  };
  const unread = files.added.filter((path) => !isRead(path) && objectsAt(after, path).length > 0);
  if (unread.length === 0) return [];
  const delivered = artifactTreeOf(after, walk.bootstrap.source.manifest);
  const listings = new Listings(after, cluster);
  const added = new Set(files.added);
  const identity = (tree: Tree, path: string): string =>
    objectsAt(tree, path)
      .map(({ manifest }) => `${manifest.kind}/${manifest.metadata.name}`)
      .join();
  const moved = new Set(files.removed.map((path) => identity(before, path)));
  /** A new overlay that lists the file must be listed in its turn. */
  const topOf = (path: string): string | undefined => {
    if (!listings.has(path)) return path;
    const folders = foldersAbove(isOverlay(path) ? posix.dirname(path) : path);
    const overlay = folders.map((folder) => overlayFileIn(after, folder)).find(Boolean);
    return overlay && added.has(overlay) && !isRead(overlay) ? topOf(overlay) : undefined;
  };
  const found = new Map<string, EvidentFault>();
  for (const path of unread) {
    const top = delivered.files.has(path) ? topOf(path) : undefined;
    if (!top || foldersAbove(path).some((folder) => after.files.has(posix.join(folder, 'Chart.yaml')))) continue;
    const subject = isOverlay(top) ? posix.dirname(top) : top;
    const parent = foldersAbove(subject)
      .map((folder) => overlayFileIn(after, folder))
      .find(Boolean);
    const isInUse = isRead(parent) && !SET_APART.test(posix.relative(posix.dirname(parent ?? '.'), path));
    const neighbours = before.filesUnder(posix.dirname(subject)).filter((one) => objectsAt(before, one).length > 0);
    const isAmongUnused =
      posix.dirname(subject) !== '.' && neighbours.length > 0 && !neighbours.some((one) => listings.has(one));
    if (!isInUse && (SET_APART.test(path) || moved.has(identity(after, path)) || isAmongUnused)) continue;
    const location = objectsAt(after, path)[0]?.location;
    const shown = (after.files.get(top)?.origin ?? top).slice(0, subject.length - top.length || undefined);
    const advice =
      parent && isInside(subject, posix.dirname(parent))
        ? `List it in ${after.files.get(parent)?.origin}`
        : 'Add it to an overlay, or have Flux apply its folder';
    const explanation = `${shown} is new, but no kustomization in the repository lists it, so Flux never applies it. ${advice}. If that is meant, name it in .sourceignore.`;
    if (location && !found.has(shown))
      found.set(shown, { property: 'manifests-are-applied', object: shown, explanation, location });
  }
  return [...found.values()];
}
