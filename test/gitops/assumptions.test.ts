import { expect, it } from 'vitest';
import { compileCluster } from '../../src/gitops/compile.js';
import { findingsOf, run } from '../scenarios/outcome.js';
import { kustomization, manifest, repository } from './repository.js';

it('says "No schema" of the kinds in a repository, and not of the one that carries a build error', async () => {
  const files = {
    'clusters/prod/sync.yaml': [kustomization('missing'), manifest('example.com/v1', 'Queue', 'default/a')],
    'stuckcheck.yaml': 'cluster:\n  provides: [Queue.example.com]\n',
  };
  const result = run(await compileCluster(repository(files).cluster), 'replay');
  expect(findingsOf(result)).toContain('eventually-ready Kustomization/flux-system/missing');
  expect(result.assumptions).toContainEqual(expect.stringMatching(/^No schema.*: Queue\.example\.com\.$/));
});
