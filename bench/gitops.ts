import { join } from 'node:path';
import { writeRepository } from './gitops-repository.js';
import { type Cost, heading, interleaved, mustBe, resultOf, scratch, seconds, stuckcheck, target } from './measure.js';

/** As many Flux objects as fluxcd/flux2-kustomize-helm-example has. */
const SAMPLE_SIZE = 12;

function check(name: string, folder: string): Cost {
  const [cost] = interleaved(stuckcheck(['check', folder, '--no-remedies', '--timeout', '5m']));
  mustBe(`the verdict of ${name}`, resultOf(cost).verdict, 'holds');
  return cost;
}

const generated = (size: number): string => writeRepository(join(scratch, `repository-${size}`), size);

/** `SAMPLES` names cluster folders of your own, with commas between. Needs kustomize on PATH. */
export function benchRepositories(): void {
  heading('GitOps repositories');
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
