import { expect, it } from 'vitest';
import { compileCluster } from '../../src/gitops/compile.js';
import { allManifests } from '../../src/scenario/scenario-manifests.js';
import { hasKustomize, kustomization, overlay, repository } from './repository.js';

it.skipIf(!hasKustomize).each([
  ['a literal without a key', { literals: ['CANARY998877'] }, /literal sources \(hidden\), expected key=value$/],
  ['a repeated key', { envs: ['twice.env'] }, /repeats the key `TOKEN`$/],
  ['a missing env file', { envs: ['gone.env'] }, /\[gone\.env\]: \(hidden\), no such file or directory$/],
])('gives the cause of %s, and no secret', async (_, generator, cause) => {
  const { cluster } = repository({
    'clusters/prod/sync.yaml': kustomization('apps'),
    'apps/kustomization.yaml': overlay({ secretGenerator: [{ name: 'login', ...generator }] }),
    'apps/twice.env': 'TOKEN=CANARY1\nTOKEN=CANARY2\n',
  });
  const scenario = await compileCluster(cluster);
  expect(allManifests(scenario).find(({ kind }) => kind === 'BuildFailure').message).toMatch(cause);
  expect(JSON.stringify(scenario)).not.toContain('CANARY');
});
