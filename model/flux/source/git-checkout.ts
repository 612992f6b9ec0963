import { type Content, digestOf, type Files } from '../../remotes/content.js';
import { commitTagged, tagNames } from '../../remotes/holdings.js';
import { isPrebuiltPath } from '../../remotes/prebuilt.js';
import type { Commit, Remote } from '../../remotes/remote.js';
import type { Identity, Session } from '../../remotes/session.js';
import { highestMatching, isRange, someVersionIn } from '../../remotes/versions.js';
import { gitError } from '../../remotes/wording.js';
import { fail } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import type { AuthSpec } from './credentials.js';
import { common, git } from './messages.js';
import { cleanPath, filterFiles, isUnder, moved, withoutIgnored } from './tree.js';

export type Include = {
  readonly repository?: { readonly name?: string };
  readonly fromPath?: string;
  readonly toPath?: string;
};

export type GitSpec = AuthSpec & {
  readonly url?: string;
  readonly ref?: { readonly [field in 'branch' | 'tag' | 'semver' | 'name' | 'commit']?: string };
  readonly ignore?: string;
  readonly include?: readonly Include[];
  readonly sparseCheckout?: readonly string[];
};

/** `name` is the branch or tag, if the revision has one. */
export type Checkout = { readonly name?: string; readonly hash: string; readonly content: Content };

function tagFor(remote: Remote | undefined, { ref = {} }: GitSpec): string | undefined {
  if (ref.name) return /^refs\/tags\/(.*)/.exec(ref.name)?.[1];
  if (!ref.semver) return ref.tag;
  if (!isRange(ref.semver)) fail({ message: git.rangeInvalid({ range: ref.semver }) });
  const tag = remote ? highestMatching(tagNames(remote), ref.semver) : someVersionIn(ref.semver);
  return tag ?? fail({ message: common.noTagInRange({ range: ref.semver }) });
}

/** A remote has one line of commits, and every branch is at its head. Source: fluxcd/pkg git/gogit/clone.go. */
export function checkOut(world: World, remote: Remote | undefined, spec: GitSpec): Checkout {
  const { ref = {}, url = '' } = spec;
  if (ref.commit) {
    const content = remote
      ? { files: remote.spec.files ?? {}, charts: remote.spec.charts }
      : { files: {}, assumed: true };
    return { name: ref.branch, hash: ref.commit, content };
  }
  const tag = tagFor(remote, spec);
  const name = ref.name ?? tag ?? ref.branch ?? 'master';
  if (!remote) return { name, hash: digestOf(url, 'sha1'), content: { files: {}, assumed: true } };
  if (!remote.head) fail(git.repositoryEmpty({}));
  const commit: Commit | undefined = tag ? commitTagged(world, remote, tag) : remote.head;
  if (!commit) fail({ message: git.tagNotFound({ url, tag }) });
  const hash = digestOf([commit.id, remote.charts], 'sha1');
  return { name, hash, content: { files: commit.files, charts: remote.charts } };
}

export function cloneAs(session: Session, identity: Identity, spec: GitSpec): Checkout {
  const { client, url, remote } = session;
  const refusal = session.request('git clone', identity);
  if (refusal) fail({ message: git.cloneFailed({ url, error: gitError(refusal, url) }) });
  return checkOut(client.world, remote, spec);
}

/** Whether the files are known one by one, so that a path missing from them is really missing. */
export function isExact({ assumed, files = {} }: Content): boolean {
  return !assumed && !Object.keys(files).some(isPrebuiltPath);
}

export function hasPath({ files = {}, charts = {} }: Content, path: string | undefined): boolean {
  const folder = cleanPath(path);
  return (
    folder === '' || [...Object.keys(files), ...Object.keys(charts)].some((name) => isUnder(cleanPath(name), folder))
  );
}

/** The checkout with its includes, less what `sparseCheckout` and `ignore` leave out. */
export function assemble(spec: GitSpec, own: Content, included: readonly Content[]): Content {
  const sparse = spec.sparseCheckout?.map(cleanPath) ?? [];
  const isCheckedOut = (path: string): boolean => sparse.length === 0 || sparse.some((folder) => isUnder(path, folder));
  const copied = (spec.include ?? []).map(({ repository, fromPath, toPath }, index) =>
    moved(included[index]?.files ?? {}, cleanPath(fromPath), cleanPath(toPath || repository?.name)),
  );
  const files: Files = Object.assign(filterFiles(own.files ?? {}, isCheckedOut), ...copied);
  return { ...own, files: withoutIgnored(files, spec.ignore) };
}
