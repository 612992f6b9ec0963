import { describe, expect, it } from 'vitest';
import { APPS, configMap, deployment, field, kustomization, object, play, ready } from './kustomize-stories.js';

const BASE = 'Kustomization/flux-system/base';
const files = { 'apps/a.yaml': [configMap('one')], 'base/b.yaml': [configMap('two')] };
const stalled = (message: string) => ({ at: '1m', expect: { object: APPS, condition: 'Stalled', message } });

describe('a suspended Kustomization', () => {
  const steps = [{ at: '1m', suspend: BASE }];
  const story = { files, spec: { dependsOn: [{ name: 'base' }] }, others: [kustomization('base')] };

  it('that was Ready observes its generation, and lets its dependents go on', () => {
    const after = [field('2m', BASE, 'status.observedGeneration', 2), ready('15m', 'True')];
    expect(play({ ...story, steps: [...steps, ...after] }).verdict).toBe('holds');
  });

  it('blocks them before Flux 0.36', () => {
    const older = { ...story, flux: '0.35.0', steps: [...steps, ready('15m', 'False', 'is not ready')] };
    expect(play(older).found).toEqual([`eventually-ready ${APPS}`]);
  });
});

describe('health checks', () => {
  it('fail at once without a namespace', () => {
    const spec = { healthChecks: [{ kind: 'Deployment', name: 'web' }] };
    const steps = [ready('1m', 'False', 'Deployment.apps web is namespace scoped, but namespace is not set')];
    expect(play({ files: { 'apps/a.yaml': [deployment()] }, spec, steps }).verdict).toBe('violated');
  });

  it.each([
    [['deployments'], 'violated'],
    [['deployments', 'replicasets'], 'holds'],
  ])('under an account with rights to %j: %s', (resources, verdict) => {
    const RBAC = 'rbac.authorization.k8s.io';
    const others = [
      object(`${RBAC}/v1`, 'Role', 'deployer', { rules: [{ apiGroups: ['apps'], resources, verbs: ['*'] }] }),
      object(`${RBAC}/v1`, 'RoleBinding', 'deployer', {
        roleRef: { apiGroup: RBAC, kind: 'Role', name: 'deployer' },
        subjects: [{ kind: 'ServiceAccount', name: 'tenant', namespace: 'flux-system' }],
      }),
    ];
    const spec = { wait: true, serviceAccountName: 'tenant' };
    expect(play({ files: { 'apps/a.yaml': [deployment()] }, spec, others }).verdict).toBe(verdict);
  });
});

describe('CEL', () => {
  const checking = (expressions: object) => ({
    wait: true,
    healthCheckExprs: [{ apiVersion: 'v1', kind: 'ConfigMap', ...expressions }],
  });

  it.each([
    [{ current: "data.a == 'x'" }, ready('1m', 'True')],
    [{ current: "data.a == 'y'" }, ready('9m45s', 'False', "ConfigMap/default/one status: 'InProgress'")],
    [{ current: 'true', failed: 'has(data.a)' }, ready('1m', 'False', 'failed early')],
    [{ current: "data.b == 'x'" }, ready('9m45s', 'False', 'no such key: b')],
    [{ current: 'data.a ==' }, stalled('failed to parse the expression Current')],
  ])('judges health by %j', (expressions, step) => {
    expect(play({ files, spec: checking(expressions), steps: [step] }).expectations.failed).toEqual([]);
  });

  it('leaves the object of an operator to kstatus, and says so', () => {
    const check = { apiVersion: 'example.com/v1', kind: 'Widget', current: "status.phase == 'Up'" };
    const widget = object('example.com/v1', 'Widget', 'one', { spec: {} });
    const result = play({ files: { 'apps/a.yaml': [widget] }, spec: { wait: true, healthCheckExprs: [check] } });
    expect(result.verdict).toBe('holds');
    expect(JSON.stringify(result.assumptions)).toContain('healthCheckExprs cannot be evaluated');
  });

  it.each([
    ['dep.spec.prune == self.spec.prune', ready('1m', 'True')],
    ['dep.spec.path == self.spec.path', ready('1m', 'False', 'is not ready according to readyExpr eval')],
    ['dep.spec.prune', stalled('output type mismatch')],
  ])('judges a dependency that is not Ready by %s', (readyExpr, step) => {
    const others = [kustomization('base', { path: './absent' })];
    const { found } = play({ files, others, spec: { dependsOn: [{ name: 'base', readyExpr }] }, steps: [step] });
    expect(found).toContain(`eventually-ready ${BASE}`);
  });
});

it('cannot prune an object whose API version an upgrade has removed', () => {
  const charts = object('source.toolkit.fluxcd.io/v1beta1', 'HelmRepository', 'charts', {
    spec: { url: 'https://charts.example.com', interval: '1h' },
  });
  const steps = [
    { at: '1m', upgrade: '2.7.0' },
    { at: '2m', delete: APPS },
    { at: '3m', expect: { log: 'query failed: no matches for kind "HelmRepository"' } },
  ];
  const remotes = { charts: { url: 'https://charts.example.com' } };
  expect(play({ flux: '2.6.4', files: { 'apps/a.yaml': [charts] }, remotes, steps }).found).toContain(
    `deletion-completes ${APPS}`,
  );
});

it('dry-runs a field that spec.ignore names as Git has it', () => {
  const live = { ...configMap('one', { a: 'old' }), immutable: true };
  const story = { files, others: [live], spec: { ignore: [{ paths: ['/data'] }] } };
  expect(play({ ...story, steps: [ready('1m', 'False', 'immutable')] }).verdict).toBe('violated');
});
