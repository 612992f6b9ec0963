import { describe, expect, it } from 'vitest';
import { compareVersions } from '../../model/flux/releases.js';
import { configMap, exists, faultsOf, field, flux, ready, run } from './source-stories.js';

const GIT = 'https://git.example.com/app';
const applier = (kind: string, name: string) =>
  flux('Kustomization', 'app', { prune: true, sourceRef: { kind, name } });
const chart = (name: string, source: string, version = '1.x') =>
  flux('HelmChart', name, { chart: 'web', version, sourceRef: { kind: 'HelmRepository', name: source } });

describe.each(['0.17.2', '0.25.1', '0.27.4', '0.28.5', '0.31.3', '0.37.0', '2.0.1', '2.2.0', '2.9.4'])(
  'Flux %s',
  (release) => {
    const since = (first: string, ...manifests: object[]) => (compareVersions(release, first) >= 0 ? manifests : []);

    it('brings every kind of source back after a restart, and deletes it', () => {
      const manifests = [
        flux('GitRepository', 'git', { url: GIT }),
        flux('Bucket', 'bucket', { endpoint: 'minio.example.com', bucketName: 'app' }),
        flux('HelmRepository', 'http', { url: 'https://charts.example.com' }),
        chart('http', 'http'),
        ...since(
          '0.31.0',
          flux('HelmRepository', 'oci', { type: 'oci', url: 'oci://example.com/helm' }),
          chart('oci', 'oci'),
        ),
        ...since('0.32.0', flux('OCIRepository', 'oci', { url: 'oci://example.com/app' })),
      ];
      const timeline = [
        { at: '0s', apply: manifests },
        { at: '7m', restart: 'source-controller' },
        ready('8m', 'HelmChart/ns/http', 'True', "'web' chart with version '1.0.0'"),
        { at: '9m', delete: 'Bucket/ns/bucket' },
        { at: '10m', expect: { object: 'Bucket/ns/bucket', exists: false } },
      ];
      expect(faultsOf({ flux: release, timeline })).toEqual([]);
    });
  },
);

describe('a GitRepository', () => {
  const remotes = { app: { url: GIT, tags: ['v1.0.0'], files: { 'a.yaml': configMap('a') } } };
  const commit = { at: '1m', commit: { remote: 'app', files: { 'b.yaml': configMap('b') } } };

  it('on a range of tags moves with a new tag, and not with a commit', () => {
    const timeline = [
      {
        at: '0s',
        apply: [flux('GitRepository', 'app', { url: GIT, ref: { semver: '1.x' } }), applier('GitRepository', 'app')],
      },
      commit,
      exists('20m', 'b', false),
      { at: '21m', publish: { remote: 'app', tag: 'v1.1.0' } },
      ready('30m', 'GitRepository/ns/app', 'True', 'v1.1.0@sha1:'),
      exists('30m', 'b', true),
    ];
    expect(faultsOf({ remotes, timeline })).toEqual([]);
  });

  it('takes in a new commit of a repository that it includes', () => {
    const outer = flux('GitRepository', 'outer', {
      url: 'https://git.example.com/outer',
      include: [{ repository: { name: 'app' } }],
    });
    const timeline = [
      { at: '0s', apply: [flux('GitRepository', 'app', { url: GIT }), outer, applier('GitRepository', 'outer')] },
      commit,
      exists('20m', 'b', true),
    ];
    expect(
      faultsOf({ remotes: { ...remotes, outer: { url: 'https://git.example.com/outer', files: {} } }, timeline }),
    ).toEqual([]);
  });

  it('keeps its artifact while a slow remote times out', () => {
    const timeline = [
      { at: '0s', apply: [flux('GitRepository', 'app', { url: GIT, timeout: '30s' })] },
      { at: '1m', setRemote: { remote: 'app', delay: '30s' } },
      ready('6m', 'GitRepository/ns/app', 'False', 'context deadline exceeded'),
      { at: '6m', expect: { object: 'GitRepository/ns/app', condition: 'ArtifactInStorage', status: 'True' } },
    ];
    expect(faultsOf({ remotes, timeline })).toEqual(['eventually-ready GitRepository/ns/app']);
  });

  it('settles into a loop although commits never stop', () => {
    const timeline = [
      { at: '0s', apply: [flux('GitRepository', 'app', { url: GIT })] },
      { ...commit, every: '1h' },
    ];
    expect(faultsOf({ remotes, timeline })).toEqual([]);
  });

  it("stalls on scp's colon in an ssh URL", () => {
    const timeline = [
      { at: '0s', apply: [flux('GitRepository', 'app', { url: 'ssh://git@example.com:org/app' })] },
      ready('1m', 'GitRepository/ns/app', 'False', 'invalid port ":org" after host'),
    ];
    expect(faultsOf({ timeline })).toEqual(['eventually-ready GitRepository/ns/app']);
  });

  it('names a field that is not modelled', () => {
    const timeline = [{ at: '0s', apply: [flux('GitRepository', 'app', { url: GIT, recurseSubmodules: true })] }];
    const { assumptions, notes } = run({ remotes, timeline });
    expect([...assumptions, ...notes].join()).toContain('spec.recurseSubmodules is not modelled');
  });
});

it.each([
  ['OCIRepository', { url: 'oci://example.com/app', ref: { tag: 'latest' } }],
  ['Bucket', { endpoint: 'example.com', bucketName: 'app' }],
])('%s delivers what is pushed later', (kind, spec) => {
  const timeline = [
    { at: '0s', apply: [flux(kind, 'app', spec), applier(kind, 'app')] },
    { at: '1m', commit: { remote: 'app', files: { 'a.yaml': null, 'b.yaml': configMap('b') } } },
    exists('4m', 'a', true),
    exists('6m', 'a', false),
    exists('6m', 'b', true),
  ];
  expect(
    faultsOf({ remotes: { app: { url: 'example.com/app', files: { 'a.yaml': configMap('a') } } }, timeline }),
  ).toEqual([]);
});

describe('a HelmChart', () => {
  const remotes = { charts: { url: 'https://charts.example.com', charts: { web: ['1.0.0'] } } };
  const repository = flux('HelmRepository', 'charts', { url: 'https://charts.example.com' });

  it('stalls on a version that is not in the index, until the index has it', () => {
    const timeline = [
      { at: '0s', apply: [repository, chart('web', 'charts', '2.0.0')] },
      { at: '1m', expect: { object: 'HelmChart/ns/web', condition: 'Stalled', reason: 'InvalidChartReference' } },
      { at: '2m', publish: { remote: 'charts', chart: 'web', version: '2.0.0' } },
      field('6m', 'HelmChart/ns/web', 'status.artifact.revision', '2.0.0'),
    ];
    expect(faultsOf({ remotes, timeline })).toEqual([]);
    expect(faultsOf({ remotes, timeline }, 'check')).toEqual([]);
  });

  it('is stuck behind a suspended repository whose index is gone, and says so in the old wording', () => {
    const timeline = [
      { at: '0s', apply: [repository, chart('web', 'charts')] },
      { at: '1m', suspend: 'HelmRepository/ns/charts' },
      { at: '2m', restart: 'source-controller' },
      ready('3m', 'HelmChart/ns/web', 'False', 'could not load repository index'),
    ];
    expect(faultsOf({ flux: '0.27.4', remotes, timeline })).toEqual(['eventually-ready HelmChart/ns/web']);
  });
});

describe('an ArtifactGenerator', () => {
  const remotes = { app: { url: GIT, files: { 'apps/a.yaml': configMap('a'), 'other/x.yaml': configMap('x') } } };
  const generator = flux('ArtifactGenerator', 'split', {
    sources: [{ alias: 'repo', kind: 'GitRepository', name: 'app' }],
    artifacts: [{ name: 'apps', copy: [{ from: '@repo/apps/**', to: '@artifact/' }] }],
  });
  const controllers = { 'kustomize-controller': { args: ['--feature-gates=ExternalArtifact=true'] } };

  it('follows its source, rebuilds after a restart, and takes its artifacts with it', () => {
    const timeline = [
      { at: '0s', apply: [flux('GitRepository', 'app', { url: GIT }), generator, applier('ExternalArtifact', 'apps')] },
      { at: '1m', commit: { remote: 'app', files: { 'apps/b.yaml': configMap('b') } } },
      exists('6m', 'b', true),
      exists('6m', 'x', false),
      { at: '7m', restart: 'source-watcher' },
      ready('19m', 'Kustomization/ns/app', 'True'),
      { at: '20m', delete: 'Kustomization/ns/app' },
      { at: '20m', delete: 'ArtifactGenerator/ns/split' },
      { at: '21m', expect: { object: 'ExternalArtifact/ns/apps', exists: false } },
    ];
    expect(faultsOf({ remotes, controllers, timeline })).toEqual([]);
  });
});

describe('a HelmRepository of type oci', () => {
  const REPOSITORY = 'HelmRepository/ns/charts';
  const oci = { type: 'oci', url: 'oci://example.com/helm' };
  const absent = (at: string, path: string) => ({ at, expect: { object: REPOSITORY, field: path, absent: true } });

  it('drops the index that it had as an HTTP repository', () => {
    const timeline = [
      { at: '0s', apply: [flux('HelmRepository', 'charts', { url: 'https://example.com' }), chart('web', 'charts')] },
      { at: '1m', patch: { object: REPOSITORY, merge: { spec: oci } } },
      ready('2m', REPOSITORY, 'True', 'Helm repository is ready'),
      absent('2m', 'status.artifact'),
    ];
    expect(faultsOf({ flux: '2.0.1', timeline })).toEqual([]);
  });

  it('loses its status and finalizer in the upgrade that makes it static', () => {
    const timeline = [
      { at: '0s', apply: [flux('HelmRepository', 'charts', oci), chart('web', 'charts')] },
      { at: '1m', upgrade: '2.2.0' },
      absent('2m', 'status.conditions'),
      absent('2m', 'metadata.finalizers'),
    ];
    expect(faultsOf({ flux: '2.1.2', timeline })).toEqual([]);
  });
});
