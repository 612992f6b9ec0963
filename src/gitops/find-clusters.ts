import { join, posix, relative } from 'node:path';
import { textAt } from '../../model/flux/kinds/references.js';
import type { Json } from '../engine/json.js';
import { InputError } from '../scenario/input-error.js';
import { overlayFileIn } from './build/overlay-files.js';
import { checkoutOf } from './find-root.js';
import { Listings } from './listings.js';
import { readWorkingTree } from './read/read-tree.js';
import { isInside } from './read/tree.js';

const FLUX_FOLDER = 'flux-system';
const NOT_FOUND =
  'found no cluster here: no gotk-sync.yaml, no FluxInstance and no Flux object that applies a folder. ' +
  'Name the folder that Flux applies, or a scenario';

/** The folders of the clusters in the checkout around the current folder, as paths from there. @throws InputError */
export function findClusters(): string[] {
  const root = checkoutOf(process.cwd());
  const listings = new Listings(readWorkingTree({ root, top: root, folder: '.' }));
  const declared = withoutBases(declaredIn(listings), listings);
  const named = [...declared, ...inClustersFolder(listings, declared)];
  const clusters = named.length > 0 ? named : unapplied(listings);
  if (clusters.length === 0) throw new InputError(NOT_FOUND);
  return clusters.sort().map((folder) => relative(process.cwd(), join(root, folder)) || '.');
}

/** The path in a root Kustomization or its patch, in a FluxInstance, or in the values of that one's chart. */
function syncedPathIn(document: Json, file: string): string | undefined {
  const isRoot = textAt(document, 'metadata', 'name') === FLUX_FOLDER || posix.basename(file) === 'gotk-sync.yaml';
  if (isRoot && textAt(document, 'apiVersion')?.startsWith('kustomize.toolkit.'))
    return textAt(document, 'spec', 'path');
  const holders = [
    ['instance'],
    ['spec', 'values', 'instance'],
    ...(textAt(document, 'kind') === 'FluxInstance' ? [['spec']] : []),
  ];
  return holders.map((holder) => textAt(document, ...holder, 'sync', 'path')).find(Boolean);
}

/** The folders on which the repository says that Flux is bootstrapped. */
function declaredIn(listings: Listings): string[] {
  const { tree } = listings;
  const named = listings.filesMatching(/kustomize\.toolkit\.fluxcd\.io\/v|\bsync["']?:/).flatMap((file) =>
    listings
      .valuesIn(file)
      .flatMap((document) => syncedPathIn(document, file) ?? [])
      .map((path) => ({ file, folder: listings.folderNamed(path, file) })),
  );
  const found = named.flatMap(({ folder }) => folder ?? []);
  const covered = found.map((folder) => listings.reachedBy(folder));
  // A bootstrap in a shared base gets its path from a patch or a variable, and gotk-sync.yaml may be left empty.
  const starts = [
    ...named.map(({ file }) => file),
    ...[...tree.files.keys()].filter((file) => /^(?!\.)(?!.*\/\.).*flux-system\/gotk-sync\.yaml$/.test(file)),
  ];
  const folders = [...new Set([...tree.files.keys()].map(posix.dirname))];
  const overlays =
    starts.length > 0 ? folders.filter((folder) => overlayFileIn(tree, folder) && !/(^|\/)\.\w/.test(folder)) : [];
  const including = [
    ...overlays.filter((folder) => starts.some((file) => listings.listedBy(folder).has(file))),
    ...starts.map(posix.dirname).filter((folder) => posix.basename(folder) === FLUX_FOLDER),
  ];
  const others = withoutBases(including, listings)
    .filter((folder) => !covered.some((reached) => reached.has(folder)) && !found.some((one) => isInside(folder, one)))
    .map((folder) => (posix.basename(folder) === FLUX_FOLDER ? posix.dirname(folder) : folder))
    .filter((folder) => !found.some((one) => isInside(one, folder)));
  return [...found, ...others];
}

/** A folder that another's build takes in is a part of that one. */
function withoutBases(folders: readonly string[], listings: Listings): string[] {
  const distinct = [...new Set(folders)];
  const isPartOf = (folder: string, other: string): boolean =>
    listings.listedBy(other).has(folder) && !listings.listedBy(folder).has(other);
  return distinct.filter((folder) => !distinct.some((other) => isPartOf(folder, other)));
}

/** By convention `clusters/NAME` is a cluster, even if Terraform or the command line holds its bootstrap. */
function inClustersFolder(listings: Listings, declared: readonly string[]): string[] {
  const children = [...listings.tree.files.keys()].flatMap(
    (file) => /^(?:[^.][^/]*\/)*?clusters\/[^./][^/]*(?=\/)/.exec(file) ?? [],
  );
  const flux = new Set(listings.filesMatching(/\.toolkit\.fluxcd\.io\/v/));
  const candidates = [...new Set(children)].filter(
    (folder) =>
      !declared.some((one) => isInside(one, folder) || (one !== '.' && isInside(folder, one))) &&
      [...listings.listedBy(folder)].some((file) => flux.has(file)),
  );
  const reaches = [...declared, ...candidates].map((from) => ({ from, reached: [...listings.reachedBy(from)] }));
  return candidates.filter(
    (folder) => !reaches.some(({ from, reached }) => from !== folder && reached.some((path) => isInside(path, folder))),
  );
}

/** Failing all else: the folders of the Kustomizations that nothing applies. One that reaches little is a leftover. */
function unapplied(listings: Listings): string[] {
  const { tree, applying } = listings;
  const overlays = [...new Set([...tree.files.keys()].map(posix.dirname))].filter((one) => overlayFileIn(tree, one));
  const holders = [...new Set([...[...applying.keys()].map(posix.dirname), ...overlays])]
    .filter((folder) => [...listings.listedBy(folder)].some((file) => applying.has(file)))
    .map((folder) => ({ folder, reached: listings.reachedBy(folder) }));
  const isBelow = (one: (typeof holders)[number], other: (typeof holders)[number]): boolean =>
    other.reached.size > one.reached.size &&
    [...one.reached].every((path) => other.reached.has(path) || tree.isFolder(path));
  const tops = holders.filter((one) => !holders.some((other) => isBelow(one, other)));
  const largest = Math.max(...tops.map(({ reached }) => reached.size));
  return tops.filter(({ reached }) => 4 * reached.size >= largest).map(({ folder }) => folder);
}
