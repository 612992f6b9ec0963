import querystring from 'node:querystring';
import { memoizeByValue } from '../../src/engine/collections.js';

export type RemoteMatch = {
  readonly name: string;
  /** The segments of the URL that follow the remote's own. */
  readonly path: string;
};

/** Host and path, without what does not tell two repositories apart: scheme, user, query and `.git`. */
export const segmentsOf = memoizeByValue((url: string): readonly string[] => {
  // One scheme for all, since an image's `host/path` and scp's `git@host:path` have none.
  const bare = url.replace(/^\w[\w+.-]*:\/\/|^([^/@]+@[^/:]+):/, (_, scp) => (scp ? `${scp}/` : ''));
  // What is not a URL equals only itself. Its password is left out.
  const { host, pathname } = URL.parse(`any://${bare}`) ?? { host: bare.replace(/.*@|\?.*/g, ''), pathname: '' };
  const path = querystring
    .unescape(pathname)
    .replace(/\.git\/*$/, '')
    .split('/');
  return [host.toLowerCase().replace(/:(22|443)$/, ''), ...path.filter(Boolean)];
});

export function hostOf(url: string): string {
  return segmentsOf(url)[0] ?? '';
}

export function pathOf(url: string): string {
  return segmentsOf(url).slice(1).join('/');
}

export function schemeOf(url: string): string {
  return /^([a-z][a-z0-9+.-]*):\/\//i.exec(url)?.[1]?.toLowerCase() ?? '';
}

/** The remote whose URL is the longest whole-segment prefix of `url`. Of two alike, the one with its scheme. */
export function matchRemote(
  remotes: Readonly<Record<string, { readonly url: string }>>,
  url: string,
): RemoteMatch | undefined {
  const wanted = segmentsOf(url);
  let best: (RemoteMatch & { readonly rank: number }) | undefined;
  for (const [name, remote] of Object.entries(remotes)) {
    const prefix = segmentsOf(remote.url);
    if (!prefix.every((segment, index) => segment === wanted[index])) continue;
    const rank = 2 * prefix.length + Number(schemeOf(remote.url) === schemeOf(url));
    if (!best || rank > best.rank) best = { name, path: wanted.slice(prefix.length).join('/'), rank };
  }
  return best && { name: best.name, path: best.path };
}

/** Why Go's `url.Parse` refuses a URL, if it does. The usual slip is scp's colon after an `ssh://` host. */
export function parseError(url: string): string | undefined {
  const host = /^[^/]*\/\/(?:[^/@]*@)?([^/?#]*)/.exec(url)?.[1] ?? '';
  const port = /:[^:\]]*$/.exec(host)?.[0];
  if (port && !/^:\d*$/.test(port)) return `parse "${url}": invalid port "${port}" after host`;
  return /\s/.test(host) ? `parse "${url}": invalid character " " in host name` : undefined;
}
