import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { diagnoseHealthy, roundTrip } from '../../bench/round-trip.js';
import { investigate } from '../../src/diagnose/diagnosis.js';
import { loadScenario } from '../../src/scenario/load.js';

const load = (name, overrides) =>
  loadScenario(fileURLToPath(new URL(`../../scenarios/${name}.yaml`, import.meta.url)), overrides);
const diagnosed = (text) => investigate([{ file: 'paste', text }], { remedies: false }).result;

// One of each kind of fault. bench/diagnose.ts takes every scenario round.
it.each([
  'blocked-repository',
  'ecr-token-expires',
  'helm-drift-hides-behind-dependency',
  'helm-drift-upgrades-for-ever',
  'helm-status-write-lost',
  'helm-uninstalled-and-stalled',
  'helmchart-name-clash',
  'if-not-present-object-flaps',
  'image-policy-in-another-namespace',
  'interval-in-days',
  'refused-delete-leaves-orphan',
  'registry-outage-stalls-chart',
  'secret-arrives-late',
  'tenant-outlives-its-account',
  'wait-includes-ignored-object',
])('%s, printed and diagnosed, has the same root and replays to it', (name) => {
  expect(roundTrip(load(name))).toMatchObject({ sameRoot: true, decided: true, replays: true });
});

describe('what only Git can decide', () => {
  it.each(['client-side-field-stays', 'removed-label-stays', 'string-data-key-stays', 'health-check-delays-the-fix'])(
    '%s is undecided on the right object, and decided by the manifests that it asks for',
    (name) => {
      const trip = roundTrip(load(name));
      expect(trip).toMatchObject({ replays: true, result: { verdict: 'inconclusive', findings: [] } });
      const [command] = trip.result.diagnosis.cases[0].next;
      expect(command).toBe('flux build kustomization apps -n flux-system --path ./apps');
      const withGit = roundTrip(load(name), { withGit: true });
      expect(withGit).toMatchObject({ decided: true, replays: true });
      expect(diagnosed(withGit.evidence.replace('In Git:', `$ ${command}`)).verdict).toBe(withGit.result.verdict);
    },
  );

  it.each(['chart-version-not-raised', 'ignore-change-missed'])('%s is undecided on the right object', (name) => {
    expect(roundTrip(load(name))).toMatchObject({ replays: true, result: { verdict: 'inconclusive' } });
  });

  it.each([
    ['removed-label-stays', '0.26.0'],
    ['client-side-field-stays', '0.26.0'],
    ['ignore-change-missed', '0.31.0'],
  ])('%s is not suspected on Flux %s, where it cannot happen', (name, flux) => {
    expect(diagnoseHealthy(load(name, { flux })).verdict).toBe('holds');
  });

  it('is not suspected with no commit since the object was made', () => {
    const { evidence } = roundTrip(load('client-side-field-stays'));
    const earlier = evidence.replace(/lastUpdateTime: "2026.*/g, 'lastUpdateTime: "2026-01-01T00:00:00Z"');
    expect(diagnosed(earlier).verdict).toBe('holds');
  });
});

it('finds the mark on a pruned object that is absent just then', () => {
  const { evidence } = roundTrip(load('if-not-present-object-flaps'));
  const without = evidence.replace(/^- apiVersion: example\.com\/v1\n(?: {2}.*\n)+/m, '');
  expect(without).not.toContain('IfNotPresent');
  expect(diagnosed(without).diagnosis.cases[0]).toMatchObject({
    object: 'Issuer/main',
    outcome: 'stuck',
    candidates: [{ cause: expect.stringContaining('IfNotPresent') }],
  });
});
