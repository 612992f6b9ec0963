import { describe, expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { exitStatus } from '../../src/cli/exit-status.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { loadScenario } from '../../src/scenario/load.js';
import {
  after,
  configMap,
  deployment,
  helmRelease,
  kustomization,
  manifest,
  namespace,
  repository,
} from './repository.js';

const known = (...names) =>
  `known: [${names.map((name) => `{ property: eventually-ready, object: Kustomization/flux-system/${name} }`)}]`;
const infra = (spec?) => ({ 'clusters/prod/infra.yaml': kustomization('infra', spec) });
const apps = (spec?) => ({ 'clusters/prod/apps.yaml': kustomization('apps', { ...after('infra'), ...spec }) });
const BROKEN = 'replicas: 2\n';

/** apps needs the namespace and the CRD that infra brings, so it is sound only once infra is. */
const SOUND = {
  'stuckcheck.yaml': known('infra'),
  ...infra(),
  ...apps(),
  'infra/shop.yaml': [
    namespace('shop'),
    manifest('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'carts.example.com', {
      spec: {
        group: 'example.com',
        scope: 'Namespaced',
        names: { kind: 'Cart', plural: 'carts' },
        versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
      },
    }),
  ],
  'apps/a.yaml': [configMap('shop/a'), manifest('example.com/v1', 'Cart', 'shop/a')],
};

const FAILURES = {
  'a missing namespace': { 'infra/proxy.yaml': configMap('db/proxy') },
  'a missing dependency': infra(after('gone')),
  'a broken file': { 'infra/values.yaml': BROKEN },
  'a release without a source': {
    ...infra({ wait: true, retryInterval: '6h' }),
    'infra/web.yaml': helmRelease('default/web', { interval: '12h' }),
    'stuckcheck.yaml': 'known: [{ property: eventually-ready, object: HelmChart/default/default-web }]',
  },
  'a circle': { ...infra(after('apps')), 'stuckcheck.yaml': known('apps') },
};

async function check(files) {
  const scenario = await compileCluster(repository(files).cluster);
  const { result } = analyse(scenario, 'replay', { remedies: false });
  const news = result.findings.filter(({ known }) => !known).map(({ explanation }) => explanation);
  return { status: exitStatus({ results: [result] }), says: [...news, ...result.notes].join('\n') };
}

const fails = (says) => ({ status: 1, says: expect.stringMatching(says) });

describe.each(Object.entries(FAILURES))('when %s is known', (_, failure) => {
  const base = { ...SOUND, ...failure };

  it('those that only wait for it are excused', async () => {
    expect(await check(base)).toEqual({ status: 0, says: expect.not.stringContaining('out of the way') });
  });
});

describe('a known failure does not excuse', () => {
  const base = { ...SOUND, ...FAILURES['a missing namespace'] };

  it.each([
    ['a build error behind it', { 'apps/b.yaml': BROKEN }, /apps\/b.yaml/],
    ['a second dependency that is missing', apps(after('infra', 'gone')), /flux-system\/gone/],
    ['a namespace that nothing creates', { 'apps/b.yaml': configMap('shpo/b') }, /shpo/],
    ['a Kustomization that it would create', { 'infra/more.yaml': kustomization('lost') }, /path not found/],
    [
      'an object that waits for it and for a workload that never starts',
      {
        ...apps({ dependsOn: undefined, wait: true }),
        'clusters/prod/infra.yaml': '',
        'apps/a.yaml': [kustomization('infra'), deployment('default/web', 'web', { serviceAccountName: 'none' })],
      },
      /Deployment\/default\/web/,
    ],
  ])('%s', async (_, files, says) => {
    expect(await check({ ...base, ...files })).toEqual(fails(says));
  });

  it('but that can be listed too', async () => {
    const files = { ...base, 'apps/b.yaml': BROKEN, 'stuckcheck.yaml': known('infra', 'apps') };
    expect(await check(files)).toEqual({ status: 0, says: expect.not.stringContaining('no longer occurs') });
  });
});

it('excuses a release that only waits for a chart whose failure is known', () => {
  const { result } = analyse(loadScenario('scenarios/ecr-token-expires.yaml'), 'replay', { remedies: false });
  expect(result.findings).toContainEqual(expect.objectContaining({ affects: ['HelmRelease/apps/my-app'] }));
  expect(result.findings.filter(({ known }) => !known)).toEqual([]);
});
