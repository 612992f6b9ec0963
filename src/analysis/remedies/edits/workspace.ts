import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { foldersAmong } from '../../../../model/flux/offered.js';
import type { Scenario } from '../../../../model/world/scenario.js';
import { findLayout } from '../../../gitops/find-root.js';
import { displayPath, type RepositoryLayout, readWorkingTree } from '../../../gitops/read/read-tree.js';
import { maskerOf } from '../../../secrets/masker.js';
import { quoted } from '../upgrade-command.js';
import { fileDiff } from './diff.js';
import type { Change } from './edit.js';
import { FileEdits } from './file-edits.js';

/** The new text of each file, by its name in reports. Undefined for a file that goes. */
export type EditedFiles = ReadonlyMap<string, string | undefined>;

/** Each change parses its file anew. */
const MAX_BYTES = 1024 * 1024;

/** The user's files. They are only read. */
export class Workspace {
  private readonly layout: RepositoryLayout | undefined;
  /** The folder from which reports name files. */
  private readonly top: string;

  constructor(private readonly scenario: Scenario) {
    const { file } = scenario;
    this.layout = file && statSync(file, { throwIfNoEntry: false })?.isDirectory() ? findLayout(file) : undefined;
    this.top = this.layout?.top ?? process.cwd();
  }

  folders(): string[] {
    return this.layout ? foldersAmong(readWorkingTree(this.layout).files.keys()) : [];
  }

  /** Undefined if some change can't be made in them. */
  edited(changes: readonly Change[]): EditedFiles | undefined {
    const edits = new FileEdits(this.scenario, (file) => this.read(file), this.layout);
    return changes.every((change) => edits.make(change)) && edits.texts.size > 0 ? edits.texts : undefined;
  }

  /** The diff, and the command that applies it. Undefined if it would show a secret. */
  patch(files: EditedFiles): { readonly diff: string; readonly command: string } | undefined {
    const paths = [...files.keys()].map((file) => resolve(this.top, file));
    const isBelow = (folder: string): boolean => paths.every((path) => path.startsWith(folder.replace(/[\\/]?$/, sep)));
    // Git applies a diff only to files below the folder that it runs in.
    let base = isBelow(this.top) ? this.top : dirname(paths[0] as string);
    while (!isBelow(base) && base !== dirname(base)) base = dirname(base);
    const masker = maskerOf(this.scenario);
    const diffs = [...files].map(([file, after]) => {
      const name = relative(base, resolve(this.top, file)).replaceAll(sep, '/');
      return fileDiff(name, { before: this.read(file), after }, (text) => masker.mask(text));
    });
    const diff = diffs.map((each) => each?.text).join('');
    if (diffs.includes(undefined) || masker.mask(diff) !== diff) return undefined;
    const folder = displayPath(base);
    const from = folder === '.' ? '' : ` -C ${quoted(folder)}`;
    const flag = diffs.every((each) => each?.hasContext) ? '' : ' --unidiff-zero';
    return { diff, command: `git${from} apply${flag} <<'EOF'\n${diff}EOF` };
  }

  /** Git takes a file in another encoding for binary, so no diff would apply to it. */
  private read(file: string): string | undefined {
    const path = resolve(this.top, file);
    const stats = statSync(path, { throwIfNoEntry: false });
    const bytes = stats?.isFile() && stats.size <= MAX_BYTES ? readFileSync(path) : undefined;
    return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
  }
}
