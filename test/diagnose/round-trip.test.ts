import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { investigate } from '../../src/diagnose/diagnosis.js';
import { loadScenario } from '../../src/scenario/load.js';
import { diagnoseHealthy, roundTrip } from './round-trip.js';

const load = (name, overrides) =>
  loadScenario(fileURLToPath(new URL(`../../scenarios/${name}.yaml`, import.meta.url)), overrides);
const diagnosed = (text) => investigate([{ file: 'paste', text }], { remedies: false }).result;

// One of each kind of fault.
it.each([
  'blocked-repository',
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

  it.each(['chart-version-not-raised'])('%s is undecided on the right object', (name) => {
    expect(roundTrip(load(name))).toMatchObject({ replays: true, result: { verdict: 'inconclusive' } });
  });

  it.each([
    ['removed-label-stays', '0.26.0'],
    ['client-side-field-stays', '0.26.0'],
  ])('%s is not suspected on Flux %s, where it cannot happen', (name, flux) => {
    expect(diagnoseHealthy(load(name, { flux })).verdict).toBe('holds');
  });

  it('is not suspected with no commit since the object was made', () => {
    const { evidence } = roundTrip(load('client-side-field-stays'));
    const earlier = evidence.replace(/lastUpdateTime: "2026.*/g, 'lastUpdateTime: "2026-01-01T00:00:00Z"');
    expect(diagnosed(earlier).verdict).toBe('holds');
  });
});

it.each([
  ['helm-drift-upgrades-for-ever', /Drift detection/],
  ['if-not-present-object-flaps', /IfNotPresent/],
  ['wait-includes-ignored-object', /ssa: Ignore/],
])('%s gets its cause from the index alone', (name, cause) => {
  expect(JSON.stringify(roundTrip(load(name)).result.diagnosis.cases[0])).toMatch(cause);
});
