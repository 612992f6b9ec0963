import { posix } from 'node:path';
import type { EvidentFault } from '../../../model/world/repository.js';
import { KUSTOMIZE_CONFIG } from '../../scenario/kinds.js';
import type { Survey } from '../assume/survey.js';
import { overlayFileIn } from '../build/overlay-files.js';
import { isYamlFile, type Located, objectsIn } from '../read/manifests.js';
import { artifactTreeOf } from '../read/source-ignore.js';
import type { Tree } from '../read/tree.js';
import type { ChangedFiles } from './changed-files.js';
import { foldersAbove, isOverlay, Listings, listedAs } from './listings.js';

/** What lies in such a folder is not meant for Flux. */
const SET_APART =
  /(^|\/)(\.[^/]+|_?(archived?|attic|bootstrap|deprecated|disabled|docs?|e2e|examples?|hack|manual|samples?|scripts?|templates?|tests?|testdata|unused))\//i;
/** These tools keep their settings in the shape of an object. */
const SETTINGS_GROUP =
  /^(stuckcheck|skaffold|kind\.x-k8s\.io|k3d\.io|eksctl\.io|backstage\.io|(cli|chainsaw)\.kyverno\.io|kuttl\.dev|kubeadm\.k8s\.io)\//;

/** The objects in a file that are meant for a cluster. */
function objectsAt(tree: Tree, path: string): Located[] {
  const file = tree.files.get(path);
  return (file && isYamlFile(path) ? objectsIn(file) : []).filter(
    ({ manifest: { apiVersion } }) => !apiVersion.startsWith(KUSTOMIZE_CONFIG) && !SETTINGS_GROUP.test(apiVersion),
  );
}

/** The same for a file and for the one that it was moved from. */
const identityOf = (tree: Tree, path: string): string =>
  objectsAt(tree, path)
    .map(({ manifest }) => `${manifest.kind}/${manifest.metadata.name}`)
    .join();

/** The new manifests that no overlay or Flux object lists, for any cluster. `cluster` is this one's folder. */
export function unlistedIn(files: ChangedFiles, { walk, filesRead }: Survey, cluster: string): EvidentFault[] {
  const { after, before } = files;
  const originOf = (path: string): string => after.files.get(path)?.origin ?? path;
  const isRead = (path: string): boolean => filesRead.has(originOf(path));
  const isInChart = (path: string): boolean =>
    foldersAbove(path).some((folder) => after.files.has(posix.join(folder, 'Chart.yaml')));
  const unread = files.added.filter((path) => !isRead(path) && !isInChart(path) && objectsAt(after, path).length > 0);
  if (unread.length === 0) return [];
  const delivered = artifactTreeOf(after, walk.bootstrap.source.manifest);
  const listings = new Listings(after, cluster);
  const moved = new Set(files.removed.map((path) => identityOf(before, path)));
  const overlayAbove = (path: string): string | undefined =>
    foldersAbove(listedAs(path))
      .map((folder) => overlayFileIn(after, folder))
      .find(Boolean);
  /** The file that nothing lists: this one, or a new overlay above it. */
  const looseEnd = (path: string): string | undefined => {
    if (!listings.has(path)) return path;
    const overlay = overlayAbove(path);
    return overlay && files.added.includes(overlay) && !isRead(overlay) ? looseEnd(overlay) : undefined;
  };
  const isAmongUnused = (end: string): boolean => {
    const folder = posix.dirname(listedAs(end));
    const neighbours =
      folder === '.' ? [] : before.filesUnder(folder).filter((one) => objectsAt(before, one).length > 0);
    return neighbours.length > 0 && !neighbours.some((one) => listings.has(one));
  };
  const found = new Map<string, EvidentFault>();
  for (const path of unread.filter((one) => delivered.files.has(one))) {
    const end = looseEnd(path);
    if (!end) continue;
    const parent = overlayAbove(end);
    // Below an overlay that the cluster reads, only a folder further down can set a file apart.
    const isMeant =
      parent && isRead(parent)
        ? SET_APART.test(posix.relative(posix.dirname(parent), path))
        : SET_APART.test(path) || moved.has(identityOf(after, path)) || isAmongUnused(end);
    const object = isOverlay(end) ? posix.dirname(originOf(end)) : originOf(end);
    if (isMeant || found.has(object)) continue;
    const advice = parent ? `List it in ${originOf(parent)}` : 'Add it to an overlay, or have Flux apply its folder';
    const explanation = `${object} is new, but no kustomization in the repository lists it, so Flux never applies it. ${advice}. If it is not meant for Flux, name it in .sourceignore.`;
    found.set(object, {
      property: 'manifests-are-applied',
      object,
      explanation,
      location: objectsAt(after, path)[0]?.location,
    });
  }
  return [...found.values()];
}
