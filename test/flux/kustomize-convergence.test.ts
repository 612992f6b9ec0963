import { describe, expect, it } from 'vitest';
import { APPS, commit, configMap, deployment, mark, object, play } from './kustomize-stories.js';

const ONE = 'ConfigMap/default/one';
const WEB = 'Deployment/default/web';
const edit = (manager: string) => ({ at: '1m', patch: { object: ONE, manager, merge: { data: { extra: 'z' } } } });

describe('converges-to-source', () => {
  it('names the owner of a field that will not go', () => {
    const withEnv = deployment({ env: [{ name: 'DEBUG', value: 'verbose' }] });
    const { findings } = play({
      files: { 'apps/a.yaml': [withEnv] },
      steps: [
        { at: '1m', apply: { manager: 'other-tool', manifests: [withEnv] } },
        commit('5m', { 'apps/a.yaml': [deployment()] }),
      ],
    });
    expect(findings).toMatchObject([{ property: 'converges-to-source', object: WEB }]);
    expect(findings[0]?.explanation).toMatch(/containers\[name=web\]\.env was removed.*"other-tool" \(Apply\)/);
  });

  it('accepts a removed field that returns to its default', () => {
    const steps = [commit('5m', { 'apps/a.yaml': [deployment()] })];
    expect(play({ files: { 'apps/a.yaml': [deployment({}, { replicas: 3 })] }, steps }).verdict).toBe('holds');
  });

  it('accepts replicas that were handed over to an autoscaler', () => {
    const steps = [
      {
        at: '1m',
        patch: { object: WEB, manager: 'autoscaler', subresource: 'scale', merge: { spec: { replicas: 5 } } },
      },
      commit('5m', { 'apps/a.yaml': [deployment()] }),
    ];
    expect(play({ files: { 'apps/a.yaml': [deployment({}, { replicas: 3 })] }, steps }).verdict).toBe('holds');
  });

  it('accepts the defaults that kubectl holds as the creator', () => {
    const steps = [
      { at: '1m', delete: WEB },
      { at: '1m', apply: { clientSide: true, manifests: [deployment()] } },
    ];
    expect(play({ flux: '0.25.3', files: { 'apps/a.yaml': [deployment()] }, steps }).verdict).toBe('holds');
  });

  it.each([
    ['kubectl-edit', '0.25.3', {}, [`converges-to-source ${ONE}`]],
    ['kubectl-edit', '0.26.2', {}, []],
    ['kubectl-edit', '2.9.4', mark('ssa', 'merge'), []],
    ['some-operator', '0.25.3', {}, []],
  ])('judges a field that %s added on Flux %s', (manager, flux, metadata, found) => {
    const files = { 'apps/a.yaml': [configMap('one', { a: 'x' }, metadata)] };
    expect(play({ flux, files, steps: [edit(manager)] }).found).toEqual(found);
  });

  it('sees a commit that a frozen informer hides from the controller', () => {
    const steps = [
      { at: '2m', stall: { kind: 'GitRepository', controller: 'kustomize-controller' } },
      commit('5m', { 'apps/a.yaml': [configMap('one', { a: 'y' })] }),
    ];
    expect(play({ files: { 'apps/a.yaml': [configMap('one')] }, steps }).verdict).toBe('violated');
  });

  it.each([APPS, 'GitRepository/flux-system/fleet'])('is not judged behind a suspended %s', (suspend) => {
    const steps = [{ at: '2m', suspend }, commit('5m', { 'apps/a.yaml': [configMap('two')] })];
    expect(play({ files: { 'apps/a.yaml': [configMap('one')] }, steps }).verdict).toBe('holds');
  });

  it('asks for pruning only where prune is on', () => {
    const steps = [commit('5m', { 'apps/a.yaml': [] })];
    expect(play({ spec: { prune: false }, files: { 'apps/a.yaml': [configMap('one')] }, steps }).verdict).toBe('holds');
  });

  it('judges a failing Kustomization when eventually-ready does not', () => {
    const files = { 'apps/a.yaml': [deployment({}, { replicas: -1 })] };
    expect(play({ files, properties: { 'eventually-ready': false } }).found).toEqual([`converges-to-source ${WEB}`]);
  });
});

describe('converges-to-source for a chart', () => {
  const url = 'https://charts.example.com';
  const full = configMap('one', { a: 'x', b: 'y' });
  const install = (steps: object[]) =>
    play({
      files: { 'apps/a.yaml': [] },
      remotes: { charts: { url, charts: { web: { '1.0.0': [full] } } } },
      others: [
        object('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'charts', { spec: { url, interval: '1m' } }),
        object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'web', {
          spec: {
            interval: '1m',
            chart: { spec: { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
          },
        }),
      ],
      steps,
    }).found;
  const dropKey = {
    at: '5m',
    publish: { remote: 'charts', chart: 'web', version: '1.1.0', manifests: [configMap('one')] },
  };

  it('finds a field that an upgrade leaves with another manager', () => {
    expect(install([dropKey])).toEqual([]);
    expect(install([{ at: '2m', apply: { manager: 'other-tool', manifests: [full] } }, dropKey])).toEqual([
      `converges-to-source ${ONE}`,
    ]);
  });

  it('tolerates drift that Helm was not asked to correct', () => {
    expect(install([{ at: '2m', delete: ONE }])).toEqual([]);
  });
});
