import { posix } from 'node:path';
import ignore from 'ignore';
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

/** Without what `spec.ignore`, in the syntax of .gitignore, leaves out. */
export function withoutIgnored(files: Files, rules: string | undefined): Files {
  if (!rules) return files;
  const matcher = ignore({ ignorecase: false }).add(rules);
  // Unlike Git, Flux matches each file alone, so a later rule can bring back a file of an excluded folder.
  const single = rules.split(/\r?\n/).map((rule) => ({
    keeps: rule.startsWith('!'),
    matcher: ignore({ ignorecase: false }).add(rule.replace(/^!/, '')),
  }));
  return filterFiles(files, (path) => {
    if (!ignore.isPathValid(path) || !matcher.ignores(path)) return true;
    return single.filter((rule) => rule.matcher.ignores(path)).at(-1)?.keeps ?? false;
  });
}

/** The files at or under `from`, moved to `to`. */
export function moved(files: Files, from: string, to: string): Files {
  return Object.fromEntries(
    Object.entries(files)
      .filter(([path]) => !isPrebuiltPath(path) && isUnder(cleanPath(path), from))
      .map(([path, manifests]) => [cleanPath(`${to}/${cleanPath(path).slice(from.length)}`), manifests]),
  );
}
