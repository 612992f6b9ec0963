import { expect } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { parseScenario } from '../../src/scenario/load.js';

export const WEB = 'HelmRelease/apps/web';

export const object = (kind: string, name: string, rest = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, ...(kind !== 'Namespace' && { namespace: 'apps' }), ...metadata },
  ...rest,
});

const pod = (secret?: string) => ({
  metadata: { labels: { app: 'web' } },
  spec: { containers: [{ name: 'web', image: 'web', ...(secret && { envFrom: [{ secretRef: { name: secret } }] }) }] },
});

/** Ready once the Secret exists, if it names one. */
export const deployment = (secret?: string) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: { replicas: 1, selector: { matchLabels: { app: 'web' } }, template: pod(secret) },
});

export const hook = (event: string, secret?: string) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'migrate', annotations: { 'helm.sh/hook': event } },
  spec: { template: { spec: { ...pod(secret).spec, restartPolicy: 'Never' } } },
});

export const repository = (name = 'charts') => ({
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'HelmRepository',
  metadata: { name, namespace: 'apps' },
  spec: { url: 'https://charts.example.com', interval: '1h' },
});

export const release = (spec = {}, name = 'web', namespace = 'apps') => ({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name, namespace },
  spec: {
    interval: '10m',
    chart: {
      spec: {
        chart: 'web',
        version: '1.0.0',
        sourceRef: { kind: 'HelmRepository', name: 'charts', namespace: 'apps' },
      },
    },
    ...spec,
  },
});

export const change = (at: string, spec: object) => ({ at, patch: { object: WEB, merge: { spec } } });
export const bump = (at: string) => change(at, { chart: { spec: { version: '1.1.0' } } });
export const ready = (at: string, status: string, more = {}) => ({
  at,
  expect: { object: WEB, condition: 'Ready', status, ...more },
});
export const exists = (at: string, name: string, present: boolean) => ({
  at,
  expect: { object: name, exists: present },
});
export const equals = (at: string, name: string, field: string, value: unknown) => ({
  at,
  expect: { object: name, field, ...(value === undefined ? { absent: true } : { equals: value }) },
});

interface Story {
  readonly flux?: string;
  /** Versions 1.0.0 and 1.1.0 of the chart. */
  readonly chart?: readonly object[][];
  readonly start?: readonly object[];
  readonly spec?: object;
  readonly steps: readonly object[];
  readonly args?: readonly string[];
  readonly cluster?: object;
  readonly remedies?: boolean;
}

/** Replays one HelmRelease, requires every `expect` to be met, and returns the result. */
export function play({ flux = '2.7.5', chart = [], spec, start = [release(spec)], steps, ...rest }: Story) {
  const { args = [], cluster, remedies = false } = rest;
  const [first = [], second = first] = chart;
  const scenario = parseScenario({
    apiVersion: 'stuckcheck/v1',
    kind: 'Scenario',
    name: 'story',
    flux,
    cluster,
    controllers: { 'helm-controller': { args } },
    remotes: { charts: { url: 'https://charts.example.com', charts: { web: { '1.0.0': first, '1.1.0': second } } } },
    timeline: [{ at: '0s', apply: [repository(), ...start] }, ...steps],
  });
  const { result } = analyse(scenario, 'replay', { remedies });
  expect(result.expectations?.failed).toEqual([]);
  return result;
}

export const violations = (story: Story) => play(story).findings.map(({ property }) => property);
