import { blobId, listCommit, submoduleCommits } from '../read/git.js';
import { originOf, type RepositoryLayout } from '../read/read-tree.js';
import type { Tree, TreeFile } from '../read/tree.js';

/** The files in which the working tree differs from a commit. */
export class ChangedFiles {
  /** By their paths from the root. */
  readonly added: string[] = [];
  readonly modified: string[] = [];
  readonly removed: string[];
  /** All three, as reports name them. */
  readonly origins: ReadonlySet<string>;
  /** The submodules that the change sets to another commit, as reports name them. Their earlier files are not at hand. */
  readonly submodules: readonly string[];

  constructor(
    layout: RepositoryLayout,
    ref: string,
    readonly before: Tree,
    readonly after: Tree,
  ) {
    const entries = listCommit(layout.root, ref);
    const ids = new Map(entries.map(({ path, id }) => [path, id]));
    for (const [path, file] of after.files) {
      const id = ids.get(path);
      if (!before.files.has(path)) this.added.push(path);
      else if (id !== undefined && !isBlob(file, id)) this.modified.push(path);
    }
    this.removed = [...before.files.keys()].filter((path) => !after.files.has(path));
    this.origins = new Set([...this.added, ...this.modified, ...this.removed].map((path) => originOf(layout, path)));
    const submodules = entries.filter(({ type }) => type === 'submodule');
    const commits = submodules.length > 0 ? submoduleCommits(layout.root) : undefined;
    this.submodules = submodules
      .filter(({ path, id }) => (commits?.get(path) ?? id) !== id)
      .map(({ path }) => originOf(layout, path));
  }
}

/** Git may have checked the file out with other line ends. */
function isBlob(file: TreeFile, id: string): boolean {
  const content = file.read();
  if (blobId(content, id) === id) return true;
  return content.includes('\r\n') && blobId(Buffer.from(content.toString().replaceAll('\r\n', '\n')), id) === id;
}
