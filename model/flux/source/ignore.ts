// Source: fluxcd/pkg sourceignore/v0.18.0, and artifact/v0.18.1 storage/filter.go.
import { posix } from 'node:path';
import type { Files } from '../../remotes/content.js';
import { isIgnoreFile, rulesIn } from '../../remotes/ignore-file.js';
import { type PathMatcher, pathMatcher } from './ignore-pattern.js';
import { cleanPath, filterFiles, isUnder } from './tree.js';

const VERSION_CONTROL = ['.git/', '.gitignore', '.gitmodules', '.gitattributes'];
const DEFAULTS = [
  ...['*.jpg', '*.jpeg', '*.gif', '*.png', '*.wmv', '*.flv', '*.tar.gz', '*.zip'],
  ...['.github/', '.circleci/', '.travis.yml', '.gitlab-ci.yml', 'appveyor.yml', '.drone.yml', 'cloudbuild.yaml'],
  ...['codeship-services.yml', 'codeship-steps.yml', '.goreleaser.yml', '.sops.yaml', '.flux.yaml'],
];

/** The path of a folder ends with a slash. */
type Matcher = (path: string) => boolean;
type Rule = { readonly keeps: boolean; readonly matches: PathMatcher };
export type IgnoreFile = readonly [path: string, text: string];

/** `folder` holds the file that the line is from. */
function ruleOf(line: string, folder: readonly string[] = []): Rule {
  const matches = pathMatcher(line.replace(/^!/, ''));
  return {
    keeps: line.startsWith('!'),
    matches: (path, isFolder) =>
      folder.every((name, index) => path[index] === name) && matches(path.slice(folder.length), isFolder),
  };
}

const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

const ALWAYS = VERSION_CONTROL.map((line) => ruleOf(line));
const BY_DEFAULT = DEFAULTS.map((line) => ruleOf(line));

function rulesOf(ignoreFiles: readonly IgnoreFile[], specIgnore = ''): Rule[] {
  const outermostFirst = [...ignoreFiles].sort(([a], [b]) => a.length - b.length);
  return [...outermostFirst, ['', specIgnore]].flatMap(([path, text]) =>
    text
      .split(/\r?\n/)
      .filter((line) => line.trim() && !line.startsWith('#'))
      .map((line) => ruleOf(line, segmentsOf(path).slice(0, -1))),
  );
}

/** Unlike in Git, the last pattern that matches decides, even below an excluded folder. */
function keptBy(rules: readonly Rule[]): Matcher {
  return (path) => {
    const segments = segmentsOf(path);
    return rules.findLast(({ matches }) => matches(segments, path.endsWith('/')))?.keeps ?? true;
  };
}

/** Which paths get into the artifact of a Git or OCI source. Any pattern of the user's own replaces the defaults. */
export function archiveFilter(ignoreFiles: readonly IgnoreFile[], specIgnore: string | undefined): Matcher {
  const own = rulesOf(ignoreFiles, specIgnore);
  return keptBy([...ALWAYS, ...(own.length > 0 ? own : BY_DEFAULT)]);
}

export const ignoreFilesIn = (files: Files): IgnoreFile[] =>
  Object.keys(files)
    .filter(isIgnoreFile)
    .map((path) => [cleanPath(path), rulesIn(files[path]) ?? '']);

function foldersOf(path: string): string[] {
  const folder = cleanPath(posix.dirname(path));
  return folder === '' ? [] : [folder, ...foldersOf(folder)];
}

/** What a Git or OCI source archives. A folder whose files are all ignored is still there, and `.keep` stands for it. */
export function archived(files: Files, specIgnore: string | undefined): Files {
  const isKept = archiveFilter(ignoreFilesIn(files), specIgnore);
  const kept = filterFiles(files, (path) => !isIgnoreFile(path) && isKept(path));
  const isEmpty = (folder: string): boolean => !Object.keys(kept).some((path) => isUnder(cleanPath(path), folder));
  const emptied = Object.keys(files)
    .filter((path) => !Object.hasOwn(kept, path))
    .flatMap(foldersOf)
    .filter((folder) => isKept(`${folder}/`) && isEmpty(folder));
  return { ...kept, ...Object.fromEntries(emptied.map((folder) => [`${folder}/.keep`, []])) };
}

/** What a Bucket fetches. It has no default rules, and reads only the .sourceignore at its root. */
export function listed(files: Files, prefix: string, specIgnore: string | undefined): Files {
  const atRoot = ignoreFilesIn(files).filter(([path]) => !path.includes('/'));
  const isKept = keptBy(rulesOf(atRoot, specIgnore));
  return filterFiles(files, (path) => path.startsWith(prefix) && !isIgnoreFile(path) && isKept(path));
}
