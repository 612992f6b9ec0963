import { describe, expect, it } from 'vitest';
import {
  APPS,
  commit,
  configMap,
  deployment,
  exists,
  field,
  kustomization,
  mark,
  object,
  play,
  ready,
} from './kustomize-stories.js';

const ONE = 'ConfigMap/default/one';
const TWO = 'ConfigMap/default/two';
const overlay = (body: object) => [{ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', ...body }];
const needsSecret = deployment({ envFrom: [{ secretRef: { name: 'login' } }] });
const login = object('v1', 'Secret', 'login', { stringData: { user: 'example-user' } });

describe('a healthy Kustomization', () => {
  it.each(['0.17.2', '0.18.0', '0.26.0', '0.36.0', '2.0.1', '2.7.0', '2.9.4'])(
    'applies, updates and prunes on Flux %s',
    (flux) => {
      const { verdict } = play({
        flux,
        spec: { wait: true },
        files: { 'apps/a.yaml': [configMap('one'), configMap('two'), needsSecret, login] },
        steps: [
          commit('5m', { 'apps/a.yaml': [configMap('one', { b: 'y' }), needsSecret, login] }),
          field('7m', ONE, 'data', { b: 'y' }),
          exists('7m', TWO, false),
          { at: '8m', delete: APPS },
          exists('9m', ONE, false),
        ],
      });
      expect(verdict).toBe('holds');
    },
  );

  it('undoes drift on its next pass, and not before', () => {
    const steps = [
      { at: '1m', patch: { object: ONE, manager: 'kubectl-edit', merge: { data: { a: 'edited', extra: 'z' } } } },
      field('9m', ONE, 'data.a', 'edited'),
      field('11m', ONE, 'data', { a: 'x' }),
    ];
    expect(play({ files: { 'apps/a.yaml': [configMap('one')] }, steps }).verdict).toBe('holds');
  });

  it('leaves alone what spec.ignore names', () => {
    const { verdict } = play({
      spec: { ignore: [{ paths: ['/spec/replicas'], target: { kind: 'Deployment' } }] },
      files: { 'apps/a.yaml': [deployment({}, { replicas: 2 })] },
      steps: [
        { at: '1m', patch: { object: 'Deployment/default/web', manager: 'scaler', merge: { spec: { replicas: 5 } } } },
        commit('5m', { 'apps/a.yaml': [deployment({ image: 'web:2' }, { replicas: 2 })] }),
        field('30m', 'Deployment/default/web', 'spec.replicas', 5),
      ],
    });
    expect(verdict).toBe('holds');
  });
});

describe('the build', () => {
  it('takes only what kustomization.yaml lists, into the target namespace, with common labels', () => {
    const { verdict } = play({
      spec: { targetNamespace: 'flux-system', commonMetadata: { labels: { team: 'a' } } },
      files: {
        'apps/kustomization.yaml': overlay({ resources: ['../base'] }),
        'apps/unlisted.yaml': [configMap('two')],
        'base/kustomization.yaml': overlay({ resources: ['one.yaml'] }),
        'base/one.yaml': [configMap('one')],
      },
      steps: [
        field('1m', 'ConfigMap/flux-system/one', 'metadata.labels.team', 'a'),
        exists('1m', 'ConfigMap/flux-system/two', false),
      ],
    });
    expect(verdict).toBe('holds');
  });

  it.each([
    ['kustomization path not found', { 'other/a.yaml': [configMap('one')] }],
    ['no such file or directory', { 'apps/kustomization.yaml': overlay({ resources: ['gone.yaml'] }) }],
    ['cycle detected', { 'apps/kustomization.yaml': overlay({ resources: ['.'] }) }],
    ['already registered id', { 'apps/a.yaml': [configMap('one')], 'apps/b.yaml': [configMap('one')] }],
    ['namespace not specified', { 'apps/a.yaml': [configMap('one', {}, { namespace: undefined })] }],
    ['namespaces "absent" not found', { 'apps/a.yaml': [configMap('one', {}, { namespace: 'absent' })] }],
    ['is SOPS encrypted', { 'apps/a.yaml': [{ ...login, data: { key: 'ENC[]' }, sops: { mac: 'ENC[]' } }] }],
  ])('fails with "%s"', (message, files) => {
    expect(play({ files, steps: [ready('1m', 'False', message)] }).found).toEqual([`eventually-ready ${APPS}`]);
  });

  it('cannot take variables from a ConfigMap that it applies itself', () => {
    const { found } = play({
      spec: { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] } },
      files: { 'apps/a.yaml': [configMap('vars', { a: 'x' }, { namespace: 'flux-system' })] },
      steps: [ready('1h', 'False', 'configmaps "vars" not found')],
    });
    expect(found).toEqual([`eventually-ready ${APPS}`]);
  });

  it('names the fields that it does not model', () => {
    const files = { 'apps/kustomization.yaml': overlay({ commonLabels: { a: 'b' } }) };
    const { assumptions, notes } = play({ spec: { namePrefix: 'x-' }, files });
    expect([...assumptions, ...notes].join()).toMatch(/^(?=.*spec\.namePrefix is not modelled)(?=.*commonLabels)/);
  });
});

describe('the apply', () => {
  it('creates namespaces first, and nothing of a stage in which one dry run fails', () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team' } };
    const { found } = play({
      files: { 'apps/a.yaml': [configMap('one'), deployment({}, { replicas: -1 }), namespace] },
      steps: [exists('1m', 'Namespace/team'), exists('1m', ONE, false)],
    });
    expect(found).toEqual([`eventually-ready ${APPS}`]);
  });

  it('hangs when a forced recreation waits for a finalizer', () => {
    const held = (data: object) => ({
      ...configMap('one', data, { finalizers: ['example.com/hold'] }),
      immutable: true,
    });
    const { found } = play({
      spec: { force: true },
      files: { 'apps/a.yaml': [held({ a: 'x' })] },
      steps: [commit('5m', { 'apps/a.yaml': [held({ a: 'y' })] }), ready('5h', 'Unknown')],
    });
    expect(found).toContain(`deletion-completes ${ONE}`);
  });

  it('prunes neither a protected object nor one that another Kustomization has taken', () => {
    const { verdict } = play({
      others: [kustomization('other')],
      files: { 'apps/a.yaml': [configMap('one', {}, mark('prune', 'disabled')), configMap('two')], 'other/a.yaml': [] },
      steps: [
        { at: '2m', suspend: APPS },
        commit('3m', { 'apps/a.yaml': [], 'other/a.yaml': [configMap('two')] }),
        { at: '5m', resume: APPS },
        exists('6m', ONE),
        exists('6m', TWO),
      ],
    });
    expect(verdict).toBe('holds');
  });

  it('never settles when two Kustomizations apply one object', () => {
    const files = { 'apps/a.yaml': [configMap('one')], 'other/a.yaml': [configMap('one')] };
    expect(play({ others: [kustomization('other')], files }).found).toEqual([`settles ${ONE}`]);
  });
});

describe('waiting', () => {
  it('lasts until the rollout that a late Secret allows', () => {
    const { verdict } = play({
      cluster: { rollout: '2m' },
      spec: { wait: true },
      files: { 'apps/a.yaml': [needsSecret] },
      steps: [{ at: '3m', apply: [login] }, ready('4m59s', 'Unknown'), ready('5m1s', 'True')],
    });
    expect(verdict).toBe('holds');
  });

  it('says what a workload lacks', () => {
    const { findings } = play({ spec: { wait: true }, files: { 'apps/a.yaml': [needsSecret] } });
    expect(findings.map(({ explanation }) => explanation)).toEqual([
      expect.stringContaining("Deployment/default/web can't start without Secret/default/login"),
    ]);
  });

  it('makes one finding of a dependsOn cycle', () => {
    const { findings } = play({
      spec: { dependsOn: [{ name: 'other' }] },
      others: [kustomization('other', { dependsOn: [{ name: 'apps' }] })],
      files: { 'apps/a.yaml': [], 'other/a.yaml': [] },
    });
    expect(findings.map(({ object: key, affects }) => [key, ...affects].sort())).toEqual([
      [APPS, 'Kustomization/flux-system/other'],
    ]);
  });
});

describe('an impersonated account', () => {
  const rbac = (kind: string, body: object) => object('rbac.authorization.k8s.io/v1', kind, 'tenant', body);
  const account = object('v1', 'ServiceAccount', 'tenant', {}, { namespace: 'flux-system' });
  const role = rbac('Role', { rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['*'] }] });
  const binding = rbac('RoleBinding', {
    roleRef: { kind: 'Role', name: 'tenant' },
    subjects: [{ kind: 'ServiceAccount', name: 'tenant', namespace: 'flux-system' }],
  });

  it.each([
    ['what its role allows', [account, role, binding], configMap('one'), 'True', 'Applied revision'],
    ['another resource', [account, role, binding], login, 'False', 'cannot patch resource "secrets"'],
    [
      'another namespace',
      [account, role, binding],
      configMap('one', {}, { namespace: 'flux-system' }),
      'False',
      'in the namespace "flux-system"',
    ],
    ['anything, where the scenario has no RBAC', [account], login, 'True', 'Applied revision'],
    ['anything, if it does not exist', [], configMap('one'), 'False', 'is forbidden'],
  ])('applying %s', (_, others, manifest, status, message) => {
    const story = { spec: { serviceAccountName: 'tenant' }, others, files: { 'apps/a.yaml': [manifest] } };
    expect(play({ ...story, steps: [ready('1m', status, message)] }).verdict).toBe(
      status === 'True' ? 'holds' : 'violated',
    );
  });
});
