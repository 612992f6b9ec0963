import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import { segmentsOf } from '../../../model/remotes/address.js';
import { InputError } from '../../scenario/input-error.js';
import { type RepositoryLayout, readWorkingTree } from '../read/read-tree.js';
import type { MappedSource } from '../read/settings.js';
import { isInside, joinInside, Tree } from '../read/tree.js';

const refIn = (url: string): string | undefined => /[?&](?:ref|version)=([^&]*)/.exec(url)?.[1];

/** `.git` and `//` only mark where a repository's name ends. */
const partsOf = (url: string): string[] =>
  segmentsOf(url.replace(/^git::/i, '')).map((segment) => segment.replace(/\.git$/, ''));

/** The `sources` of stuckcheck.yaml: local folders that stand for sources and remote bases. */
export class Mapping {
  /** The mapped files that Git ignores, as when CI has written them. They are the same in both commits. */
  readonly #untracked: Tree[];

  constructor(
    private readonly entries: readonly MappedSource[],
    layout: RepositoryLayout,
    working: Tree,
  ) {
    this.#untracked = entries.flatMap(({ path, location }) => {
      if (working.has(path)) return [];
      const found = readWorkingTree({ ...layout, folder: path }).filter(
        (each) => isInside(each, path) || isInside(path, each),
      );
      if (!found.has(path))
        throw new InputError(`sources: there are no files at ${path}${found.linkHint(path)}`, location);
      return [found];
    });
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  withUntracked(commit: Tree): Tree {
    if (this.#untracked.length === 0) return commit;
    return new Tree(
      new Map([...this.#untracked, commit].flatMap(({ files }) => [...files])),
      commit.links,
      commit.outline,
    );
  }

  /** The path from the root that stands for a URL, or for the source with that key. The longest URL wins. */
  pathFor(url: string, source?: ObjectKey): string | undefined {
    const named = source && this.entries.find(({ name }) => name === displayKey(source));
    if (named) return named.path;
    const wanted = partsOf(url);
    const [best] = this.entries
      .map(({ name, path }) => ({ path, parts: partsOf(name), ref: refIn(name) }))
      .filter(({ parts, ref }) => parts.every((part, at) => part === wanted[at]) && (!ref || ref === refIn(url)))
      .sort((a, b) => b.parts.length - a.parts.length || Number(Boolean(b.ref)) - Number(Boolean(a.ref)));
    return best && joinInside(best.path, wanted.slice(best.parts.length).join('/') || '.');
  }
}
