import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Report, Result } from '../src/report/report.js';

export interface Cost {
  readonly wall: number;
  /** User and system seconds, from launch to exit. */
  readonly cpu: number;
  readonly megabytes: number;
  readonly output: string;
}

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), 'stuckcheck-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const REPEATS = Number(process.env.REPEATS ?? 3);
/** A run of more CPU seconds than this is made only once. */
const LONG = 15;

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** Runs a program once, under GNU time. */
export function once(command: readonly string[], options: { cwd?: string; env?: Record<string, string> } = {}): Cost {
  const file = join(scratch, 'time');
  const { stdout, stderr, error } = spawnSync('time', ['-q', '-f', '%e %U %S %M', '-o', file, ...command], {
    cwd: options.cwd ?? ROOT,
    // Node would parse these certificates at every launch, for 50 ms, and nothing here uses the network.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...options.env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (error) throw new Error(`the benchmarks need GNU time (Debian: apt-get install time): ${error.message}`);
  const [wall = 0, user = 0, system = 0, kilobytes = 0] = readFileSync(file, 'utf8').trim().split(' ').map(Number);
  return { wall, cpu: user + system, megabytes: kilobytes / 1024, output: stdout || stderr };
}

/** The medians of several runs of each, taken in turn so that a busy moment hits all alike. */
export function interleaved<const Runs extends readonly (() => Cost)[]>(
  ...runs: Runs
): { [Index in keyof Runs]: Cost } {
  const first = runs.map((run) => run());
  const again = (): Cost[] => first.map((cost, index) => (cost.cpu > LONG ? cost : (runs[index] as () => Cost)()));
  const rounds = [first, ...Array.from({ length: REPEATS - 1 }, again)];
  const costs = runs.map((_, index): Cost => {
    const own = rounds.map((round) => round[index] as Cost);
    const of = (figure: 'wall' | 'cpu' | 'megabytes'): number => median(own.map((cost) => cost[figure]));
    return { wall: of('wall'), cpu: of('cpu'), megabytes: of('megabytes'), output: own[0]?.output ?? '' };
  });
  return costs as { [Index in keyof Runs]: Cost };
}

export function stuckcheck(args: readonly string[], env?: Record<string, string>): () => Cost {
  return () =>
    once([process.execPath, process.env.STUCKCHECK_CLI ?? 'dist/cli.js', ...args, '--format', 'json'], { env });
}

export function resultOf({ output }: Cost): Result {
  return (JSON.parse(output) as Report).results[0] as Result;
}

export function heading(text: string): void {
  console.log(`\n${text}`);
}

/** A missed target is shown, and only a wrong answer fails the run: times depend on the machine. */
export function target(text: string, isMet: boolean): void {
  console.log(`  ${isMet ? 'met   ' : 'MISSED'}  ${text}`);
}

export function mustBe<Value>(what: string, found: Value, expected: Value): void {
  if (found === expected) return;
  console.log(`  WRONG   ${what} is ${found}, not ${expected}`);
  process.exitCode = 1;
}

export const seconds = (value: number): string => `${value.toFixed(2)} s`;

/** `ROWS` is a pattern that picks some rows by their names. */
export const isAsked = (name: string): boolean => new RegExp(process.env.ROWS ?? '').test(name);
