import { expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { after, helmRelease, helmRepository, kustomization, repository } from './repository.js';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];

const fromOwnSource = (name, spec = {}) => [
  helmRepository(`flux-system/${name}`),
  helmRelease(`flux-system/${name}`, {
    chart: { spec: { chart: name, sourceRef: { kind: 'HelmRepository', name } } },
    ...spec,
  }),
];

it.each([
  ['are independent', NAMES.flatMap((name) => fromOwnSource(name)), false],
  ['form a chain', NAMES.flatMap((name, at) => fromOwnSource(name, at > 0 ? after(NAMES[at - 1]) : {})), false],
  [
    'share a source',
    [helmRepository('flux-system/charts'), ...NAMES.map((name) => helmRelease(`flux-system/${name}`))],
    true,
  ],
])('proves a Kustomization that waits for eight releases which %s', async (_, manifests, hurriesSource) => {
  const { cluster } = repository({
    'clusters/prod/apps.yaml': kustomization('apps', { wait: true }),
    'apps/all.yaml': manifests,
  });
  const { result } = analyse(await compileCluster(cluster), 'check', { maxStates: 10_000 });
  expect(result.verdict).toBe('holds');
  expect(result.bounds.orders?.includes('fetched as soon as it is applied')).toBe(hurriesSource);
});
