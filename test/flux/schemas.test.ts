import { describe, expect, it } from 'vitest';
import { fluxCrd } from '../../model/flux/crds.js';
import { ALL_FLUX_KINDS, versionIn } from '../../model/flux/kinds.js';
import { RELEASES } from '../../model/flux/releases.js';
import { convert } from '../../model/flux/schemas/convert.js';
import { servedIn } from '../../model/flux/schemas/table.js';
import { TABLES } from '../../model/flux/schemas/tables.js';
import { analyse } from '../../src/analysis/analyse.js';
import { onEveryRelease } from '../../src/runner/run-sweep.js';
import { parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';

const object = (group, kind, version, name, spec) => ({
  apiVersion: `${group}.toolkit.fluxcd.io/${version}`,
  kind,
  metadata: { name, namespace: 'apps' },
  spec,
});
const URL = 'https://git.example.com/fleet';
const FLEET = { kind: 'GitRepository', name: 'fleet' };
const git = (version, spec = {}, name = 'extra') =>
  object('source', 'GitRepository', version, name, { interval: '1m', url: URL, ...spec });
const kustomization = (version, spec = {}, name = 'extra') =>
  object('kustomize', 'Kustomization', version, name, { interval: '10m', prune: true, sourceRef: FLEET, ...spec });
const CHART = { spec: { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'charts' } } };
const release = (version, spec = {}) =>
  object('helm', 'HelmRelease', version, 'web', { interval: '10m', chart: CHART, ...spec });

/** A Kustomization applies the manifests. */
const inGit = (flux, manifests, steps = [], options = {}) =>
  parseScenario(
    {
      flux,
      remotes: { fleet: { url: URL, files: { 'apps/a.yaml': manifests } } },
      timeline: [
        { at: '0s', apply: [git('v1', {}, 'fleet'), kustomization('v1', { path: './apps' }, 'apps')] },
        ...steps,
      ],
    },
    options,
  );

function replay(scenario, remedies = false) {
  const { result } = analyse(scenario, 'replay', { remedies });
  expect(result.expectations.failed).toEqual([]);
  return { ...result, said: result.findings.map(({ explanation }) => explanation).join('\n') };
}
const has = (name, field, value) => ({
  at: '5m',
  expect: { object: name, field, ...(value === undefined ? { absent: true } : { equals: value }) },
});

it('stores each kind in the version that its descriptor names, on every release', () => {
  for (const kind of ALL_FLUX_KINDS) {
    const stored = RELEASES.map(({ flux }) => servedIn(TABLES[kind.kind], flux).at(-1));
    expect(stored, kind.kind).toEqual(RELEASES.map(({ flux }) => versionIn(kind, flux)));
  }
});

describe('what a Kustomization applies', () => {
  it.each([
    ['2.9.0', git('v1', { ref: { brunch: 'main' } }), '.spec.ref.brunch: field not declared in schema'],
    ['2.9.0', git('v1', { url: 'git@example.com:a' }), "spec.url in body should match '^(http|https|ssh)://.*$'"],
    ['2.9.0', git('v1', { timeout: '1h' }), 'spec.timeout: Invalid value: "1h"'],
    ['2.4.0', git('v1', { provider: 'github' }), 'Unsupported value: "github": supported values: "generic", "azure"'],
    [
      '2.9.0',
      git('v1', { serviceAccountName: 'a' }),
      'spec: Invalid value: "object": serviceAccountName can only be set when',
    ],
    [
      '2.9.0',
      release('v2', { chart: undefined }),
      'spec: Invalid value: "object": either chart or chartRef must be set',
    ],
    ['2.9.0', release('v2', { releaseName: 'a'.repeat(54) }), 'spec.releaseName: Too long: may not be more than 53'],
    ['2.9.0', release('v2', { interval: undefined }), 'Required value, <nil>: Invalid value: null: some validation'],
    ['2.4.0', kustomization('v1', { validation: 'client' }), '.spec.validation: field not declared in schema'],
    ['2.4.0', kustomization('v1beta1', { wait: true }), 'toolkit.fluxcd.io/v1beta1, Kind=Kustomization): .spec.wait'],
    ['2.1.2', release('v2'), 'no matches for kind "HelmRelease" in version "helm.toolkit.fluxcd.io/v2"'],
    ['0.17.2', git('v1'), 'no matches for kind "GitRepository" in version "source.toolkit.fluxcd.io/v1"'],
    ['2.9.0', { ...git('v1'), kind: 'GitRepo' }, 'no matches for kind "GitRepo"'],
  ])('on %s is refused (%#)', (flux, manifest, message) => {
    expect(replay(inGit(flux, [manifest])).said).toContain(message);
  });

  it('is judged by the version that it names, and kept as the storage version has it', () => {
    const old = git('v1beta1', { gitImplementation: 'libgit2', timeout: '1h' });
    const name = 'GitRepository/apps/extra';
    const steps = [has(name, 'spec.gitImplementation', undefined), has(name, 'spec.timeout', '1h')];
    expect(replay(inGit('2.4.0', [old], steps)).verdict).toBe('holds');
  });

  it('is refused once an upgrade in the timeline drops its version', () => {
    const { said } = replay(inGit('2.6.4', [git('v1beta1')], [{ at: '1h', upgrade: '2.7.0' }]));
    expect(said).toContain('in version "source.toolkit.fluxcd.io/v1beta1"');
  });

  it('is cured by the first release that serves its version', () => {
    const charts = object('source', 'HelmRepository', 'v1', 'charts', { type: 'oci', url: 'oci://example.com/a' });
    const [{ remedies }] = replay(inGit('2.2.3', [charts]), true).findings;
    expect(remedies).toContainEqual(expect.objectContaining({ action: 'upgrade', outcome: 'cures', to: '2.3.0' }));
  });
});

it('fails a release whose chart holds a version that is not served', () => {
  const url = 'https://charts.example.com';
  const charts = object('source', 'HelmRepository', 'v1', 'charts', { url });
  const scenario = parseScenario({
    remotes: { charts: { url, charts: { web: { '1.0.0': [git('v1beta2')] } } } },
    timeline: [{ at: '0s', apply: [charts, release('v2')] }],
  });
  expect(replay(scenario).said).toContain('no matches for kind "GitRepository"');
});

describe("a timeline's own apply", () => {
  const applying = (flux, step, ...more) => replay(parseScenario({ flux, timeline: [{ at: '0s', ...step }, ...more] }));

  it('takes any version, and says what the conversion leaves out', () => {
    const { assumptions } = applying('0.41.2', { apply: [git('v1', { sparseCheckout: ['a'] })] });
    expect(assumptions.join('\n')).toMatch(/does not serve.*leaves out spec\.sparseCheckout/s);
  });

  it.each([
    [{ apply: [git('v1beta1', { brunch: 'a' })] }, '.spec.brunch: field not declared in schema'],
    [{ apply: { manifests: [git('v1', { brunch: 'a' })], clientSide: true } }, 'unknown field "spec.brunch"'],
  ])('is refused a field that no version has (%#)', (step, refused) => {
    const absent = { at: '1m', expect: { object: 'GitRepository/apps/extra', exists: false } };
    expect(applying('2.9.0', { ...step, refused }, absent).verdict).toBe('holds');
  });
});

describe('on another release', () => {
  const old = git('v1beta2', { gitImplementation: 'libgit2' });

  it('the manifests in Git are converted, also after saving', () => {
    const scenario = inGit('2.0.1', [old], [], { flux: '2.9.0' });
    for (const each of [scenario, parseScenario(saveScenario(scenario))]) {
      const { verdict, assumptions } = replay(each);
      expect(verdict).toBe('holds');
      expect(assumptions.join()).toContain('written for Flux 2.0.1');
    }
  });

  it.each([
    ['2.0.1', git('v1beta2', { brunch: 'a' }), 'not declared'],
    ['2.8.0', old, 'no matches for kind'],
  ])('what was wrong on %s stays wrong', (flux, manifest, words) => {
    expect(replay(inGit(flux, [manifest], [], { flux: '2.9.0' })).said).toContain(words);
  });

  it('a sweep leaves out the releases that have no words for a manifest', () => {
    const scenario = inGit('2.9.0', [release('v2', { chart: undefined, chartRef: { kind: 'HelmChart', name: 'a' } })]);
    const [first] = onEveryRelease({ subject: { kind: 'scenario', name: 'a', flux: '2.9.0', scenario } } as never);
    expect(first?.sweep?.releases[0]).toBe('2.3.0');
  });

  const between = (manifest, from, to) => {
    const kind = `${manifest.kind}.${manifest.apiVersion.split('/')[0]}`;
    return convert(manifest, fluxCrd(kind, from), fluxCrd(kind, to)).manifest.spec;
  };

  it('a field goes to its successor, and one that is required there is filled in', () => {
    const chart = { spec: { ...CHART.spec, valuesFile: 'a.yaml', valuesFiles: ['b.yaml'] } };
    expect(between(release('v2beta1', { chart }), '2.1.2', '2.9.0').chart).toEqual({
      spec: { ...CHART.spec, valuesFiles: ['a.yaml', 'b.yaml'] },
    });
    const patched = kustomization('v1beta2', { patchesStrategicMerge: [{ kind: 'A' }] });
    expect(between(patched, '2.1.2', '2.9.0').patches).toEqual([{ patch: '{"kind":"A"}' }]);
    const charts = object('source', 'HelmRepository', 'v1', 'charts', { url: URL });
    expect(between(charts, '2.9.0', '2.0.1').interval).toBe('1m');
    const signed = git('v1', { verify: { mode: 'HEAD', secretRef: { name: 'keys' } } });
    expect(between(signed, '2.9.0', '2.0.1').verify.mode).toBe('head');
  });
});

describe("one of Flux's CRDs", () => {
  const CRD = 'CustomResourceDefinition/gitrepositories.source.toolkit.fluxcd.io';
  const exists = (at, name, present) => ({ at, expect: { object: name, exists: present } });
  const start = { at: '0s', apply: [git('v1')] };

  it('takes its objects with it, and comes back with an upgrade', () => {
    const timeline = [
      start,
      { at: '1m', delete: CRD },
      exists('2m', 'GitRepository/apps/extra', false),
      { at: '3m', apply: [git('v1')], refused: 'no matches for kind' },
      { at: '4m', upgrade: '2.9.0' },
      { at: '5m', apply: [git('v1')] },
      exists('6m', CRD, true),
    ];
    expect(replay(parseScenario({ flux: '2.6.4', timeline })).verdict).toBe('holds');
  });

  it('waits for the finalizers of a controller that is away', () => {
    const away = { at: '1m', restart: { controller: 'source-controller', down: '1h' } };
    const timeline = [start, away, { at: '2m', delete: CRD }, exists('50m', CRD, true), exists('2h', CRD, false)];
    expect(replay(parseScenario({ timeline })).expectations.failed).toEqual([]);
  });

  it('gives way to the one that the timeline applies', () => {
    const own = structuredClone(fluxCrd('GitRepository.source.toolkit.fluxcd.io', '2.9.0'));
    own.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.novelty = { type: 'string' };
    const novel = [git('v1', { novelty: 'on' })];
    const timeline = [
      { at: '0s', apply: novel, refused: 'not declared' },
      { at: '1m', apply: [own, ...novel] },
      has('GitRepository/apps/extra', 'spec.novelty', 'on'),
    ];
    expect(replay(parseScenario({ flux: '2.9.0', timeline })).verdict).toBe('holds');
  });

  it('keeps serving through an upgrade that drops the version which it stored', () => {
    const timeline = [
      start,
      { at: '1m', upgrade: '2.9.0' },
      { at: '2m', apply: [git('v1', { sparseCheckout: ['a'] })] },
    ];
    const kept = has('GitRepository/apps/extra', 'spec.sparseCheckout', ['a']);
    expect(
      replay(parseScenario({ flux: '0.41.2', timeline: [...timeline, kept, { at: '1h', delete: CRD }] })).verdict,
    ).toBe('holds');
  });
});
