// Source: source-watcher v2.2.1 internal/builder/builder.go.
import { posix } from 'node:path';
import picomatch from 'picomatch/posix.js';
import { entryOf, type Files } from '../../remotes/content.js';
import { isPrebuiltPath } from '../../remotes/prebuilt.js';
import { cleanPath, isUnder } from './tree.js';

export type CopyOperation = { readonly from: string; readonly to: string; readonly exclude?: readonly string[] };
type Failure = { readonly error: string };

const GLOB = /[*?[\]]/;

/** The alias of the source that an operation reads. */
export const aliasOf = ({ from }: CopyOperation): string => /^@([^/]*)/.exec(from)?.[1] ?? '';

const patternOf = ({ from }: CopyOperation): string => cleanPath(from.replace(/^@[^/]*/, ''));

/** The file or folder that an operation names, or the folder in which its pattern starts. */
export const selectionRoot = (operation: CopyOperation): string =>
  cleanPath(patternOf(operation).replace(/[^/]*[*?[\]].*/s, ''));

/** Where one operation puts each of a source's `paths`. `staged` are the files that the artifact has so far. */
export function planCopy(
  operation: CopyOperation,
  paths: readonly string[],
  staged: readonly string[],
): [from: string, to: string][] | Failure {
  const { to, exclude = [] } = operation;
  if (!to.startsWith('@artifact/')) return { error: "destination must start with '@artifact/'" };
  const pattern = patternOf(operation);
  const root = selectionRoot(operation);
  const target = cleanPath(to.slice('@artifact'.length));
  const isKept = (path: string): boolean => !isExcluded(path, root, exclude);
  const below = (folder: string, path: string): string => cleanPath(`${target}/${path.slice(folder.length)}`);
  if (!GLOB.test(pattern)) {
    const found = paths.filter((path) => isUnder(path, pattern));
    if (found.length === 0) return { error: `source '${pattern}' does not exist` };
    const isFolder = to.endsWith('/') || staged.some((path) => path !== target && isUnder(path, target));
    const parent = cleanPath(posix.dirname(pattern));
    return found.filter(isKept).map((path) => [path, path === pattern && !isFolder ? target : below(parent, path)]);
  }
  // Go's fs.Glob reads ** as *, and a folder that matches is copied whole.
  const matches = picomatch(pattern.replace(/\*+/g, '*'), { dot: true, nobrace: true, noextglob: true });
  const depth = pattern.split('/').length;
  const found = paths.filter((path) => matches(path.split('/').slice(0, depth).join('/')));
  const where = `pattern '${pattern}' in source '${aliasOf(operation)}'`;
  if (found.length === 0) return { error: `no files match ${where}` };
  const kept = found.filter(isKept);
  if (kept.length === 0) return { error: `all files matching ${where} were excluded` };
  return kept.map((path) => [path, below(pattern === `${root}/**` ? root : '', path)]);
}

/** A pattern can match the file or a folder above it, by its path in the source, its path below `root` or its name. */
function isExcluded(file: string, root: string, patterns: readonly string[]): boolean {
  if (patterns.length === 0) return false;
  const matches = picomatch(patterns.filter(Boolean), { dot: true });
  for (let path = file; path !== '.' && (path !== root || path === file); path = posix.dirname(path)) {
    if ([path, cleanPath(path.slice(root.length)), posix.basename(path)].some((form) => matches(form))) return true;
  }
  return false;
}

/** An ArtifactGenerator's copy operations, in order. */
export function applyCopies(
  operations: readonly CopyOperation[],
  sources: Readonly<Record<string, Files>>,
): { readonly files: Files } | Failure {
  const files: Record<string, Files[string]> = {};
  for (const operation of operations) {
    const source = entryOf(sources, aliasOf(operation));
    const written = Object.entries(source ?? {}).filter(([path]) => !isPrebuiltPath(path));
    const byPath = new Map(written.map(([path, manifests]) => [cleanPath(path), manifests]));
    const plan = source
      ? planCopy(operation, [...byPath.keys()], Object.keys(files))
      : { error: `source alias '${aliasOf(operation)}' not found` };
    if ('error' in plan) {
      return { error: `failed to apply copy operation from '${operation.from}' to '${operation.to}': ${plan.error}` };
    }
    for (const [from, to] of plan) files[to] = byPath.get(from) ?? [];
  }
  return { files };
}
