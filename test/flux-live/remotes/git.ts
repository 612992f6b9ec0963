import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { output } from './archives.js';
import type { Commit, Contents } from './contents.js';
import type { Reply, Request } from './port.js';

type History = Pick<Contents, 'head' | 'commits' | 'branches' | 'tags' | 'assumedTags' | 'editions'> & {
  readonly spec: Pick<Contents['spec'], 'refs'>;
};

const HISTORY = 'refs/all/history';
const UPLOAD = ['-c', 'pack.threads=1', 'upload-pack', '--stateless-rpc'];
const EPOCH = 1_700_000_000;
const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
const isRefName = (name: string): boolean => /^\w([\w+-]|[./]\w)*$/.test(name);

/** Fixed dates give a commit the same hash each time that the history is imported. */
function imported({ number, tree }: Commit): string {
  const files = Object.entries(tree).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
  const header = `commit ${HISTORY}\nmark :${number}\ncommitter Dev <dev@example.com> ${EPOCH + number} +0000\n`;
  return `${header}${data(`commit ${number}`)}deleteall\n${files.join('')}`;
}

function refsOf({ head, spec, branches, tags, assumedTags }: History): (readonly [string, Commit | undefined])[] {
  const others = (spec.refs ?? []).filter((ref) => /^refs\/(?!heads\/|tags\/)/.test(ref));
  return [
    ...[...branches.map((name) => `refs/heads/${name}`), ...others].map((ref) => [ref, head] as const),
    ...assumedTags.map((name) => [`refs/tags/${name}`, head] as const),
    ...[...tags].map(([name, commit]) => [`refs/tags/${name}`, commit] as const),
  ];
}

/** Git's smart HTTP protocol, for reading. */
export class GitHost {
  private latest?: { readonly edition: number; readonly built: Promise<{ folder: string; refs: Buffer }> };

  constructor(
    private readonly contents: History,
    private readonly parent: string,
  ) {}

  /** The repository as it is now, imported when it is first needed. */
  current(): Promise<{ folder: string; refs: Buffer }> {
    const edition = this.contents.editions.length;
    if (this.latest?.edition !== edition) this.latest = { edition, built: this.build() };
    return this.latest.built;
  }

  async firstCommit(): Promise<string> {
    const { folder } = await this.current();
    return String(await output('git', ['-C', folder, 'rev-list', '--all', '--max-parents=0'])).trim();
  }

  async answer({ method, headers, body }: Request): Promise<Reply> {
    const { folder, refs } = await this.current();
    if (method === 'GET') {
      const type = 'application/x-git-upload-pack-advertisement';
      return {
        headers: { 'content-type': type },
        body: Buffer.concat([Buffer.from('001e# service=git-upload-pack\n0000'), refs]),
      };
    }
    const wanted = headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body;
    const pack = await output('git', [...UPLOAD, folder], wanted);
    return { headers: { 'content-type': 'application/x-git-upload-pack-result' }, body: pack };
  }

  private async build(): Promise<{ folder: string; refs: Buffer }> {
    const resets = refsOf(this.contents)
      .filter(([ref, commit]) => commit && isRefName(ref))
      .map(([ref, commit]) => `reset ${ref}\nfrom :${commit?.number}\n\n`);
    const history = [...this.contents.commits.map(imported), ...resets].join('');
    const folder = mkdtempSync(join(this.parent, 'git-'));
    await output('git', [
      'init',
      '--quiet',
      '--bare',
      '--template=',
      `--initial-branch=${this.contents.branches.find(isRefName) ?? 'master'}`,
      folder,
    ]);
    await output('git', ['-C', folder, 'fast-import', '--quiet'], history);
    return { folder, refs: await output('git', [...UPLOAD, '--advertise-refs', folder]) };
  }
}
