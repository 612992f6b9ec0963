import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { roundTrip } from '../../bench/round-trip.js';
import { loadScenario } from '../../src/scenario/load.js';

// One of each kind of fault. bench/diagnose.ts takes every scenario round.
it.each([
  'blocked-repository',
  'client-side-field-stays',
  'ecr-token-expires',
  'helm-status-write-lost',
  'helmchart-name-clash',
  'image-policy-in-another-namespace',
  'interval-in-days',
  'refused-delete-leaves-orphan',
  'registry-outage-stalls-chart',
  'secret-arrives-late',
  'tenant-outlives-its-account',
])('%s, printed and diagnosed, has the same root and replays to it', (name) => {
  const scenario = loadScenario(fileURLToPath(new URL(`../../scenarios/${name}.yaml`, import.meta.url)));
  expect(roundTrip(scenario, { withGit: name.endsWith('field-stays') })).toMatchObject({
    sameRoot: true,
    replays: true,
  });
});

it('does not call a Kustomization well that keeps pruning the same object', () => {
  const file = fileURLToPath(new URL('../../scenarios/if-not-present-object-flaps.yaml', import.meta.url));
  const { diagnosis, verdict } = roundTrip(loadScenario(file))?.result ?? {};
  expect(verdict).toBe('inconclusive');
  expect(diagnosis?.cases.map(({ summary }) => summary)).toEqual([
    expect.stringContaining('deletes Issuer/main again'),
  ]);
});
