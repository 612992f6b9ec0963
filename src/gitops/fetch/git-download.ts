import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isCommitHash } from '../../../model/remotes/remote.js';
import { highestMatching, parseVersion } from '../../../model/remotes/versions.js';
import { type Download, FetchFailure, publicUrl, requireAddress, runOnline } from './download.js';

const SCHEMES = ['https', 'http', 'ssh'];
const REF = /^\w[\w./+@-]*$/;
/** A Git hook that runs the check sets these, and they would point git at the user's own repository. */
const OF_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|SHALLOW_FILE|(ALTERNATE_)?OBJECT_DIRECTOR\w+)$/;
/** The files are wanted as they were committed, whatever the repository's own attributes say. */
const ATTRIBUTES = '* -export-ignore -export-subst -filter -text -eol -ident -working-tree-encoding\n';

/** A branch, tag or commit, or the highest tag in a range. */
export type GitRef = { readonly name: string } | { readonly range: string };

/** One commit of a repository. Nothing is checked out, so no hook, filter or link of it takes effect. */
export function gitDownload(written: string, ref: GitRef): Download {
  const url = publicUrl(written.replace(/^(\w[\w.-]*@[^/:]+):\/?/, 'ssh://$1/'));
  const isPinned =
    'name' in ref &&
    (isCommitHash(ref.name) || /^refs\/tags\/v?\d+\.\d+\.\d+/.test(ref.name) || isFullVersion(ref.name));
  const run: Download['run'] = async (folder, signal) => {
    requireAddress(url, SCHEMES);
    const inherited = Object.entries(process.env).filter(([name]) => !OF_A_REPOSITORY.test(name));
    const env = { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: SCHEMES.join(':'), GIT_TERMINAL_PROMPT: '0' };
    const git = (...args: string[]): Promise<string> =>
      runOnline(['git', '--git-dir=.', ...args], { cwd: folder, env, signal });
    if ('name' in ref && !REF.test(ref.name)) throw new FetchFailure('its ref is no plain name');
    await git('init', '--quiet', '--bare', '--template=');
    const name = 'name' in ref ? ref.name : tagIn(await git('ls-remote', '--tags', '--refs', '--', url), ref.range);
    await git('fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', url, name);
    mkdirSync(join(folder, 'info'), { recursive: true });
    writeFileSync(join(folder, 'info', 'attributes'), ATTRIBUTES);
    await git('archive', '--format=tar.gz', '-1', '--output=commit.tgz', 'FETCH_HEAD');
    return readFileSync(join(folder, 'commit.tgz'));
  };
  return { name: `${url}@${'name' in ref ? ref.name : ref.range}`, isPinned, run };
}

/** `v1` and `v1.2` are often tags or branches that move. */
export const isFullVersion = (text: string): boolean =>
  /^v?\d+\.\d+\.\d+/.test(text) && parseVersion(text) !== undefined;

function tagIn(listing: string, range: string): string {
  const tags = [...listing.matchAll(/\trefs\/tags\/(.*)/g)].map(([, tag = '']) => tag).filter((tag) => REF.test(tag));
  const tag = highestMatching(tags, range);
  if (!tag) throw new FetchFailure('no tag is in that range');
  return `refs/tags/${tag}`;
}
