import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { rulesIn } from '../../../model/remotes/ignore-file.js';
import type { Manifests } from '../../../model/world/action.js';

/** Texts by path. */
export type Tree = Readonly<Record<string, string>>;

export const sha256 = (data: Buffer | string): string => createHash('sha256').update(data).digest('hex');

/** What a program prints. It gets none of the user's settings. */
export async function output(program: string, args: readonly string[], input: Buffer | string = ''): Promise<Buffer> {
  const child = spawn(program, args, { env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' } });
  child.stdin.on('error', () => {}).end(input);
  const [out, errors, [code]] = await Promise.all([buffer(child.stdout), buffer(child.stderr), once(child, 'exit')]);
  if (code !== 0 && out.length === 0) throw new Error(String(errors).trim());
  return out;
}

export function textOf(path: string, manifests: Manifests): string {
  const rules = rulesIn(manifests);
  if (rules !== undefined) return rules;
  if (path.endsWith('.json')) return manifests.map((manifest) => JSON.stringify(manifest)).join('\n');
  const options = { aliasDuplicateObjects: false, lineWidth: 0, compat: 'yaml-1.1' } as const;
  return manifests.map((manifest) => stringify(manifest, options)).join('---\n');
}

export const chartFile = (name: string, version: string): string => stringify({ apiVersion: 'v2', name, version });

export function chartTree(folder: string, name: string, version: string, manifests: Manifests): Tree {
  return {
    [join(folder, 'Chart.yaml')]: chartFile(name, version),
    [join(folder, 'values.yaml')]: '{}\n',
    [join(folder, 'templates/all.yaml')]: textOf('', manifests),
  };
}

async function pack(tree: Tree): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'stuckcheck-tar-'));
  const files = Object.entries(tree).map(([path, text]) => [join('/', path).slice(1), text] as const);
  for (const [path, text] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  const names = files.map(([path]) => `${path}\0`).join('');
  return output('tar', ['-czf', '-', '-C', folder, '--null', '-T', '-'], names).finally(() =>
    rm(folder, { recursive: true }),
  );
}

const packed = new Map<string, Promise<Buffer>>();

/** The same tree gives the same bytes, so that a digest changes only with the content. */
export function archive(tree: Tree): Promise<Buffer> {
  const key = sha256(JSON.stringify(tree));
  const bytes = packed.get(key) ?? pack(tree);
  packed.set(key, bytes);
  return bytes;
}

export const chartArchive = (name: string, version: string, manifests: Manifests): Promise<Buffer> =>
  archive(chartTree(name, name, version, manifests));
