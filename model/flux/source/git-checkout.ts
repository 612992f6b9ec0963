import { type Content, digestOf, type Files } from '../../remotes/content.js';
import { gitTag, hasCommit, hasRef, tagNames } from '../../remotes/holdings.js';
import { isPrebuiltPath } from '../../remotes/prebuilt.js';
import { type Commit, isCommitHash, type Remote } from '../../remotes/remote.js';
import type { Identity, Session } from '../../remotes/session.js';
import { highestMatching, rangeError, someVersionIn } from '../../remotes/versions.js';
import { gitError } from '../../remotes/wording.js';
import { fail } from '../../runtime/client.js';
import type { World } from '../../runtime/definition.js';
import type { InRelease } from '../common/messages.js';
import { has } from './behaviours.js';
import type { AuthSpec } from './credentials.js';
import { archived, archiveFilter, ignoreFilesIn } from './ignore.js';
import { common, git } from './messages.js';
import { refuse } from './secret.js';
import { cleanPath, filterFiles, isUnder, moved } from './tree.js';

// Source: fluxcd/pkg git/v0.52.0, gogit/client.go and gogit/clone.go.

export type Include = {
  readonly repository?: { readonly name?: string };
  readonly fromPath?: string;
  readonly toPath?: string;
};

type Strategy = 'branch' | 'tag' | 'semver' | 'name' | 'commit';

export type GitSpec = AuthSpec & {
  readonly url?: string;
  readonly ref?: { readonly [field in Strategy]?: string };
  readonly ignore?: string;
  readonly include?: readonly Include[];
  readonly sparseCheckout?: readonly string[];
};

/** `name` is the branch or tag, if the revision has one. */
export type Checkout = {
  readonly name?: string;
  readonly hash: string;
  readonly isTag?: boolean;
  readonly content: Content;
};

export type Reader = InRelease & { readonly world: World };

/** The one field of `ref` that counts. */
function strategyOf(at: InRelease, { ref = {} }: GitSpec): readonly [Strategy, string] {
  const tags: Strategy[] = has(at, 'tagBeforeSemver') ? ['tag', 'semver'] : ['semver', 'tag'];
  const field = (['commit', 'name', ...tags, 'branch'] as const).find((each) => ref[each]);
  return field ? [field, ref[field] as string] : ['branch', 'master'];
}

function tagInRange(at: InRelease, remote: Remote | undefined, range: string): string {
  const tag = remote ? highestMatching(tagNames(remote), range, at.settings.behaviours) : someVersionIn(range);
  return tag ?? refuse(common.noTagInRange({ range }));
}

/** Commit hashes are not known ahead of time, so a pinned one stands for the first commit. It can't be abbreviated. */
function pinned(remote: Remote | undefined, { url, ref = {} }: GitSpec, hash: string): Checkout {
  const branch = ref.branch && `refs/heads/${ref.branch}`;
  if (branch && !hasRef(remote, branch)) refuse(git.refNotFound({ url, ref: branch }));
  if (!isCommitHash(hash) || !hasCommit(remote, hash)) refuse(git.commitNotFound({ hash }));
  const content = remote
    ? { files: remote.spec.files ?? {}, charts: remote.spec.charts }
    : { files: {}, assumed: true };
  return { name: ref.name || ref.branch, hash, content };
}

/** A remote has one line of commits, and every branch is at its head. */
export function checkOut(at: Reader, remote: Remote | undefined, spec: GitSpec): Checkout {
  const { url = '' } = spec;
  const [strategy, value] = strategyOf(at, spec);
  if (remote && !remote.head) {
    if (strategy === 'branch') fail(git.repositoryEmpty({}));
    refuse(strategy === 'name' ? git.listFailed({ url, error: git.noCommits({}) }) : git.nothingToClone({ url }));
  }
  if (strategy === 'commit') return pinned(remote, spec, value);
  const name = strategy === 'semver' ? tagInRange(at, remote, value) : value;
  const ref = strategy === 'name' ? name : `refs/${strategy === 'branch' ? 'heads' : 'tags'}/${name}`;
  const tag = /^refs\/tags\/(.*?)(\^\{\})?$/.exec(ref)?.[1];
  const missing = (): never => refuse((strategy === 'name' ? git.nameUnresolved : git.refNotFound)({ url, ref }));
  if (!tag && !hasRef(remote, ref)) missing();
  const isTag = tag !== undefined;
  if (!remote) return { name, isTag, hash: digestOf(url, 'sha1'), content: { files: {}, assumed: true } };
  const commit: Commit = (tag ? gitTag(at.world, remote, tag) : remote.head) ?? missing();
  const hash = digestOf([commit.id, remote.charts], 'sha1');
  return { name, isTag, hash, content: { files: commit.files, charts: remote.charts } };
}

/** With `hasClone`, the client first lists the remote to see whether anything has changed. */
export function cloneAs(session: Session, identity: Identity, spec: GitSpec, hasClone = false): Checkout {
  const { client, url, remote } = session;
  const [strategy, value] = strategyOf(client, spec);
  const invalid = strategy === 'semver' && rangeError(value, client.settings.behaviours);
  if (invalid) refuse(git.rangeInvalid({ error: invalid }));
  const refusal = session.request('git clone', identity);
  if (refusal) {
    const lists = strategy === 'name' || (hasClone && (strategy === 'branch' || strategy === 'tag'));
    // The go-git that quotes the host's answer came in the same release as GitHub Apps.
    const error = gitError(refusal, url, has(client, 'githubAppNeedsProvider'));
    refuse((lists ? git.listFailed : git.cloneFailed)({ url, error }));
  }
  session.assumeSameRepository();
  const checkout = checkOut(client, remote, spec);
  const isListed =
    remote?.spec.refs || (checkout.isTag && remote?.tags.some(({ name }) => checkout.name?.endsWith(name)));
  if (remote && !isListed && isExact(checkout.content)) {
    const what = strategy === 'name' ? 'ref' : strategy;
    client.assume(`The ${what} ${value} is taken to exist, since the remote ${remote.name} lists no refs.`);
  }
  return checkout;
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

function isCheckedOut({ sparseCheckout = [] }: GitSpec, path: string): boolean {
  return sparseCheckout.length === 0 || sparseCheckout.some((folder) => isUnder(path, cleanPath(folder)));
}

/** What `sparseCheckout` selects, with the includes that have been copied so far. */
export function workingTree(spec: GitSpec, own: Content, included: readonly Content[]): Files {
  const copied = (spec.include ?? []).map(({ repository, fromPath, toPath }, index) =>
    moved(included[index]?.files ?? {}, cleanPath(fromPath), cleanPath(toPath || repository?.name)),
  );
  return Object.assign(
    filterFiles(own.files ?? {}, (path) => isCheckedOut(spec, path)),
    ...copied,
  );
}

/** The working tree, less what the ignore rules leave out. */
export function assemble(spec: GitSpec, own: Content, included: readonly Content[]): Content {
  const files = workingTree(spec, own, included);
  const content = { ...own, files: archived(files, spec.ignore) };
  // A chart that is listed by its name alone could be in any folder.
  const isKept = archiveFilter(ignoreFilesIn(files), spec.ignore);
  const isLeftOut = (path: string): boolean =>
    path.includes('/') && !(isCheckedOut(spec, path) && isKept(`${path}/Chart.yaml`));
  const charts = Object.entries(own.charts ?? {}).map(([path, all]) => [path, isLeftOut(cleanPath(path)) ? {} : all]);
  return own.charts ? { ...content, charts: Object.fromEntries(charts) } : content;
}
