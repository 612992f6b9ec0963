import { describe, expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { compileCluster } from '../../src/gitops/compile.js';
import { faultsOf, field, flux, ready, run } from '../flux/source-stories.js';
import { deployment, helmRelease, helmRepository, kustomization, manifest, repository } from '../gitops/repository.js';

const URL = 'https://git.example.com/fleet';
const APPS = 'Kustomization/ns/apps';
const STUCK = [`eventually-ready ${APPS}`];

const sync = [
  flux('GitRepository', 'fleet', { url: URL, ref: { branch: 'main' } }),
  flux('Kustomization', 'apps', {
    prune: true,
    wait: true,
    timeout: '1m',
    sourceRef: { kind: 'GitRepository', name: 'fleet' },
  }),
];
const story = (manifests: object[], steps: object[] = [], cluster = {}) => ({
  cluster,
  remotes: { fleet: { url: URL, files: { 'all.yaml': manifests } } },
  timeline: [{ at: '0s', apply: sync }, ...steps],
});

const web = (container: object, pod = {}, id = 'ns/web') =>
  deployment(id, 'web', { containers: [{ name: 'main', image: 'web:1', ...container }], ...pod });
const variable = (ref: string, more = {}, id?: string) =>
  web({ env: [{ name: 'A', valueFrom: { [ref]: { name: 'conf', key: 'a', ...more } } }] }, {}, id);
const mounting = (volume: object, name = 'conf') =>
  web(
    { volumeMounts: [{ name, mountPath: '/a' }] },
    {
      volumes: [
        { name: 'conf', ...volume },
        { name: 'tmp', emptyDir: {} },
      ],
    },
  );
const items = [{ key: 'a', path: 'a' }];
const config = (fields: object) => manifest('v1', 'ConfigMap', 'ns/conf', fields);
const secret = (fields: object, id = 'ns/conf') => manifest('v1', 'Secret', id, fields);
const [other, binary] = [{ data: { b: 'eA==' } }, { binaryData: { a: 'eA==' } }];

describe('the keys that a workload needs', () => {
  it.each([
    ['a variable from a ConfigMap', variable('configMapKeyRef'), config(other)],
    ['a variable from binaryData', variable('configMapKeyRef'), config(binary)],
    ['a variable from a Secret', variable('secretKeyRef'), secret(other)],
    ['a file', mounting({ secret: { secretName: 'conf', items } }), secret({})],
    ['a projected file', mounting({ projected: { sources: [{ configMap: { name: 'conf', items } }] } }), config(other)],
  ])('block it when missing: %s', (_, workload, holder) => {
    const { findings } = run(story([workload, holder]));
    expect(findings.map(({ explanation }) => explanation)).toEqual([
      expect.stringContaining(`can't start without the key "a" of ${holder.kind}/ns/conf`),
    ]);
  });

  it.each([
    ['it is in stringData', variable('secretKeyRef'), secret({ stringData: { a: '' } })],
    ['it is optional', variable('secretKeyRef', { optional: true }), secret(other)],
    ['the volume is optional', mounting({ configMap: { name: 'conf', items, optional: true } }), config(other)],
    ['a file is in binaryData', mounting({ configMap: { name: 'conf', items } }), config(binary)],
    ['the volume is not mounted', mounting({ configMap: { name: 'conf', items } }, 'tmp'), config(other)],
  ])('do not block it when %s', (_, workload, holder) => {
    expect(faultsOf(story([workload, holder]))).toEqual([]);
  });

  it('let it start once they are added, and do not stop it when they go', () => {
    const patch = (at: string, a: string | null) => ({
      at,
      patch: { object: 'ConfigMap/ns/conf', merge: { data: { a } } },
    });
    const steps = [
      { at: '0s', apply: [config(other)] },
      ready('2m', APPS, 'False'),
      patch('3m', 'x'),
      patch('20m', null),
    ];
    expect(faultsOf(story([variable('configMapKeyRef')], steps), 'check')).toEqual([]);
  });

  it.each([
    ['the cluster provides it', [], { provides: ['Secret/ns/conf'] }],
    [
      'a replicator fills it',
      [secret({ metadata: { annotations: { 'replicator.v1.mittwald.de/replicate-from': 'a/b' } } })],
      {},
    ],
    [
      'an operator fills it',
      [secret(other), manifest('example.com/v1', 'ExternalSecret', 'ns/x', { spec: { target: { name: 'conf' } } })],
      {},
    ],
  ])('are assumed when %s', (_, manifests, cluster) => {
    const { verdict, assumed } = run(story([variable('secretKeyRef'), ...manifests], [], cluster));
    expect(verdict).toBe('holds');
    expect(assumed).toContainEqual({
      text: expect.stringContaining('content is not seen'),
      objects: ['Secret/ns/conf'],
    });
  });

  it.each([
    ['has other keys', [secret(other, 'default/conf')], 'violated'],
    ['has the key', [secret({ stringData: { a: 'hunter2' } }, 'default/conf')], 'holds'],
    ['is left empty for something else to fill', [secret({}, 'default/conf')], 'holds'],
    ['is not in it', [], 'holds'],
  ])('in a repository whose Secret %s', async (_, secrets, verdict) => {
    const { root } = repository({
      'clusters/prod/apps.yaml': kustomization('apps', { wait: true }),
      'apps/all.yaml': [variable('secretKeyRef', {}, 'default/web'), ...secrets],
    });
    const scenario = await compileCluster(`${root}/clusters/prod`);
    expect(analyse(scenario, 'replay', { remedies: false }).result.verdict).toBe(verdict);
  });
});

describe('a load balancer', () => {
  const service = (spec = {}) =>
    manifest('v1', 'Service', 'ns/web', { spec: { type: 'LoadBalancer', ports: [{ port: 80 }], ...spec } });
  const installing = (release: string, spec = {}, serviceSpec = {}, steps: object[] = []) => ({
    flux: release,
    cluster: { loadBalancers: false },
    remotes: { charts: { url: 'https://charts.example.com', charts: { web: { '1.0.0': [service(serviceSpec)] } } } },
    timeline: [
      {
        at: '0s',
        apply: [
          flux('HelmRepository', 'charts', { url: 'https://charts.example.com' }),
          manifest('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'ns/web', {
            spec: {
              interval: '5m',
              chart: { spec: { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
              ...spec,
            },
          }),
        ],
      },
      ...steps,
    ],
  });

  it.each([
    ['2.0.1', {}],
    ['2.7.0', {}],
    ['2.9.0', { waitStrategy: { name: 'legacy' } }],
  ])("with no address fails Helm's own wait on %s", (release, spec) => {
    const [finding] = run(installing(release, spec)).findings;
    expect(finding?.explanation).toContain('InstallFailed');
    expect(JSON.stringify(finding?.trace)).toContain('gives up waiting for Service/ns/web');
  });

  it('with no address passes kstatus', () => {
    expect(faultsOf(installing('2.9.0'))).toEqual([]);
    expect(faultsOf(story([service()], [], { loadBalancers: false }))).toEqual([]);
  });

  it("passes Helm's own wait with an external IP, or with an address that comes in time", () => {
    const merge = { status: { loadBalancer: { ingress: [{ ip: '192.0.2.7' }] } } };
    const late = [{ at: '2m', patch: { object: 'Service/ns/web', subresource: 'status', merge } }];
    expect(faultsOf(installing('2.7.0', {}, { externalIPs: ['192.0.2.7'] }))).toEqual([]);
    expect(faultsOf(installing('2.7.0', {}, {}, late))).toEqual([]);
  });

  it('gets an address, which is an assumption unless the scenario says so', () => {
    const steps = [field('1m', 'Service/ns/web', 'status.loadBalancer.ingress[0].ip', '192.0.2.1')];
    const assumption = 'Service/ns/web: A load balancer is taken to get its address.';
    expect(faultsOf(story([service()], steps))).toEqual([]);
    expect(run(story([service()])).assumptions).toContain(assumption);
    expect(run(story([service()], [], { loadBalancers: true })).assumptions).not.toContain(assumption);
  });
});

describe('a controller that is stopped', () => {
  const commit = { at: '10m', commit: { remote: 'fleet', files: { 'all.yaml': [config({ data: { a: 'new' } })] } } };
  const stopping = (controller: string, more = {}, steps: object[] = []) =>
    story([config({ data: { a: 'old' } })], [{ at: '7m', stop: controller, ...more }, commit, ...steps]);

  it.each(['source-controller', 'kustomize-controller'])('keeps a commit out, and is named: %s', (controller) => {
    const { findings } = run(stopping(controller), 'check');
    expect(findings.length).toBeGreaterThan(0);
    for (const { explanation } of findings) expect(explanation).toContain(`${controller} is down`);
  });

  it.each([
    ['`until`', { until: '1h' }, []],
    ['a restart', {}, [{ at: '1h', restart: 'kustomize-controller' }]],
  ])('comes back with %s', (_, more, steps) => {
    const value = (at: string, equals: string) => field(at, 'ConfigMap/ns/conf', 'data.a', equals);
    const scenario = stopping('kustomize-controller', more, [...steps, value('59m', 'old'), value('61m', 'new')]);
    expect(faultsOf(scenario, 'check')).toEqual([]);
  });

  it('leaves a new object without a status', () => {
    const scenario = story([]);
    const timeline = [{ at: '0s', stop: 'kustomize-controller' }, ...scenario.timeline];
    expect(faultsOf({ ...scenario, timeline })).toEqual(STUCK);
  });

  it.each([
    [0, 'violated'],
    [1, 'holds'],
  ])('is one that a repository scales to zero: %i replicas', async (replicas, verdict) => {
    const metadata = { labels: { 'app.kubernetes.io/part-of': 'flux' } };
    const controller = manifest('apps/v1', 'Deployment', 'flux-system/helm-controller', {
      metadata,
      spec: { replicas },
    });
    const objects = [controller, helmRepository('default/charts'), helmRelease('default/web')];
    const scenario = await compileCluster(repository({ 'clusters/prod/all.yaml': objects }).cluster);
    expect(analyse(scenario, 'replay', { remedies: false }).result.verdict).toBe(verdict);
  });

  it('is not brought back by a fault', () => {
    const { findings } = run({ ...stopping('kustomize-controller'), faults: { restart: 1 } }, 'check');
    expect(findings.map(({ property }) => property)).toEqual(['converges-to-source']);
  });
});
