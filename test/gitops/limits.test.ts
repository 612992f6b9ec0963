import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { compileCluster } from '../../src/gitops/compile.js';
import { run } from '../scenarios/outcome.js';
import { configMap, kustomization, repository } from './repository.js';

const APPS = { 'clusters/prod/apps.yaml': kustomization('apps'), 'apps/a.yaml': configMap('default/a') };

it('refuses a manifest that is too large, and does not take it for a failure of Flux', async () => {
  const { root, cluster } = repository(APPS);
  truncateSync(join(root, 'apps/a.yaml'), 65 * 2 ** 20);
  await expect(compileCluster(cluster)).rejects.toThrow('apps/a.yaml: is larger than the limit of 64 MiB');
});

it('does not pass a repository whose variables never stop changing', async () => {
  const postBuild = { substituteFrom: [{ kind: 'ConfigMap', name: 'vars', optional: true }] };
  const { cluster } = repository({
    'clusters/prod/apps.yaml': kustomization('apps', { postBuild }),
    'apps/a.yaml': configMap('flux-system/vars', { WORD: `a$\{WORD}` }),
  });
  expect((await compileCluster(cluster)).unchecked).toEqual([expect.stringContaining('after 1000 rounds')]);
});

it.each([
  ['', [expect.stringContaining('clusters/prod/stuckcheck.yaml')]],
  ['stuckcheck.yaml\n', []],
])('finds a stuckcheck.yaml that Flux would apply, with %j ignored', async (ignored, explanations) => {
  const { cluster } = repository({ ...APPS, 'clusters/prod/stuckcheck.yaml': 'name: x', '.sourceignore': ignored });
  const { findings } = run(await compileCluster(cluster), 'replay');
  expect(findings.map(({ explanation }) => explanation)).toEqual(explanations);
});
