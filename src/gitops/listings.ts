import { textAt } from '../../model/flux/kinds/references.js';
import type { Json } from '../engine/json.js';
import { scanFolder } from './build/overlay.js';
import { overlayFileIn } from './build/overlay-files.js';
import { appliedFolderOf, isFlux, listAt } from './read/fields.js';
import { documentsOrNone, isYamlFile, objectsIn } from './read/manifests.js';
import { joinInside, type Tree } from './read/tree.js';

const APPLIES_FOLDERS = /kustomize\.toolkit\.fluxcd\.io\/v/;

/** What the folders of a checkout list and apply, as far as that shows without building anything. */
export class Listings {
  /** The files with a Flux Kustomization, and the folders that each applies. */
  readonly applying = new Map<string, string[]>();
  readonly #listed = new Map<string, ReadonlySet<string>>();

  constructor(readonly tree: Tree) {
    for (const path of this.filesMatching(APPLIES_FOLDERS)) {
      const own = this.manifestsIn(path).filter(
        (one) => isFlux(one, 'Kustomization') && textAt(one, 'spec', 'sourceRef', 'name'),
      );
      // The top of a source is nearly always that of another repository.
      const folders = own
        .map(appliedFolderOf)
        .flatMap((one) => (one === '.' ? [] : (this.folderNamed(one, path) ?? [])));
      if (own.length > 0) this.applying.set(path, folders);
    }
  }

  /** Hidden folders hold tooling and archives. */
  filesMatching(pattern: RegExp): string[] {
    return [...this.tree.files].flatMap(([path, file]) => {
      const isCandidate = isYamlFile(path) && !/(^|\/)\.|gotk-components\.yaml$/.test(path);
      // Without its zero bytes, UTF-16 can be recognised too.
      return isCandidate && pattern.test(file.read().toString('latin1').replaceAll('\0', '')) ? [path] : [];
    });
  }

  manifestsIn(path: string) {
    const file = this.tree.files.get(path);
    return file ? objectsIn(file).map(({ manifest }) => manifest) : [];
  }

  valuesIn(path: string | undefined): Json[] {
    const file = this.tree.files.get(path ?? '');
    return file ? documentsOrNone(file).map(({ value }) => value) : [];
  }

  /** A source may deliver a folder of the checkout, so a path can start from any folder above the file that has it. */
  folderNamed(path: string | undefined, file: string): string | undefined {
    if (path === undefined) return undefined;
    const above = file.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/') || '.');
    return above.flatMap((root) => joinInside(root, path) ?? []).find((folder) => this.tree.isFolder(folder));
  }

  /** The folder, with the files and folders that its build takes in. */
  listedBy(folder: string): ReadonlySet<string> {
    const listed = this.#listed.get(folder) ?? closure(folder, (path) => this.#entriesOf(path));
    this.#listed.set(folder, listed);
    return listed;
  }

  /** All that a cluster gets if Flux applies this folder. */
  reachedBy(folder: string): Set<string> {
    return closure(folder, (path) => this.applying.get(path) ?? this.#entriesOf(path));
  }

  #entriesOf(path: string): string[] {
    if (!this.tree.isFolder(path)) return [];
    const overlay = overlayFileIn(this.tree, path);
    if (!overlay) return scanFolder(this.tree, path);
    const entries = ['resources', 'bases', 'components'].flatMap((field) => listAt(this.valuesIn(overlay)[0], field));
    return entries.flatMap((entry) => joinInside(path, String(entry)) ?? []).filter((one) => this.tree.has(one));
  }
}

function closure(start: string, next: (path: string) => readonly string[]): Set<string> {
  const reached = new Set([start]);
  for (const path of reached) for (const other of next(path)) reached.add(other);
  return reached;
}
