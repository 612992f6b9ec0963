import type { Finding, Report, Result, TraceStep } from '../../src/report/report.js';

export const NASTY = '</script><img src=x onerror="window.hacked=1">]]>&amp; \u001b[31m\u0000\u009b\u202e\ud800 [a](1)';

const CHART = 'HelmChart/apps/web';
const step = (time, actor, text, more: Partial<TraceStep> = {}): TraceStep => ({
  time,
  actor,
  text,
  label: text,
  kind: 'event',
  ...more,
});
const pull = (time, failures, next): TraceStep =>
  step(time, 'source-controller', 'pull refused', {
    target: 'registry',
    object: CHART,
    kind: 'error',
    queue: { failures, next },
    token: { name: 'first', event: 'refused' },
  });

export const finding = (more: Partial<Finding> = {}): Finding => ({
  property: 'eventually-ready',
  object: CHART,
  affects: ['HelmRelease/apps/web'],
  explanation: 'The first token is never replaced.',
  assumes: [],
  known: false,
  occurs: 'always',
  location: { file: 'apps/my web.yaml', line: 12 },
  remedies: [{ action: 'restart', outcome: 'temporary', command: 'kubectl rollout restart deploy/source-controller' }],
  trace: {
    actions: [],
    prefix: [
      step('0s', 'registry', 'issues a token', { token: { name: 'first', event: 'issued' } }),
      step('0s', 'source-controller', 'reads the Secret', { target: 'api-server', kind: 'detail' }),
      step('1h', 'user', 'sets the version', {
        kind: 'action',
        target: 'api-server',
        object: CHART,
        changes: [
          {
            object: CHART,
            fields: [{ path: '.spec.version', before: '1.0.0', after: '2.0.0' }],
            owners: { kubectl: ['.spec.version'] },
          },
        ],
      }),
      step('12h', 'registry', 'the token expires', { token: { name: 'first', event: 'expired' } }),
      pull('12h', 1, '750ms'),
    ],
    loop: [{ ...pull('13h', 12, '15m'), repeats: { every: '15m' } }],
  },
  ...more,
});

export const result = (more: Partial<Result> = {}): Result => ({
  ...{ name: 'example', mode: 'check', flux: '2.9.4', verdict: 'violated', complete: true, bounds: {}, seed: null },
  ...{ assumptions: [], notes: [], findings: [finding()], expectations: { passed: 0, failed: [] } },
  stats: { states: 10, transitions: 20, milliseconds: 1500 },
  ...more,
});

export const report = (...results: Result[]): Report => ({ apiVersion: 'stuckcheck/v1', kind: 'Report', results });

const CLOSED = ['kind', 'verdict', 'mode', 'occurs', 'outcome', 'event'];

/** Every kind of result. */
export const varied = report(
  result({ findings: [finding(), finding({ property: 'settles', known: true, location: undefined })] }),
  result({ name: 'healthy', verdict: 'holds', findings: [], flux: null }),
  result({
    name: 'large',
    verdict: 'inconclusive',
    findings: [],
    notes: ['Out of time.'],
    coverage: { proved: ['A/a'], sampled: ['B/b'] },
  }),
  result({
    name: 'story',
    verdict: 'holds',
    findings: [],
    expectations: {
      passed: 1,
      failed: [{ time: '1m', message: 'not Ready', location: { file: 'story.yaml', line: 3 } }],
    },
  }),
  result({
    name: 'pasted',
    mode: 'diagnose',
    diagnosis: {
      healthy: ['A/a'],
      cases: [
        {
          object: CHART,
          affects: [],
          outcome: 'stuck',
          summary: 'A token.',
          evidence: [{ file: 'log', line: 1, text: 'denied' }],
          candidates: [{ object: CHART, cause: 'aged', flux: '2.9.4', outcome: 'stuck' }],
          next: ['flux logs'],
        },
      ],
    },
  }),
);

/** The same, with markup and escapes in every text that a user can influence. */
export const hostile: Report = JSON.parse(JSON.stringify(varied), (key, value) =>
  typeof value === 'string' && !CLOSED.includes(key) ? value + NASTY : value,
);
