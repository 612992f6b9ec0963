// Source: fluxcd/pkg sourceignore/sourceignore.go, and source-controller's GitRepository reconciler.
import { posix } from 'node:path';
import ignore from 'ignore';
import { textAt } from '../../../model/flux/kinds/references.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { listAt } from './fields.js';
import { isInside, joinInside, type Tree } from './tree.js';

const VERSION_CONTROL = ['.git/', '.gitignore', '.gitmodules', '.gitattributes'];
const DEFAULTS = [
  ...['*.jpg', '*.jpeg', '*.gif', '*.png', '*.wmv', '*.flv', '*.tar.gz', '*.zip'],
  ...['.github/', '.circleci/', '.travis.yml', '.gitlab-ci.yml', 'appveyor.yml', '.drone.yml', 'cloudbuild.yaml'],
  ...['codeship-services.yml', 'codeship-steps.yml', '.goreleaser.yml', '.sops.yaml', '.flux.yaml'],
];

interface Rule {
  readonly includes: boolean;
  matches(path: string): boolean;
}

/** The part of a commit that a source puts in its artifact. */
export function artifactTreeOf(commit: Tree, source: KubeObject): Tree {
  const ignoreFiles = [...commit.files].filter(([path]) => posix.basename(path) === '.sourceignore');
  const own = [
    ...ignoreFiles
      .sort(([a], [b]) => a.length - b.length)
      .flatMap(([path, file]) => rulesOf(file.read().toString(), posix.dirname(path))),
    ...rulesOf(textAt(source, 'spec', 'ignore') ?? '', '.'),
  ];
  // Any pattern of the user's own replaces the defaults.
  const rules = [...rulesOf([...VERSION_CONTROL, ...(own.length ? [] : DEFAULTS)].join('\n'), '.'), ...own];
  const sparse = listAt(source, 'spec', 'sparseCheckout').map((folder) => joinInside('.', String(folder)) ?? '.');
  // Unlike in Git, the last pattern that matches decides, even below an excluded folder.
  return commit.filter(
    (path) =>
      (sparse.length === 0 || sparse.some((folder) => isInside(path, folder))) &&
      (rules.findLast((rule) => rule.matches(path))?.includes ?? true),
  );
}

function rulesOf(text: string, folder: string): Rule[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() && !line.startsWith('#'));
  const start = folder === '.' ? 0 : folder.length + 1;
  return lines.map((line) => {
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(line.replace(/^!/, ''));
    return {
      includes: line.startsWith('!'),
      matches: (path) => path !== folder && isInside(path, folder) && matcher.ignores(path.slice(start)),
    };
  });
}
