import { describe, expect, it } from 'vitest';
import { bump, change, deployment, equals, exists, hook, object, ready, violations, WEB } from './helm-stories.js';

const marked = <Manifest extends { metadata: object }>(manifest: Manifest, event: string, more = {}) => ({
  ...manifest,
  metadata: { ...manifest.metadata, annotations: { 'helm.sh/hook': event, ...more } },
});
const weight = (value: number) => ({ 'helm.sh/hook-weight': String(value) });
const policy = (value: string) => ({ 'helm.sh/hook-delete-policy': value });
const condition = (at: string, name: string, more: object) => ({
  at,
  expect: { object: WEB, condition: name, ...more },
});
const JOB = 'Job/apps/migrate';

describe.each(['2.1.2', '2.9.0'])('hooks on Flux %s', (flux) => {
  it('run one at a time, by weight', () => {
    const chart = (at: number) => [
      [hook('pre-install', 'tls'), marked(object('Secret', 'tls'), 'pre-install', weight(at))],
    ];
    expect(violations({ flux, chart: chart(-1), steps: [] })).toEqual([]);
    const message = flux === '2.1.2' ? '1 error occurred:\n\t* timed out waiting' : 'timeout waiting for: [Job/apps';
    const steps = [condition('1h', 'Released', { message: `failed pre-install: ${message}` })];
    expect(violations({ flux, chart: chart(1), steps })).toEqual(['eventually-ready']);
  });

  it('are deleted as their policy says', () => {
    const chart = [[marked(hook(''), 'post-install', policy('hook-succeeded'))]];
    expect(violations({ flux, chart, steps: [exists('1m', JOB, false)] })).toEqual([]);
  });

  it('let a failed test roll an upgrade back', () => {
    const spec = { test: { enable: true }, upgrade: { remediation: { remediateLastFailure: true } } };
    const steps = [
      condition('50s', 'TestSuccess', { status: 'True', reason: 'TestSucceeded' }),
      bump('1m'),
      condition('1h', 'TestSuccess', { status: 'False', reason: 'TestFailed' }),
      condition('1h', 'Remediated', { reason: 'RollbackSucceeded' }),
    ];
    const chart = [[hook('test')], [hook('test', 'tls')]];
    expect(violations({ flux, chart, spec, steps })).toEqual(['eventually-ready']);
    expect(
      violations({ flux, chart, spec: { test: { enable: true, ignoreFailures: true } }, steps: [bump('1m')] }),
    ).toEqual([]);
  });
});

it('a hook that its policy keeps cannot be created again client-side', () => {
  const chart = [[marked(hook(''), 'pre-install,pre-upgrade', policy('hook-failed'))]];
  const steps = [bump('1m'), ready('2m', 'False', { message: 'jobs.batch "migrate" already exists' })];
  expect(violations({ chart, steps })).toEqual(['eventually-ready']);
});

it('a failed rollback hook leaves the revision pending', () => {
  const spec = { upgrade: { remediation: { remediateLastFailure: true } } };
  const chart = [[deployment(), hook('pre-rollback', 'tls')], [deployment('tls')]];
  const steps = [bump('1m'), equals('1h', WEB, 'status.history[0].status', 'pending-rollback')];
  expect(violations({ chart, spec, steps })).toEqual(['eventually-ready']);
});

it('a failed post-delete hook delays a deletion, but does not stop it', () => {
  const steps = [{ at: '1m', delete: WEB }, exists('5m', WEB, true), exists('7m', WEB, false)];
  expect(violations({ chart: [[hook('post-delete', 'tls')]], steps })).toEqual([]);
});

it('tests that are turned off no longer keep a release from being Ready', () => {
  const steps = [ready('10m', 'False', { reason: 'TestFailed' }), change('11m', { test: null }), ready('12m', 'True')];
  expect(violations({ chart: [[hook('test', 'tls')]], spec: { test: { enable: true } }, steps })).toEqual([]);
});
