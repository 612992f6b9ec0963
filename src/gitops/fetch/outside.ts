import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { displayKey, type KubeObject, keyOf } from '../../../model/kubernetes/object.js';
import { isFlux, listAt } from '../read/fields.js';
import { joinInside, Tree } from '../read/tree.js';
import { subtree } from './archive.js';
import type { Download, FetchFailure } from './download.js';
import type { Fetcher } from './fetcher.js';
import { type GitRef, gitDownload } from './git-download.js';
import type { Mapping } from './mapping.js';
import { type Place, parseRemoteBase, withRemoteBases } from './remote-bases.js';

export interface Access {
  readonly mapping: Mapping;
  /** Absent without `--fetch`. */
  readonly fetcher: Fetcher | undefined;
  /** The releases and sources that the user wants left alone, as reports name them. */
  readonly opaque: readonly string[];
}

/** Source: source-controller v1.9.1 api/v1/gitrepository_types.go, which gives the precedence and the default. */
function refOf({ spec }: KubeObject): GitRef {
  const [commit, name, range, tag, branch] = ['commit', 'name', 'semver', 'tag', 'branch'].map((field) =>
    textAt(spec, 'ref', field),
  );
  const exact = commit ?? name;
  if (exact) return { name: exact };
  return range ? { range } : { name: tag ? `refs/tags/${tag}` : `refs/heads/${branch ?? 'master'}` };
}

/**
 * What one commit can see of other repositories: mapped folders, and what `--fetch` brings. A question about something
 * that is not here yet is answered with undefined, and `fetchWanted` then brings it.
 */
export class Outside {
  readonly #wanted = new Map<string, Download>();
  readonly #fetched = new Map<string, Tree | FetchFailure>();
  readonly #bases = new Set<string>();
  readonly #folders = new Map<string, Tree>();
  readonly #commit: Tree;

  /** `later`: of the commit that follows. What that could not fetch stays unseen here, or it would seem to be removed. */
  constructor(
    readonly access: Access,
    commit: Tree,
    private readonly later?: Outside,
  ) {
    this.#commit = access.mapping.withUntracked(commit);
  }

  /** What could not be fetched, each in a sentence. */
  get failures(): string[] {
    return [...this.#fetched.values()].flatMap((result) => (result instanceof Tree ? [] : `${result.message}.`));
  }

  /** Whether there was anything to bring. */
  async fetchWanted(): Promise<boolean> {
    const wanted = [...this.#wanted.values()].filter(({ name }) => !this.#fetched.has(name));
    const results = await Promise.all(wanted.map((download) => this.access.fetcher?.fetch(download)));
    for (const [index, { name }] of wanted.entries()) this.#fetched.set(name, results[index] as Tree | FetchFailure);
    return wanted.length > 0;
  }

  /** The folder that stands for a URL, or for the source that has it. */
  folderFor(url: string, source?: KubeObject): Tree | undefined {
    const path = this.access.mapping.pathFor(url, source && keyOf(source));
    if (path === undefined) return undefined;
    if (!this.#folders.has(path)) this.#folders.set(path, subtree(this.#commit, path));
    return this.#folders.get(path);
  }

  isMapped(source: KubeObject): boolean {
    const url = this.access.mapping.isEmpty ? undefined : fluxKindOf(source)?.address?.(source);
    return url !== undefined && this.folderFor(url, source) !== undefined;
  }

  /** All that a source holds, before its own rules leave files out. `wants`: ask for it if it is not here. */
  contentOf(source: KubeObject, wants: boolean): Tree | undefined {
    const url = fluxKindOf(source)?.address?.(source);
    if (url === undefined || isFlux(source, 'HelmRepository')) return undefined;
    if (this.access.opaque.includes(displayKey(keyOf(source)))) return undefined;
    const mapped = this.folderFor(url, source);
    if (mapped || !isFlux(source, 'GitRepository')) return mapped;
    const isWhole = source.spec?.recurseSubmodules !== true && listAt(source, 'spec', 'include').length === 0;
    return isWhole ? this.#get(gitDownload(url, refOf(source)), wants) : undefined;
  }

  withRemoteBases(tree: Tree): Tree {
    const { mapping, fetcher } = this.access;
    if (mapping.isEmpty && !fetcher) return tree;
    const fetched = [...this.#bases].map((name) => this.#fetched.get(name)).filter((one) => one instanceof Tree);
    const others = mapping.isEmpty ? fetched : [this.#commit, ...fetched];
    return withRemoteBases(tree, others, (written) => {
      const place = this.#findBase(written);
      return place && others.includes(place.tree) ? place : undefined;
    });
  }

  #findBase(written: string): Place | undefined {
    const mapped = this.access.mapping.pathFor(written);
    if (mapped !== undefined) return { tree: this.#commit, path: mapped };
    const { url, ref = 'HEAD', path: inner } = parseRemoteBase(written);
    const path = joinInside('.', inner);
    if (url === undefined || path === undefined) return undefined;
    const download = gitDownload(url, { name: ref });
    // One that was fetched as a source is in no tree yet, so it takes another round.
    if (!this.#bases.has(download.name)) this.#fetched.delete(download.name);
    this.#bases.add(download.name);
    const tree = this.#get(download, true);
    return tree && { tree, path };
  }

  #get(download: Download, wants: boolean): Tree | undefined {
    const repository = download.name.slice(0, download.name.lastIndexOf('@') + 1);
    if (!this.access.fetcher || this.later?.failures.some((text) => text.startsWith(repository))) return undefined;
    if (wants) this.#wanted.set(download.name, download);
    const result = this.#fetched.get(download.name);
    return result instanceof Tree ? result : undefined;
  }
}
