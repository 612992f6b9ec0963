import { analyse } from '../../src/analysis/analyse.js';
import type { Result } from '../../src/report/report.js';
import { parseScenario } from '../../src/scenario/load.js';

const GROUPS: Record<string, string> = {
  ImageRepository: 'image.toolkit.fluxcd.io/v1',
  ImagePolicy: 'image.toolkit.fluxcd.io/v1',
  ArtifactGenerator: 'source.extensions.fluxcd.io/v1beta1',
  Kustomization: 'kustomize.toolkit.fluxcd.io/v1',
};

export function flux(kind: string, name: string, spec: object, namespace = 'ns') {
  const interval = kind === 'ImagePolicy' || kind === 'ArtifactGenerator' ? {} : { interval: '5m' };
  const apiVersion = GROUPS[kind] ?? 'source.toolkit.fluxcd.io/v1';
  return { apiVersion, kind, metadata: { name, namespace }, spec: { ...interval, ...spec } };
}

export const configMap = (name: string) => [
  { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: 'ns' } },
];

export const ready = (at: string, object: string, status: string, message?: string) => ({
  at,
  expect: { object, condition: 'Ready', status, message },
});

export const field = (at: string, object: string, path: string, equals: unknown) => ({
  at,
  expect: { object, field: path, equals },
});

export const exists = (at: string, name: string, present: boolean) => ({
  at,
  expect: { object: `ConfigMap/ns/${name}`, exists: present },
});

export function run(story: object, mode: 'replay' | 'check' = 'replay'): Result {
  const document = JSON.parse(
    JSON.stringify({ apiVersion: 'stuckcheck/v1', kind: 'Scenario', name: 'story', ...story }),
  );
  return analyse(parseScenario(document), mode, { remedies: false }).result;
}

/** The expectations that failed, and then the findings. */
export function faultsOf(story: object, mode: 'replay' | 'check' = 'replay'): string[] {
  const { expectations, findings, verdict } = run(story, mode);
  return [
    ...expectations.failed.map(({ time, message }) => `${time}: ${message}`),
    ...findings.map(({ property, object }) => `${property} ${object}`),
    ...(verdict === 'inconclusive' ? [verdict] : []),
  ];
}
