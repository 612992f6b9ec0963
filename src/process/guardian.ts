import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Reads `+ID` and `-ID` lines. When its input ends, it kills the process groups that are left, and removes the folder. */
const SCRIPT = `
const groups = new Set();
require('node:readline').createInterface(process.stdin)
  .on('line', (line) => groups[line[0] === '+' ? 'add' : 'delete'](Number(line.slice(1))))
  .on('close', () => {
    for (const group of groups) try { process.kill(-group, 'SIGKILL'); } catch {}
    require('node:fs').rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 5 });
  });`;

/**
 * Ends the programs when stuckcheck ends. No handler in this process could promise that, since a worker thread is
 * ended without warning, and nothing hears SIGKILL. A pipe closes in either case, so a small process waits for that.
 */
export class Guardian {
  /** For the programs' files. Only this user can read it. */
  readonly folder = mkdtempSync(join(tmpdir(), 'stuckcheck-'));
  private readonly child = spawn(process.execPath, ['-e', SCRIPT, this.folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
  });

  constructor() {
    this.child.on('error', () => {}).unref();
    this.child.stdin.on('error', () => {});
  }

  guard(group: number): void {
    this.child.stdin.write(`+${group}\n`);
  }

  /** The system may give the number to another process from now on. */
  forget(group: number): void {
    this.child.stdin.write(`-${group}\n`);
  }

  close(): void {
    this.child.stdin.end();
    removeFolder(this.folder);
  }
}

export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A program may leave files that can't be removed. That is no reason to lose its result.
  }
}
