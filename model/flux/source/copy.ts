import { posix } from 'node:path';
import picomatch from 'picomatch/posix.js';
import { entryOf, type Files } from '../../remotes/content.js';
import { cleanPath, filterFiles, isUnder, moved } from './tree.js';

export type CopyOperation = { readonly from: string; readonly to: string; readonly exclude?: readonly string[] };
export type Copied = { readonly files: Files } | { readonly error: string };

const matches = (path: string, glob: string): boolean => glob !== '' && picomatch(glob, { dot: true })(path);

/** An ArtifactGenerator's copy operations, in order. Source: source-watcher v2.2.1 internal/builder/builder.go. */
export function applyCopies(operations: readonly CopyOperation[], sources: Readonly<Record<string, Files>>): Copied {
  let files: Files = {};
  for (const operation of operations) {
    const copied = copy(operation, sources);
    if ('error' in copied) {
      return { error: `failed to apply copy operation from '${operation.from}' to '${operation.to}': ${copied.error}` };
    }
    files = { ...files, ...copied.files };
  }
  return { files };
}

function copy({ from, to, exclude = [] }: CopyOperation, sources: Readonly<Record<string, Files>>): Copied {
  const [, alias = '', rest = ''] = /^@([^/]*)\/(.*)$/.exec(from) ?? [];
  const source = entryOf(sources, alias);
  if (!source) return { error: `source alias '${alias}' not found` };
  if (!/^@artifact\//.test(to)) return { error: "destination must start with '@artifact/'" };
  const [pattern, destination] = [cleanPath(rest), cleanPath(to.slice('@artifact'.length))];
  const isGlob = /[*?[\]]/.test(pattern);
  const selected = filterFiles(source, (path) =>
    isGlob ? matches(path, pattern) || matches(path, `${pattern}/**`) : isUnder(path, pattern),
  );
  if (Object.keys(selected).length === 0) {
    return {
      error: isGlob ? `no files match pattern '${pattern}' in source '${alias}'` : `source '${pattern}' does not exist`,
    };
  }
  const kept = filterFiles(selected, (path) => !exclude.some((glob) => isExcluded(path, glob)));
  if (isGlob) return { files: moved(kept, /^([^*?[\]]*)\/\*\*$/.exec(pattern)?.[1] ?? '', destination) };
  const renamesFile = !to.endsWith('/') && Object.keys(selected).some((path) => cleanPath(path) === pattern);
  return { files: moved(kept, pattern, renamesFile ? destination : `${destination}/${posix.basename(pattern)}`) };
}

/** A pattern may be relative to the source or to the folder being copied. */
function isExcluded(path: string, glob: string): boolean {
  return matches(path, glob) || matches(path, `**/${glob}`);
}
