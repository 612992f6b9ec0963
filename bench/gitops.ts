import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeRepository } from './gitops-repository.js';
import {
  type Cost,
  heading,
  interleaved,
  isAsked,
  mustBe,
  once,
  resultOf,
  scratch,
  seconds,
  stuckcheck,
  target,
} from './measure.js';
import { RELEASED, releasedCheckout } from './released.js';

/** As many Flux objects as fluxcd/flux2-kustomize-helm-example has. */
const SAMPLE_SIZE = 12;

function check(name: string, folder: string): Cost {
  const [cost] = interleaved(stuckcheck(['check', folder, '--no-remedies', '--timeout', '5m']));
  mustBe(`the verdict of ${name}`, resultOf(cost).verdict, 'holds');
  return cost;
}

const generated = (size: number): string => writeRepository(join(scratch, `repository-${size}`), size);

/** One value of one release changes in the largest repository. */
function benchChange(): void {
  const root = join(scratch, 'changed');
  const cluster = writeRepository(root, 500);
  const git = (...args: string[]): Buffer =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd: root });
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--no-gpg-sign', '--message=base');
  const file = join(root, 'apps', 'team-3', 'team-3-app-0', 'app.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('replicas: 2', 'replicas: 3'));
  const coldStart = [process.execPath, 'dist/cli.js', 'check', cluster, '--no-remedies', '--timeout', '10m'];
  const [change, released] = interleaved(stuckcheck(['check', cluster, '--base', 'HEAD']), () =>
    once([...coldStart, '--format', 'json'], { cwd: releasedCheckout() }),
  );
  const result = resultOf(change);
  mustBe('the verdict of the change', result.verdict, 'holds');
  mustBe('what it updates', String(result.change?.updates), 'HelmRelease/team-3/team-3-app-0');
  mustBe(`the verdict of the cold start at ${RELEASED}`, resultOf(released).verdict, 'holds');
  const time = `${seconds(change.cpu)} of CPU, of a fifth of ${seconds(released.cpu)} for the cold start at ${RELEASED}`;
  const isMet = 5 * change.cpu <= released.cpu && change.megabytes <= 500;
  target(`a change to one file of those 500: ${time}; ${Math.round(change.megabytes)} MB of 500`, isMet);
}

/** `SAMPLES` names cluster folders of your own, with commas between. */
function benchColdStarts(): void {
  const samples = (process.env.SAMPLES?.split(',') ?? []).map((folder) => [folder, folder] as const);
  for (const [name, folder] of [[`${SAMPLE_SIZE} Flux objects`, generated(SAMPLE_SIZE)] as const, ...samples]) {
    const { wall } = check(name, folder);
    target(`${name}: ${seconds(wall)} of 5`, wall <= 5);
  }
  const [medium, large] = [check('50 objects', generated(50)), check('500 objects', generated(500))];
  const figures = `${seconds(large.wall)} of 60, ${Math.round(large.megabytes)} MB of 2048`;
  target(`500 Flux objects: ${figures}`, large.wall <= 60 && large.megabytes <= 2048);
  target(`50 Flux objects: ${seconds(medium.wall)}, at least a twelfth of that`, large.wall <= 12 * medium.wall);
}

/** Needs kustomize on PATH. */
export function benchRepositories(): void {
  heading('GitOps repositories');
  if (isAsked('cold starts')) benchColdStarts();
  if (isAsked('a change')) benchChange();
}
