import { hasField } from '../../../model/flux/crds.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { archiveFilter, type IgnoreFile } from '../../../model/flux/source/ignore.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { isIgnoreFile } from '../../../model/remotes/ignore-file.js';
import { listAt } from './fields.js';
import { isInside, joinInside, type Tree } from './tree.js';

/** The part of a commit that a source puts in its artifact. */
export function artifactTreeOf(commit: Tree, source: KubeObject): Tree {
  const sparse = listAt(source, 'spec', 'sparseCheckout').map((folder) => joinInside('.', String(folder)) ?? '.');
  const isCheckedOut = (path: string): boolean =>
    sparse.length === 0 || sparse.some((folder) => isInside(path, folder));
  const ignoreFiles = [...commit.files]
    .filter(([path]) => isIgnoreFile(path) && isCheckedOut(path))
    .map(([path, file]): IgnoreFile => [path, file.read().toString()]);
  const isKept = archiveFilter(ignoreFiles, textAt(source, 'spec', 'ignore'));
  // Source: source-controller v1.9.4 internal/controller/gitrepository_controller.go, `gitCheckout`.
  const kind = commit.outline.submodules.length > 0 ? fluxKindOf(source) : undefined;
  const isShallow =
    kind !== undefined && hasField(kind, 'recurseSubmodules') && source.spec?.recurseSubmodules !== true;
  const isLeftOut = (path: string): boolean =>
    isShallow && commit.outline.submodules.some((folder) => path.startsWith(`${folder}/`));
  const isArchived = (path: string, asWritten = path): boolean =>
    isCheckedOut(path) && !isLeftOut(path) && isKept(asWritten);
  // The archive has an entry for each folder, so one whose files are all ignored is still there.
  return commit.filter(isArchived, (folder) => isArchived(folder, `${folder}/`));
}
