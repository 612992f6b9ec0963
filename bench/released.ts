import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratch } from './measure.js';

/** The first release, which the figures are compared with. */
export const RELEASED = process.env.BASELINE ?? 'cce6fdc';

/** A checkout of that commit, built with its own dependencies, and with today's workloads in it. */
export function releasedCheckout(): string {
  const folder = join(scratch, 'released');
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  const archive = join(scratch, 'released.tar');
  execFileSync('git', ['archive', '--output', archive, RELEASED], { cwd: ROOT });
  execFileSync('tar', ['-xf', archive], { cwd: folder });
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'], { cwd: folder });
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { cwd: folder });
  cpSync(join(ROOT, 'bench', 'workloads'), join(folder, 'bench', 'workloads'), { recursive: true });
  return folder;
}
