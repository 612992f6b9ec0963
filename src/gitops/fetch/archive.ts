import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import type { ReadEntry } from 'tar';
import { joinInside, Tree, type TreeFile } from '../read/tree.js';

const MOST_UNPACKED_BYTES = 2 ** 29;

export class BadArchive extends Error {}

/** The regular files of a .tgz, in memory. Links are left out, as Flux does. @throws BadArchive */
export function unpack(archive: Buffer, originOf: (path: string) => string): Tree {
  // Few repositories have an archive, so the library is loaded when one is met.
  const { Parser }: typeof import('tar') = createRequire(import.meta.url)('tar');
  const files = new Map<string, TreeFile>();
  const onReadEntry = (entry: ReadEntry): void => {
    const path = joinInside('.', entry.path.replaceAll('\\', '/'));
    if (path === undefined) throw new BadArchive('a path in it leaves the archive');
    const chunks: Buffer[] = [];
    entry.on('data', (chunk) => chunks.push(chunk));
    if (entry.type === 'File') files.set(path, { origin: originOf(path), read: () => Buffer.concat(chunks) });
  };
  try {
    const parser = new Parser({ strict: true, onReadEntry });
    parser.on('error', (error) => {
      throw error;
    });
    parser.end(gunzipSync(archive, { maxOutputLength: MOST_UNPACKED_BYTES }));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const isTooLarge = code === 'ERR_BUFFER_TOO_LARGE';
    throw new BadArchive(isTooLarge ? `it unpacks to more than ${MOST_UNPACKED_BYTES / 2 ** 20} MiB` : message);
  }
  return new Tree(files);
}

/** The files below a folder, by their path from it. */
export function subtree(tree: Tree, folder: string): Tree {
  if (folder === '.') return tree;
  const below = <Entry>(entries: ReadonlyMap<string, Entry>): Map<string, Entry> =>
    new Map(
      [...entries].flatMap(([path, entry]) =>
        path.startsWith(`${folder}/`) ? [[path.slice(folder.length + 1), entry] as const] : [],
      ),
    );
  return new Tree(below(tree.files), below(tree.links));
}
