// Time and memory of `stuckcheck check` on generated repositories, and on the cluster folders that are named.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from '../scripts/bundle.js';
import type { Report } from '../src/report/report.js';
import { writeRepository } from './gitops-repository.js';

export interface Measurement {
  readonly name: string;
  readonly verdict: string;
  readonly seconds: number;
  readonly megabytes: number;
  readonly target: string;
  readonly isMet: boolean;
}

const CACHE = fileURLToPath(new URL('../node_modules/.cache', import.meta.url));
const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;
/** As many Flux objects as fluxcd/flux2-kustomize-helm-example has. */
const SAMPLE_SIZE = 12;

function measure(command: string, name: string, folder: string): Omit<Measurement, 'target' | 'isMet'> {
  const start = performance.now();
  const args = [
    '--import',
    REPORT_PEAK,
    command,
    'check',
    folder,
    '--format',
    'json',
    '--no-remedies',
    '--timeout',
    '5m',
  ];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - start) / 1000;
  if (!stdout) throw new Error(stderr);
  const kilobytes = [...stderr.matchAll(/^peak (\d+)/gm)].map(([, peak]) => Number(peak));
  const verdict = (JSON.parse(stdout) as Report).results[0]?.verdict ?? 'none';
  return { name, verdict, seconds, megabytes: Math.max(...kilobytes) / 1024 };
}

/** `samples` are cluster folders that should hold within 5 s. Needs kustomize on PATH. */
export async function measureRepositories(samples: readonly string[] = []): Promise<Measurement[]> {
  mkdirSync(CACHE, { recursive: true });
  const [built, scratch] = [mkdtempSync(join(CACHE, 'bench-')), mkdtempSync(join(tmpdir(), 'stuckcheck-bench-'))];
  try {
    await bundle(built);
    const command = join(built, 'cli.js');
    const generated = (size: number): ReturnType<typeof measure> =>
      measure(command, `${size} Flux objects`, writeRepository(join(scratch, String(size)), size));
    const small = [generated(SAMPLE_SIZE), ...samples.map((folder) => measure(command, folder, folder))];
    const [medium, large] = [generated(50), generated(500)];
    const isFast = large.seconds <= Math.min(60, 12 * medium.seconds) && large.megabytes <= 2048;
    return [
      ...small.map((one) => ({ ...one, target: '5 s', isMet: one.seconds <= 5 })),
      { ...medium, target: 'holds', isMet: true },
      { ...large, target: '60 s, 2 GB, 12 times the time for 50', isMet: isFast },
    ].map((one) => ({ ...one, isMet: one.isMet && one.verdict === 'holds' }));
  } finally {
    for (const folder of [built, scratch]) rmSync(folder, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const measurements = await measureRepositories(process.argv.slice(2));
  for (const { name, verdict, seconds, megabytes, target, isMet } of measurements) {
    console.log(
      `${name}: ${verdict} in ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB (${target}: ${isMet ? 'met' : 'MISSED'})`,
    );
  }
  process.exitCode = measurements.every(({ isMet }) => isMet) ? 0 : 1;
}
