import { expect, it } from 'vitest';
import { parseScenario } from '../../src/scenario/load.js';
import { run } from '../scenarios/outcome.js';
import { GIT, gitRepository, kustomization } from '../scenarios/small-clusters.js';

function applied(flux, apiVersion, kind) {
  const files = { 'apps/a.yaml': [{ apiVersion, kind, metadata: { name: 'a', namespace: 'default' }, spec: {} }] };
  const timeline = [{ apply: [gitRepository, kustomization('apps')] }];
  return run(parseScenario({ flux, remotes: { fleet: { url: GIT, files } }, timeline }), 'replay');
}

it.each([
  ['2.9.0', 'policy/v1beta1', 'PodDisruptionBudget'],
  ['2.2.0', 'extensions/v1beta1', 'Ingress'],
  ['2.0.1', 'policy/v2', 'PodDisruptionBudget'],
])('on Flux %s no cluster serves %s', (flux, apiVersion, kind) => {
  expect(applied(flux, apiVersion, kind).findings[0].explanation).toContain(`no matches for kind "${kind}"`);
});

it.each([
  ['2.0.1', 'policy/v1beta1', 'PodDisruptionBudget'],
  ['2.4.0', 'resource.k8s.io/v1beta1', 'ResourceClaim'],
])('on Flux %s the cluster is taken to serve %s, and the report says so', (flux, apiVersion, kind) => {
  const { verdict, assumptions } = applied(flux, apiVersion, kind);
  expect([verdict, assumptions.join('\n')]).toEqual([
    'holds',
    expect.stringContaining(`serves ${kind} in ${apiVersion}`),
  ]);
});
