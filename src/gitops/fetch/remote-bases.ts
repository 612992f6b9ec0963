import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { isRemote } from '../../../model/flux/kustomize/overlay-fields.js';
import { OVERLAY_NAMES } from '../build/overlay-files.js';
import { listAt } from '../read/fields.js';
import { documentsOrNone } from '../read/manifests.js';
import { Tree, type TreeFile } from '../read/tree.js';

const GRAFTS = '.remote-bases';

export const isGrafted = (path: string): boolean => path.startsWith(`${GRAFTS}/`);

export interface RemoteBase {
  /** The repository. Undefined for a single file that is served over HTTP. */
  readonly url: string | undefined;
  readonly ref: string | undefined;
  readonly path: string;
}

/** A folder or a file in a tree. */
export interface Place {
  readonly tree: Tree;
  readonly path: string;
}

/** Source: kustomize v5.8 api/internal/git/repospec.go. */
export function parseRemoteBase(written: string): RemoteBase {
  const [address = '', query] = written.replace(/^git::/i, '').split('?');
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') ?? parameters.get('version') ?? undefined;
  const [, host = '', rest = ''] = /^(\w+:\/\/[^/]*\/|[^/:]*[:/])(.*)$/s.exec(address) ?? [];
  const marked =
    /^(.*?_git\/[^/]+)\/*(.*)$/s.exec(rest) ?? /^(.*?)\/\/(.*)$/s.exec(rest) ?? /^(.*?\.git)(?:\/|$)(.*)$/s.exec(rest);
  const [, repository = rest, path = ''] = marked ?? /^([^/]+\/[^/]+)\/*(.*)$/s.exec(rest) ?? [];
  const isFile = !marked && /^https?:/.test(host) && /\.(ya?ml|json)$/.test(rest);
  const start = /^github\.com[:/]$/i.test(host) ? 'https://github.com/' : host;
  return { url: isFile ? undefined : start + repository, ref, path: path || '.' };
}

/** Flux lists the root of an artifact that has no kustomization.yaml, and must not find the grafts there. */
class GraftedTree extends Tree {
  override list(folder: string): string[] {
    return super.list(folder).filter((path) => path !== GRAFTS);
  }
}

/**
 * The tree with `others` inside it, and with each remote base that `find` finds in one of them named by a path.
 * So kustomize itself never fetches. `find` is asked only about the overlays that are read.
 */
export function withRemoteBases(
  tree: Tree,
  others: readonly Tree[],
  find: (written: string) => Place | undefined,
): Tree {
  // The name is the same in both commits, so that a base which they share is built once.
  const folderOf = (other: Tree): string => {
    const [first] = other.files.values();
    const start = first?.origin.includes('://') ? first.origin : '';
    return `${GRAFTS}/${createHash('sha256').update(start).digest('hex').slice(0, 12)}`;
  };
  const rewritten = (path: string, file: TreeFile): Buffer => {
    const overlay = documentsOrNone(file)[0]?.value;
    const remote = ['resources', 'bases', 'components']
      .flatMap((field) => listAt(overlay, field).map(String))
      .filter(isRemote);
    const local = (written: string, url = written, key = ''): (readonly [string, string])[] => {
      const place = find(url);
      const target = place && posix.join(folderOf(place.tree), place.path);
      return target ? [[written, key + posix.relative(posix.dirname(path), target)]] : [];
    };
    const generated = ['configMapGenerator', 'secretGenerator']
      .flatMap((field) => listAt(overlay, field).flatMap((generator) => listAt(generator, 'files').map(String)))
      .flatMap((written) => {
        const [, key, url = ''] = /^(.*?=)?(.*)$/s.exec(written) ?? [];
        const isFile = isRemote(url) && parseRemoteBase(url).url === undefined;
        return isFile ? local(written, url, key ?? `${posix.basename(url)}=`) : [];
      });
    const paths = [...remote.flatMap((written) => local(written)), ...generated];
    if (paths.length === 0) return file.read();
    // Only these words change, so every line keeps its number.
    const byText = new Map(paths);
    return Buffer.from(
      file
        .read()
        .toString()
        .replace(/[^\s'",[\]]+/g, (word) => byText.get(word) ?? word),
    );
  };
  const grafts = others.flatMap((other) =>
    [...other.files].map(([path, file]) => [`${folderOf(other)}/${path}`, file] as const),
  );
  const files = [...tree.files, ...grafts].map(([path, file]): [string, TreeFile] => [
    path,
    OVERLAY_NAMES.includes(posix.basename(path)) ? { ...file, read: () => rewritten(path, file) } : file,
  ]);
  return new GraftedTree(new Map(files), tree.links, tree.outline);
}
