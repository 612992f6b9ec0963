import { describe, expect, it } from 'vitest';
import { bump, deployment, equals, exists, object, play, ready, release, violations, WEB } from './helm-stories.js';

const DEPLOYMENT = 'Deployment/apps/web';

describe('valuesFrom', () => {
  const values = (text: string, key = 'values.yaml') => object('Secret', 'values', { stringData: { [key]: text } });
  const spec = { valuesFrom: [{ kind: 'Secret', name: 'values' }], values: { pinned: 1 } };

  it('upgrades for new values, but not for a comment or an overridden one', () => {
    const steps = [
      { at: '1m', apply: [values('size: 1 # small\npinned: 2')] },
      equals('15m', WEB, 'status.history[0].version', 1),
      { at: '16m', apply: [values('size: 2')] },
      equals('30m', WEB, 'status.history[0].version', 2),
    ];
    expect(violations({ start: [values('size: 1'), release(spec)], steps })).toEqual([]);
  });

  it.each([
    [values('a: 1', 'other'), 'key not found'],
    [values('password: [hunter2'), 'error converting YAML'],
    [values('a: &a [*a]\npassword: hunter2'), 'error converting YAML'],
  ])('fails on bad data without showing it', (secret, message) => {
    const result = play({
      start: [secret, release(spec)],
      steps: [ready('1m', 'False', { reason: 'ValuesError', message })],
    });
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });
});

describe('drift', () => {
  const scale = { at: '1m', patch: { object: DEPLOYMENT, merge: { spec: { replicas: 3 } } } };

  it.each([
    [{}, 3],
    [{ mode: 'warn' }, 3],
    [{ mode: 'enabled' }, 1],
    [{ mode: 'enabled', ignore: [{ paths: ['/spec/replicas'], target: { kind: 'Deploy.*' } }] }, 3],
    [{ mode: 'enabled', ignore: [{ paths: ['/spec/replicas'], target: { kind: 'Service' } }] }, 1],
  ])('with %j leaves %d replicas', (driftDetection, replicas) => {
    const steps = [
      scale,
      equals('15m', DEPLOYMENT, 'spec.replicas', replicas),
      equals('15m', WEB, 'status.history[0].version', 1),
    ];
    expect(violations({ chart: [[deployment()]], spec: { driftDetection }, steps })).toEqual([]);
  });

  it('brings back a deleted object', () => {
    const steps = [{ at: '1m', delete: DEPLOYMENT }, exists('15m', DEPLOYMENT, true)];
    expect(violations({ chart: [[deployment()]], spec: { driftDetection: { mode: 'enabled' } }, steps })).toEqual([]);
  });
});

describe('a stalled release', () => {
  const annotated = (annotations: object) => ({
    chart: [[deployment('tls')]],
    steps: [
      { at: '20m', apply: [object('Secret', 'tls')] },
      { at: '21m', patch: { object: WEB, merge: { metadata: { annotations } } } },
    ],
  });

  it.each(['forceAt', 'resetAt'])('is tried again for %s, if requestedAt equals it', (name) => {
    const request = { [`reconcile.fluxcd.io/${name}`]: 'now' };
    expect(violations(annotated({ ...request, 'reconcile.fluxcd.io/requestedAt': 'now' }))).toEqual([]);
    expect(violations(annotated({ ...request, 'reconcile.fluxcd.io/requestedAt': 'then' }))).toEqual([
      'eventually-ready',
    ]);
  });

  it('does not arise with the gate DefaultToRetryOnFailure', () => {
    const args = ['--feature-gates=DefaultToRetryOnFailure=true'];
    expect(violations({ ...annotated({}), flux: '2.9.4', args })).toEqual([]);
  });
});

describe.each(['2.1.2', '2.7.5'])('on Flux %s', (flux) => {
  it('a dependsOn cycle is one finding', () => {
    const start = [release({ dependsOn: [{ name: 'db' }] }), release({ dependsOn: [{ name: 'web' }] }, 'db')];
    expect(violations({ flux, start, steps: [] })).toEqual(['eventually-ready']);
  });

  it('--no-cross-namespace-refs blocks a source in another namespace', () => {
    const story = { flux, start: [release({}, 'web', 'tenant')], steps: [] };
    expect(violations(story)).toEqual([]);
    const { findings } = play({ ...story, args: ['--no-cross-namespace-refs=true'] });
    expect(findings[0]?.explanation).toContain(
      flux === '2.1.2' ? 'cross-namespace references have been blocked' : 'not allowed: cannot access HelmChart',
    );
  });

  it('--default-service-account applies to a release that names none', () => {
    const steps = [{ at: '1m', expect: { log: 'User "system:serviceaccount:apps:nobody" cannot list' } }];
    expect(violations({ flux, args: ['--default-service-account=nobody'], steps })).toEqual(['eventually-ready']);
  });

  it('chartRef needs a release that has it', () => {
    const spec = { chart: undefined, chartRef: { kind: 'HelmChart', name: 'none' } };
    const refused = flux === '2.1.2' ? 'spec.chart: Required value' : undefined;
    const { findings } = play({ flux, start: [], steps: [{ at: '1s', apply: [release(spec)], refused }] });
    expect(findings.map(({ explanation }) => explanation).join()).toMatch(
      refused ? /^$/ : 'could not get Source object',
    );
  });

  it('a missing kubeConfig Secret blocks deletion only before the rewrite', () => {
    const steps = [
      { at: '1m', delete: 'Secret/apps/cluster' },
      { at: '2m', delete: WEB },
    ];
    const start = [
      object('Secret', 'cluster', { stringData: { value: 'config' } }),
      release({ kubeConfig: { secretRef: { name: 'cluster' } } }),
    ];
    const result = play({ flux, start, steps });
    expect(result.findings.map(({ property }) => property)).toEqual(flux === '2.1.2' ? ['deletion-completes'] : []);
    expect(JSON.stringify(result)).toContain('spec.kubeConfig is not modelled');
  });
});

it('the rewrite adopts a release without upgrading it', () => {
  const steps = [
    { at: '1m', upgrade: '2.2.3' },
    equals('30m', WEB, 'status.history[0].version', 1),
    bump('31m'),
    ready('32m', 'True', { message: 'web.v2' }),
  ];
  expect(violations({ flux: '2.1.2', steps })).toEqual([]);
});

describe('the token that Helm copied at start-up', () => {
  const refused = { reason: 'GetLastReleaseFailed' };

  it.each([
    ['eks', '89d23h', '90d1h'],
    ['upstream', '364d23h', '365d1h'],
  ])('works on %s at %s and not at %s', (profile, before, after) => {
    const steps = [ready(before, 'True'), ready(after, 'False', refused)];
    expect(violations({ flux: '0.30.2', cluster: { profile }, steps })).toEqual([
      'eventually-ready',
      'fresh-credentials',
    ]);
  });

  it('gets a new life from a restart', () => {
    const steps = [{ at: '60d', restart: 'helm-controller' }, ready('149d', 'True'), ready('151d', 'False', refused)];
    expect(violations({ flux: '0.30.2', cluster: { profile: 'eks' }, steps })).toContain('eventually-ready');
  });
});

it('after the rewrite, two releases of one name upgrade and uninstall each other in turn', () => {
  const sharing = (name: string) =>
    release({ releaseName: 'test', targetNamespace: name, install: { createNamespace: true } }, name);
  const steps = [
    { at: '2m', apply: [object('Namespace', 'b'), sharing('b')] },
    equals('2m10s', 'HelmRelease/apps/b', 'status.history[0].version', 2),
    { at: '1h', expect: { log: 'release target configuration changed (release namespace)' } },
  ];
  expect(violations({ start: [sharing('a')], steps })).toContain('settles');
});

it('names the flags that it does not model', () => {
  const { assumptions } = play({ args: ['--watch-label-selector', 'shard=a'], steps: [] });
  expect(assumptions).toContain('helm-controller: watch-label-selector is not modelled, and is ignored.');
});
