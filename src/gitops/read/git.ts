import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { InputError } from '../../scenario/input-error.js';

export interface GitEntry {
  readonly type: 'file' | 'link' | 'submodule';
  readonly id: string;
  readonly path: string;
}

const ENTRY_TYPES: Readonly<Record<string, GitEntry['type']>> = { '120000': 'link', '160000': 'submodule' };

/** Standard output, or undefined if git is missing or says no. Nothing that is run here writes to the repository. */
function git(folder: string, args: readonly string[], input?: string): Buffer | undefined {
  const safely = ['--no-optional-locks', '-c', 'core.fsmonitor=false'];
  const { status, stdout } = spawnSync('git', [...safely, ...args], { cwd: folder, input, maxBuffer: 2 ** 31 - 1 });
  return status === 0 ? stdout : undefined;
}

function records(output: Buffer | undefined): string[] {
  return output?.toString().split('\0').filter(Boolean) ?? [];
}

/** What `git add --all` would leave in the index below `folder`. Empty outside a repository. */
export function listWorkingFiles(folder: string): string[] {
  return records(git(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
}

export function originUrl(folder: string): string | undefined {
  return git(folder, ['config', '--get', 'remote.origin.url'])?.toString().trim();
}

export function listCommit(folder: string, ref: string): GitEntry[] {
  if (!git(folder, ['rev-parse', '--git-dir'])) {
    throw new InputError('--base needs git on PATH, and a folder that is in a Git repository', { file: folder });
  }
  const commit = git(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if (!commit) {
    throw new InputError(`--base: no commit is named "${ref}". If the clone is shallow, fetch that commit first`);
  }
  return records(git(folder, ['ls-tree', '-r', '-z', commit.toString().trim()])).map((record) => {
    const tab = record.indexOf('\t');
    const [mode = '', , id = ''] = record.slice(0, tab).split(' ');
    return { type: ENTRY_TYPES[mode] ?? 'file', id, path: record.slice(tab + 1) };
  });
}

/** The commits before one, along first parents, newest first. A shallow clone has fewer. */
export function earlierCommits(folder: string, ref: string, most: number): string[] {
  const args = ['rev-list', '--first-parent', '--skip=1', `--max-count=${most}`, '--end-of-options', ref, '--'];
  return git(folder, args)?.toString().split('\n').filter(Boolean) ?? [];
}

/** The commit that the index has for each submodule. */
export function submoduleCommits(folder: string): Map<string, string> {
  const entries = records(git(folder, ['ls-files', '-z', '--stage'])).map((record) =>
    /^160000 (\w+) \d\t(.*)/s.exec(record),
  );
  return new Map(entries.flatMap((match) => (match ? [[match[2] ?? '', match[1] ?? '']] : [])));
}

/** The id that Git gives this content, in a repository whose ids are like `sample`. */
export function blobId(content: Buffer, sample: string): string {
  return createHash(sample.length > 40 ? 'sha256' : 'sha1')
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest('hex');
}

export function readBlobs(folder: string, ids: readonly string[]): Map<string, Buffer> {
  const output = git(folder, ['cat-file', '--batch'], ids.map((id) => `${id}\n`).join('')) ?? Buffer.alloc(0);
  const blobs = new Map<string, Buffer>();
  let offset = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new InputError(`--base: git cannot read object ${id}. Is the clone partial?`);
    blobs.set(id, output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return blobs;
}
