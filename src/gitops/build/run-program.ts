import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RUN_LIMITS } from './program.js';

export interface Ran {
  readonly stdout: string;
  readonly stderr: string;
  /** How it ended, unless that was well: `exit status 1`, `SIGTERM`. */
  readonly failure?: string;
}

interface RunOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly input?: string;
  readonly signal?: AbortSignal | undefined;
}

/** Runs a program with no shell. It rejects only with the signal's reason. */
export function runProgram(
  [program = '', ...args]: readonly string[],
  { input, ...options }: RunOptions,
): Promise<Ran> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { ...RUN_LIMITS, ...options }, (error, stdout, stderr) => {
      // At the time limit Node drops what it has not read yet, and reports no error if the program had ended well.
      const isCut = !child.stdout?.readableEnded;
      const failure = error
        ? (error.signal ?? `exit status ${error.code}`)
        : isCut && 'its output was not read in time';
      if (options.signal?.aborted) reject(options.signal.reason);
      else resolve({ stdout, stderr, ...(failure && { failure }) });
    });
    // A program that fails early does not read its input.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export async function inTemporaryFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'stuckcheck-')));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
