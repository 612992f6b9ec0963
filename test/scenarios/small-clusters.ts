import fc from 'fast-check';
import { parseScenario } from '../../src/scenario/load.js';
import { findingsOf, run } from './outcome.js';

export const seconds = (count) => `${count}s`;

export const flux = (group, kind, name, spec, metadata = {}) => ({
  apiVersion: `${group}.toolkit.fluxcd.io/v1`,
  kind,
  metadata: { name, namespace: 'default', ...metadata },
  spec: { interval: '5m', ...spec },
});
export const configMap = (name, data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'default', ...metadata },
  data,
});

export const GIT = 'https://git.example.com/fleet';
export const gitRepository = flux('source', 'GitRepository', 'fleet', { url: GIT, ref: { branch: 'main' } });
export const kustomization = (name, spec = {}) =>
  flux('kustomize', 'Kustomization', name, {
    path: `./${name}`,
    prune: true,
    sourceRef: { kind: 'GitRepository', name: 'fleet' },
    ...spec,
  });
export const helmRepository = (spec) => flux('source', 'HelmRepository', 'charts', spec);
export const helmRelease = (spec = {}) =>
  flux('helm', 'HelmRelease', 'web', {
    chart: { spec: { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
    ...spec,
  });

/** The findings of a search that finished. */
export function findings(scenario, mode = 'check') {
  const result = run(parseScenario(scenario), mode);
  if (!result.complete) throw new Error(result.notes.join('; '));
  return findingsOf(result);
}

export const forAll = (arbitraries, predicate, numRuns = 12) =>
  fc.assert(fc.property(fc.record(arbitraries), predicate), { seed: 1, numRuns });
