import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { InputError } from '../../scenario/input-error.js';
import { listCommit, listWorkingFiles, readBlobs } from './git.js';
import { isInside, Tree, type TreeFile, type TreeLink } from './tree.js';

export interface RepositoryLayout {
  /** The folder that the cluster's source delivers, usually the top of the repository. */
  readonly root: string;
  /** The cluster's folder, from the root. */
  readonly folder: string;
  /** The folder from which reports name files. */
  readonly top: string;
}

const LOOP = 'this symbolic link is part of a loop';
const ESCAPE = 'this symbolic link leaves the repository';
const LIKELY_READ = /\.(ya?ml|json|env|sourceignore)$|Kustomization$/;

/** A file's name in reports. */
export function originOf({ root, top }: RepositoryLayout, path: string): string {
  return relative(top, join(root, path)).replaceAll(sep, '/') || '.';
}

/** From the current directory, if the path is below it. */
export function displayPath(absolute: string): string {
  const path = relative(process.cwd(), absolute);
  return (leaves(path) ? absolute : path || '.').replaceAll(sep, '/');
}

function leaves(relativePath: string): boolean {
  return relativePath.split(sep)[0] === '..' || isAbsolute(relativePath);
}

/** The working tree as it would be committed. If Git lists nothing in `folder`, every file on disk is read instead. */
export function readWorkingTree(layout: RepositoryLayout, edited?: ReadonlyMap<string, string | undefined>): Tree {
  const { root, folder } = layout;
  const known = listWorkingFiles(root);
  const pending = known.some((path) => isInside(path, folder)) ? known : ['.'];
  const files = new Map<string, TreeFile>();
  const links = new Map<string, TreeLink>();
  const submodules: string[] = [];
  const listedByGit = new Set(known);
  for (const listed of pending) {
    const path = listed.replace(/\/$/, '');
    const absolute = join(root, path);
    const stats = attempt(absolute, () => lstatIfThere(absolute));
    const origin = originOf(layout, path);
    const link = stats && linkOnTheWay(root, path, stats.isSymbolicLink());
    if (link) links.set(link, describeLink(root, join(root, link), originOf(layout, link)));
    else if (stats?.isFile()) files.set(path, { origin, read: () => attempt(absolute, () => readFileSync(absolute)) });
    else if (stats?.isDirectory()) {
      const names = attempt(absolute, () => readdirSync(absolute));
      if (listedByGit.has(listed) && (names.length === 0 || names.includes('.git'))) submodules.push(path);
      for (const name of names) if (name !== '.git' && name !== 'node_modules') pending.push(posix.join(path, name));
    }
  }
  for (const [origin, text] of edited ?? []) {
    const path = relative(root, join(layout.top, origin)).replaceAll(sep, '/');
    if (text === undefined) files.delete(path);
    else files.set(path, { origin, read: () => Buffer.from(text) });
  }
  return new Tree(files, links, { folders: [], submodules });
}

/** Git still lists a file that was deleted, or whose folder has become something else. */
function lstatIfThere(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error))) return undefined;
    throw error;
  }
}

function linkOnTheWay(root: string, path: string, isLink: boolean): string | undefined {
  const folder = join(root, posix.dirname(path));
  if (realpathSync.native(folder) === folder) return isLink ? path : undefined;
  return linkOnTheWay(root, posix.dirname(path), lstatSync(folder).isSymbolicLink());
}

function describeLink(root: string, link: string, origin: string): TreeLink {
  try {
    const target = realpathSync(link);
    if (leaves(relative(root, target))) return { origin, fault: ESCAPE };
    return leaves(relative(target, dirname(link))) ? { origin } : { origin, fault: LOOP };
  } catch (error) {
    if (codeOf(error) === 'ELOOP') return { origin, fault: LOOP };
    return leaves(relative(root, resolve(dirname(link), readlinkSync(link)))) ? { origin, fault: ESCAPE } : { origin };
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}

function attempt<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new InputError(`cannot be read (${codeOf(error)})`, { file: displayPath(path) });
  }
}

/** The tree of a commit. Git does not hold a submodule's files, so they are taken from the working tree. */
export function readCommit(layout: RepositoryLayout, ref: string, working: Tree): Tree {
  const { root } = layout;
  const entries = listCommit(root, ref);
  const likely = entries.filter(({ type, path }) => type === 'file' && LIKELY_READ.test(path)).map(({ id }) => id);
  const blobs = readBlobs(root, likely);
  const files = new Map<string, TreeFile>();
  const links = new Map<string, TreeLink>();
  for (const { type, id, path } of entries) {
    const origin = originOf(layout, path);
    const read = (): Buffer => blobs.get(id) ?? readBlobs(root, [id]).get(id) ?? Buffer.alloc(0);
    if (type === 'file') files.set(path, { origin, read });
    else if (type === 'link') links.set(path, working.links.get(path) ?? { origin });
    else for (const [inner, file] of working.files) if (isInside(inner, path)) files.set(inner, file);
  }
  const submodules = entries.filter(({ type }) => type === 'submodule').map(({ path }) => path);
  return new Tree(files, links, { folders: [], submodules });
}
