import { posix } from 'node:path';
import type { Files } from '../../remotes/content.js';
import { isPrebuiltPath } from '../../remotes/prebuilt.js';

/** A path within an artifact, which it can't leave: no leading or trailing slash, and empty for the root. */
export function cleanPath(path: string | undefined): string {
  return posix.normalize(`/${path ?? ''}`).replace(/^\/|\/$/g, '');
}

export function isUnder(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

export function filterFiles(files: Files, keep: (path: string) => boolean): Files {
  return Object.fromEntries(Object.entries(files).filter(([path]) => isPrebuiltPath(path) || keep(cleanPath(path))));
}

/** The files at or under `from`, moved to `to`. */
export function moved(files: Files, from: string, to: string): Files {
  return Object.fromEntries(
    Object.entries(files)
      .filter(([path]) => !isPrebuiltPath(path) && isUnder(cleanPath(path), from))
      .map(([path, manifests]) => [cleanPath(`${to}/${cleanPath(path).slice(from.length)}`), manifests]),
  );
}
