import { expect } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { parseScenario } from '../../src/scenario/load.js';

export const APPS = 'Kustomization/flux-system/apps';
export const mark = (key: string, value: string) => ({
  annotations: { [`kustomize.toolkit.fluxcd.io/${key}`]: value },
});

export const object = (apiVersion: string, kind: string, name: string, body = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'default', ...metadata },
  ...body,
});

export const configMap = (name: string, data: object = { a: 'x' }, metadata = {}) =>
  object('v1', 'ConfigMap', name, { data }, metadata);

export const deployment = (container = {}, spec = {}) =>
  object('apps/v1', 'Deployment', 'web', {
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { containers: [{ name: 'web', image: 'web', ...container }] },
      },
      ...spec,
    },
  });

export const kustomization = (name: string, spec = {}) =>
  object(
    'kustomize.toolkit.fluxcd.io/v1',
    'Kustomization',
    name,
    {
      spec: {
        interval: '10m',
        path: `./${name}`,
        prune: true,
        sourceRef: { kind: 'GitRepository', name: 'fleet' },
        ...spec,
      },
    },
    { namespace: 'flux-system' },
  );

export const commit = (at: string, files: object) => ({ at, commit: { remote: 'fleet', files } });
export const exists = (at: string, key: string, present = true) => ({ at, expect: { object: key, exists: present } });
export const field = (at: string, key: string, path: string, equals: unknown) => ({
  at,
  expect: { object: key, field: path, ...(equals === undefined ? { absent: true } : { equals }) },
});
export const ready = (at: string, status: string, message?: string, key = APPS) => ({
  at,
  expect: { object: key, condition: 'Ready', status, message },
});

interface Story {
  files: object;
  /** Of the Kustomization `apps`. */
  spec?: object;
  others?: object[];
  steps?: object[];
  remotes?: object;
  flux?: string;
  cluster?: object;
  controllers?: object;
  properties?: object;
}

/** Replays a Kustomization `apps` on a Git repository `fleet`, and requires the story's expectations. */
export function play({ files, spec, others = [], steps = [], remotes, ...rest }: Story) {
  const url = 'https://git.example.com/fleet';
  const source = object(
    'source.toolkit.fluxcd.io/v1',
    'GitRepository',
    'fleet',
    { spec: { url, interval: '1m' } },
    { namespace: 'flux-system' },
  );
  const input = {
    apiVersion: 'stuckcheck/v1',
    kind: 'Scenario',
    name: 'story',
    remotes: { fleet: { url, files }, ...remotes },
    timeline: [{ at: '0s', apply: [...others, source, kustomization('apps', spec)] }, ...steps],
    ...rest,
  };
  const { result } = analyse(parseScenario(JSON.stringify(input), {}), 'replay', { remedies: false });
  expect(result.expectations.failed).toEqual([]);
  return { ...result, found: result.findings.map(({ property, object: key }) => `${property} ${key}`) };
}
