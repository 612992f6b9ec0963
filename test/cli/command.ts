import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll } from 'vitest';
import { bundle } from '../../scripts/bundle.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

// Each test file bundles the source afresh, in a place from which the dependencies resolve.
let folder = '';
beforeAll(async () => {
  mkdirSync(join(ROOT, 'node_modules/.cache'), { recursive: true });
  folder = mkdtempSync(join(ROOT, 'node_modules/.cache/command-'));
  await bundle(folder);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export const commandFile = () => join(folder, 'cli.js');

interface Options {
  cwd?: string;
  input?: string | Uint8Array;
  env?: Record<string, string>;
}

/** Starts the real command. `finished` resolves when it has ended. */
export function start(args: readonly string[], { cwd = ROOT, input = '', env = {} }: Options = {}) {
  const child = spawn(process.execPath, [commandFile(), ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  const finished = once(child, 'close').then(([status]) => ({ status: status as number | null, ...output }));
  return { child, finished };
}

export function stuckcheck(args: readonly string[], options?: Options) {
  return start(args, options).finished;
}
