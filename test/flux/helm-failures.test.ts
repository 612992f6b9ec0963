import { expect, it } from 'vitest';
import {
  bump,
  change,
  deployment,
  equals,
  exists,
  object,
  play,
  ready,
  release,
  violations,
  WEB,
} from './helm-stories.js';

const floating = (name: string, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
});
const SETTINGS = 'ConfigMap/apps/settings';
const refusing = (verb: string, name: string) => ({
  at: '30s',
  until: '1h',
  reject: { verb, object: name, code: 403 },
});

it.each([
  ['2.1.2', 'False'],
  ['2.2.0', 'True'],
])('on Flux %s, an optional reference to a missing key leaves Ready %s', (flux, status) => {
  const start = [
    object('Secret', 'values'),
    release({ valuesFrom: [{ kind: 'Secret', name: 'values', optional: true }] }),
  ];
  expect(violations({ flux, start, steps: [ready('1m', status)] })).toHaveLength(Number(status === 'False'));
});

it.each([
  ['x,hunter2', {}, 'False'],
  ['"x,hunter2"', {}, 'False'],
  ['x\\,hunter2', {}, 'True'],
  ['x,hunter2', { literal: true }, 'True'],
])('a Secret that holds %s, at a targetPath with %j, leaves Ready %s and is not shown', (password, more, status) => {
  const valuesFrom = [{ kind: 'Secret', name: 'db', valuesKey: 'password', targetPath: 'db.password', ...more }];
  const start = [object('Secret', 'db', { stringData: { password } }), release({ valuesFrom })];
  expect(JSON.stringify(play({ flux: '2.9.0', start, steps: [ready('1m', status)] }))).not.toContain('hunter2');
});

it('takes an object without a namespace for its namesake in default', () => {
  const chart = [[floating('a')], [floating('a'), floating('a', { namespace: 'default' })]];
  const steps = [
    bump('1m'),
    ready('2m', 'False', { reason: 'UpgradeFailed', message: 'ConfigMap.v1.[noGrp]/a.default' }),
  ];
  expect(violations({ chart, steps })).toEqual(['eventually-ready']);
});

it('leaves the objects of a release that is moved and deleted while it waits for a dependency', () => {
  const steps = [
    change('1m', { targetNamespace: 'web', dependsOn: [{ name: 'nothing' }] }),
    { at: '2m', delete: WEB },
    exists('3m', WEB, false),
    exists('3m', SETTINGS, true),
  ];
  expect(violations({ chart: [[floating('settings')]], steps })).toEqual([]);
});

it.each([
  ['2.7.5', 'True'],
  ['2.8.0', 'False'],
])('on Flux %s, an upgrade that may not delete an old object leaves Ready %s', (flux, status) => {
  const chart = [[floating('settings')], [floating('other')]];
  const steps = [refusing('delete', SETTINGS), bump('1m'), ready('2m', status), exists('2m', SETTINGS, true)];
  expect(violations({ flux, chart, steps })).not.toEqual([]);
});

it.each([
  ['2.1.2', 'RollbackFailed', 'no ConfigMap with the name "settings" found'],
  ['2.8.0', 'RollbackSucceeded', 'succeeded'],
])('on Flux %s, a rollback to an object that the failed upgrade left ends in %s', (flux, reason, message) => {
  const chart = [[floating('settings')], [floating('lost', { namespace: 'nowhere' })]];
  const spec = { upgrade: { remediation: { remediateLastFailure: true } } };
  const steps = [bump('1m'), { at: '2m', expect: { object: WEB, condition: 'Remediated', reason, message } }];
  expect(violations({ flux, chart, spec, steps })).toEqual(['eventually-ready']);
});

it('cannot uninstall an object whose definition has gone', () => {
  const names = { kind: 'Widget', plural: 'widgets' };
  const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }];
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: { group: 'example.com', scope: 'Namespaced', names, versions },
  };
  const chart = [[{ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'one' } }]];
  const steps = [
    { at: '1m', delete: 'CustomResourceDefinition/widgets.example.com' },
    { at: '2m', delete: WEB },
    ready('3m', 'False', { message: 'failed to delete release: web' }),
  ];
  expect(violations({ chart, start: [definition, release()], steps })).toContain('deletion-completes');
});

it('reports drift, and not the object that it cannot compare, until the drift is gone', () => {
  const steps = [
    refusing('patch', SETTINGS),
    { at: '1m', delete: 'ConfigMap/apps/other' },
    exists('11m', 'ConfigMap/apps/other', true),
    ready('11m', 'False', { reason: 'StateError', message: `${SETTINGS} dry-run failed (Forbidden)` }),
    ready('90m', 'True'),
    { at: '90m', expect: { object: WEB, condition: 'Drifted', status: 'False' } },
  ];
  const chart = [[floating('settings'), floating('other')]];
  expect(violations({ flux: '2.9.0', chart, spec: { driftDetection: { mode: 'enabled' } }, steps })).toEqual([]);
});

it('names the source that cancelled a wait', () => {
  const steps = [
    { at: '30s', restart: 'source-controller' },
    ready('1h', 'False', { message: 'New reconciliation triggered by HelmChart/apps/apps-web' }),
  ];
  const args = ['--feature-gates=CancelHealthCheckOnNewRevision=true'];
  expect(violations({ flux: '2.8.0', args, chart: [[deployment('tls')]], steps })).toEqual(['eventually-ready']);
});

it.each(['2.1.2', '2.9.0'])('on Flux %s, a download is tried for 215 seconds before it fails', (flux) => {
  const steps = [
    { at: '1m', until: '10m', stop: 'source-controller' },
    { at: '2m', reconcile: WEB },
    ready('334s', 'True'),
    ready('336s', 'False', { reason: 'ArtifactFailed', message: 'giving up after 10 attempt(s)' }),
    ready('1h', 'True'),
  ];
  expect(violations({ flux, steps })).toEqual([]);
});

it('drops an unknown field client-side, says so, and sees no drift in it', () => {
  const chart = [[{ ...floating('settings'), date: { a: 'b' } }]];
  const result = play({ chart, spec: { driftDetection: { mode: 'enabled' } }, steps: [ready('1h', 'True')] });
  expect(result.findings).toEqual([]);
  expect(JSON.stringify(result)).toContain('ConfigMap has no field date');
});

it('needs a kubeconfig in the Secret', () => {
  const start = [object('Secret', 'cluster'), release({ kubeConfig: { secretRef: { name: 'cluster' } } })];
  const steps = [ready('1m', 'False', { message: "does not contain a 'value' or 'value.yaml' key with data" })];
  expect(violations({ start, steps })).toEqual(['eventually-ready']);
});

it('upgrades for new post-renderers, and applies them', () => {
  const patches = [{ target: { kind: 'Deployment' }, patch: '- { op: replace, path: /spec/replicas, value: 4 }' }];
  const steps = [
    change('1m', { postRenderers: [{ kustomize: { patches } }], commonMetadata: { labels: { team: 'a' } } }),
    equals('2m', 'Deployment/apps/web', 'spec.replicas', 4),
    equals('2m', 'Deployment/apps/web', 'metadata.labels.team', 'a'),
    change('3m', {
      postRenderers: [{ kustomize: { patches: [{ ...patches[0], patch: '- { op: remove, path: /x/y }' }] } }],
    }),
    ready('4m', 'False', { message: 'error while running post render on files' }),
  ];
  expect(violations({ chart: [[deployment()]], steps })).toEqual(['eventually-ready']);
});

it('asks a readyExpr in place of Ready, and stalls on one that does not compile', () => {
  const story = (readyExpr: string, ...steps: object[]) => ({
    start: [release({ suspend: true }, 'db'), release({ dependsOn: [{ name: 'db', readyExpr }] })],
    steps,
  });
  expect(violations(story('dep.spec.suspend == true', ready('1m', 'True')))).toEqual([]);
  const refused = ready('1m', 'False', { message: 'not ready according to readyExpr eval' });
  expect(violations(story('dep.spec.suspend == false', refused))).toEqual(['eventually-ready']);
  const stalled = ready('1m', 'False', { reason: 'InvalidCELExpression' });
  expect(violations(story('dep.spec.(', stalled))).toEqual(['eventually-ready']);
});

it('waits by healthCheckExprs', () => {
  const story = (current: string) => ({
    flux: '2.9.0',
    chart: [[floating('settings')]],
    spec: { healthCheckExprs: [{ apiVersion: 'v1', kind: 'ConfigMap', current }] },
    steps: [],
  });
  expect(violations(story("metadata.name == 'settings'"))).toEqual([]);
  expect(violations(story("metadata.name == 'other'"))).toEqual(['eventually-ready']);
});
