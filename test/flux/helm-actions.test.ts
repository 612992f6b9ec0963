import { describe, expect, it } from 'vitest';
import {
  bump,
  change,
  deployment,
  equals,
  exists,
  hook,
  object,
  ready,
  release,
  repository,
  violations,
  WEB,
} from './helm-stories.js';

const settings = (data: object, metadata = {}) => object('ConfigMap', 'settings', { data }, metadata);
const SETTINGS = 'ConfigMap/apps/settings';
const secretAt = (at: string) => ({ at, apply: [object('Secret', 'tls')] });

describe.each(['2.1.2', '2.7.5', '2.9.4'])('Helm on Flux %s', (flux) => {
  it('removes fields and objects that the new chart drops, except those marked keep', () => {
    const kept = object('ConfigMap', 'kept', {}, { annotations: { 'helm.sh/resource-policy': 'keep' } });
    const chart = [[settings({ a: '1', b: '2' }), kept, deployment()], [settings({ a: '1' })]];
    const steps = [
      bump('1m'),
      equals('2m', SETTINGS, 'data', { a: '1' }),
      exists('2m', 'Deployment/apps/web', false),
      exists('2m', 'ConfigMap/apps/kept', true),
    ];
    expect(violations({ flux, chart, steps })).toEqual([]);
  });

  it('rolls a failed upgrade back, and stops when the retries are used up', () => {
    const steps = [
      bump('1m'),
      { at: '1h', expect: { object: WEB, condition: 'Remediated', status: 'True', reason: 'RollbackSucceeded' } },
      equals('1h', WEB, 'status.upgradeFailures', 2),
      equals('1h', 'Deployment/apps/web', 'spec.template.spec.containers[0].envFrom', undefined),
    ];
    const spec = { upgrade: { remediation: { retries: 1 } } };
    expect(violations({ flux, chart: [[deployment()], [deployment('tls')]], spec, steps })).toEqual([
      'eventually-ready',
    ]);
  });

  it('with unlimited retries installs once the cause is gone, and never settles while it lasts', () => {
    const story = { flux, chart: [[deployment('tls')]], spec: { install: { remediation: { retries: -1 } } } };
    expect(violations({ ...story, steps: [secretAt('40m'), ready('1h', 'True')] })).toEqual([]);
    expect(violations({ ...story, steps: [] })).toEqual(['eventually-ready', 'settles']);
  });

  it('gets new retries from suspend and resume, but not from a reconcile request', () => {
    const steps = [
      secretAt('20m'),
      { at: '21m', reconcile: WEB },
      ready('22m', 'False'),
      { at: '23m', suspend: WEB },
      { at: '24m', resume: WEB },
      ready('25m', 'True'),
    ];
    expect(violations({ flux, chart: [[deployment('tls')]], steps })).toEqual([]);
  });

  it('fails an install whose hook needs an object of the same chart', () => {
    const chartWith = (event: string) => [[hook(event, 'tls'), object('Secret', 'tls')]];
    const steps = [ready('1h', 'False', { reason: 'InstallFailed' }), exists('1h', 'Secret/apps/tls', false)];
    expect(violations({ flux, chart: chartWith('pre-install'), steps })).toEqual(['eventually-ready']);
    expect(violations({ flux, chart: chartWith('post-install'), steps: [] })).toEqual([]);
  });

  it('never finishes a deletion whose hook cannot run', () => {
    const story = { flux, chart: [[hook('pre-delete', 'tls')]], steps: [{ at: '1m', delete: WEB }] };
    expect(violations(story)).toContain('deletion-completes');
    expect(violations({ ...story, spec: { uninstall: { disableHooks: true } } })).toEqual([]);
  });

  it('needs the target namespace, even for a chart without manifests', () => {
    const spec = { targetNamespace: 'web' };
    const steps = [{ at: '1m', apply: [object('Namespace', 'web')] }];
    expect(violations({ flux, spec, steps })).toEqual(['eventually-ready']);
    expect(violations({ flux, spec: { ...spec, install: { createNamespace: true } }, steps })).toEqual([]);
  });

  it('uninstalls on deletion, unless the release is suspended', () => {
    const deletion = (left: boolean) => [{ at: '2m', delete: WEB }, exists('3m', SETTINGS, left)];
    const chart = [[settings({})]];
    const chartGone = exists('3m', 'HelmChart/apps/apps-web', false);
    expect(violations({ flux, chart, steps: [...deletion(false), chartGone] })).toEqual([]);
    expect(violations({ flux, chart, steps: [{ at: '1m', suspend: WEB }, ...deletion(true)] })).toEqual([]);
  });
});

describe('Helm', () => {
  it('strips the finalizer of an object that it replaces with force', () => {
    const steps = (finalizers: unknown) => [
      bump('1m'),
      equals('2m', 'HelmRepository/apps/inner', 'metadata.finalizers', finalizers),
    ];
    const chart = [[repository('inner')]];
    expect(violations({ chart, spec: { upgrade: { force: true } }, steps: steps(undefined) })).toEqual([]);
    expect(violations({ chart, steps: steps(['finalizers.fluxcd.io']) })).toEqual([]);
  });

  it('waits for custom resources only from version 4', () => {
    const inner = { ...release({ dependsOn: [{ name: 'nothing' }] }, 'inner') };
    for (const [flux, args, status] of [
      ['2.7.5', [], 'True'],
      ['2.8.0', [], 'False'],
      ['2.8.0', ['--feature-gates=UseHelm3Defaults=true'], 'True'],
    ] as const) {
      expect(violations({ flux, args, chart: [[inner]], steps: [ready('20m', status)] })).toContain('eventually-ready');
    }
  });

  it('cannot reuse a name whose history was kept, unless it may replace', () => {
    const again = (spec: object) => ({
      spec,
      steps: [
        { at: '1m', delete: WEB },
        { at: '2m', apply: [release(spec)] },
      ],
    });
    const uninstall = { keepHistory: true };
    expect(violations(again({ uninstall }))).toEqual(['eventually-ready']);
    expect(violations(again({ uninstall, install: { replace: true } }))).toEqual([]);
  });

  it('loses its storage with the namespace, and so leaves cluster-wide objects behind', () => {
    const steps = [
      { at: '1m', delete: 'Namespace/apps' },
      exists('1h', WEB, false),
      exists('1h', 'Namespace/extra', true),
    ];
    expect(violations({ chart: [[object('Namespace', 'extra')]], steps })).toEqual([]);
  });

  it.each([
    ['2.1.2', 'apps', true],
    ['2.2.0', undefined, true],
    ['2.2.0', 'apps', false],
  ])('on Flux %s, a new target namespace leaves the old object, whose chart says %s: %s', (flux, namespace, left) => {
    const named = (name: string) => [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace } }];
    const move = change('1m', {
      targetNamespace: 'web',
      install: { createNamespace: true },
      chart: { spec: { version: '1.1.0' } },
    });
    const steps = [move, ready('2m', 'True'), exists('2m', SETTINGS, left)];
    expect(violations({ flux, chart: [named('settings'), named('other')], steps })).toEqual([]);
  });
});
