import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { analyse } from '../src/analysis/analyse.js';
import { loadScenario, parseScenario } from '../src/scenario/load.js';
import { saveScenario } from '../src/scenario/save.js';
import { findingsOf, run } from './scenarios/outcome.js';

const load = (name, options) => loadScenario(`scenarios/${name}.yaml`, options);

const FOUNDING = [
  {
    name: 'ecr-token-expires',
    properties: ['eventually-ready', 'fresh-credentials'],
    object: 'HelmChart/flux-system/apps-my-app',
    holdsWith: [{ flux: '0.31.3' }],
    remedies: { reconcile: 'no-effect', restart: 'temporary', upgrade: 'cures' },
  },
  {
    name: 'stale-service-account-token',
    properties: ['eventually-ready', 'fresh-credentials'],
    object: 'HelmRelease/apps/podinfo',
    holdsWith: [{ flux: '0.31.0' }],
    remedies: { restart: 'temporary', upgrade: 'cures' },
  },
  {
    name: 'secret-ref-stays',
    properties: ['converges-to-source'],
    object: 'ImageRepository/flux-system/some-app',
    holdsWith: [{ flux: '0.26.2' }],
    remedies: { restart: 'no-effect', 'reset-managed-fields': 'no-effect', 'remove-field': 'cures', upgrade: 'cures' },
  },
  {
    name: 'finalizer-update-owns-spec',
    properties: ['converges-to-source'],
    object: 'GitRepository/flux-system/app',
    assumes: ['finalizer-update-owns-spec'],
    holdsWith: [{ flux: '0.26.2' }, { set: ['assume=[]'] }],
    remedies: { upgrade: 'no-effect', 'remove-field': 'cures' },
  },
  {
    name: 'helmchart-name-clash',
    properties: ['names-resolve'],
    object: 'CustomResourceDefinition/helmcharts.helm.cattle.io',
    holdsWith: [{ set: ['cluster.profile=upstream'] }],
    remedies: {},
  },
  {
    name: 'secret-arrives-late',
    properties: ['recovers-within'],
    object: 'HelmRepository/infra/charts',
    holdsWith: [{ set: ['properties.recovers-within=16m'] }],
    remedies: {},
  },
  {
    name: 'blocked-repository',
    properties: ['eventually-ready'],
    object: 'HelmRepository/infra/charts',
    holdsWith: [{ set: ['timeline.2.at=0s'] }, { set: ['timeline.1.every=20m'] }],
    remedies: { reconcile: 'sometimes', 'reconcile-twice': 'cures', restart: 'cures' },
  },
  {
    name: 'frozen-watch-cache',
    properties: ['eventually-ready'],
    object: 'HelmRepository/infra/charts',
    holdsWith: [{ flux: '0.39.0' }, { set: ['timeline.1.until=20m'] }],
    remedies: { restart: 'no-effect', upgrade: 'cures' },
  },
];

describe.each(FOUNDING)('$name', ({ name, properties, object, assumes = [], holdsWith, remedies }) => {
  it('is found by check, with its remedies, and replays from what is saved', () => {
    const { result, reproduction } = analyse(load(name), 'check');
    expect(result.findings).toMatchObject(properties.map((property) => ({ property, object, assumes })));
    const outcomes = Object.fromEntries(result.findings[0].remedies.map(({ action, outcome }) => [action, outcome]));
    expect(outcomes).toMatchObject(remedies);
    expect(findingsOf(run(parseScenario(saveScenario(reproduction)), 'replay'))).toEqual(findingsOf(result));
  });

  it.each(holdsWith)('holds with %o', (options) => {
    expect(run(load(name, options), 'check')).toMatchObject({ verdict: 'holds', complete: true });
  });
});

describe.each([
  { name: 'healthy-helm-repository', property: 'eventually-ready', actions: ['late-secret', 'periodic-replace'] },
  { name: 'healthy-image-repository', property: 'converges-to-source', actions: ['drop-field', 'second-manager'] },
])('$name', ({ name, property, actions }) => {
  it.each([1, 2])('gets stuck under fuzz with seed %i, by two actions that replay', (seed) => {
    const { result, reproduction } = analyse(load(name), 'fuzz', { seed, remedies: false });
    expect(result).toMatchObject({ seed, findings: [{ property }] });
    expect(result.findings[0].trace.actions.map(({ label }) => label).sort()).toEqual(actions);
    expect(findingsOf(run(parseScenario(saveScenario(reproduction)), 'replay'))).toEqual(findingsOf(result));
  });

  it('gives the same report for the same seed', () => {
    const [first, second] = [1, 2].map(() => run(load(name), 'fuzz', { seed: 7, runs: 100 }));
    expect({ ...first, stats: first.stats.runs }).toEqual({ ...second, stats: second.stats.runs });
  });
});

describe('the verdict follows the mechanism', () => {
  function changed(name, replacements, options) {
    const text = readFileSync(`scenarios/${name}.yaml`, 'utf8').replace(/^known:\n(?: +.*\n)+|^known: .*\n/m, '');
    const edited = Object.entries(replacements).reduce((all, [from, to]) => all.replaceAll(from, to), text);
    return findingsOf(run(parseScenario(edited, options), 'check'));
  }
  const elsewhere = {
    'my-app': 'till',
    'my-chart': 'shop',
    '111122223333.dkr.ecr.us-west-2.amazonaws.com': 'r.example.org',
  };
  const tokenBug = [
    'eventually-ready HelmChart/flux-system/apps-till',
    'fresh-credentials HelmChart/flux-system/apps-till',
  ];

  it.each([
    ['0.31.0', '{ ttl: 3h, expiredStatus: 403 }', tokenBug],
    ['0.31.1', '{ ttl: 5h, expiredStatus: 400 }', tokenBug],
    ['0.31.2', '{ ttl: 3h, expiredStatus: 401 }', []],
    ['0.31.2', 'acr', []],
    ['0.31.4', '{ ttl: 3h, expiredStatus: 403 }', []],
  ])('for a cached token on %s with auth %s', (flux, auth, expected) => {
    const edits = {
      ...elsewhere,
      'auth: ecr': `auth: ${auth}`,
      'every: 6h': 'every: 70m',
      'interval: 1m': 'interval: 7m',
    };
    expect(changed('ecr-token-expires', edits, { flux })).toEqual(expected);
  });

  it.each([
    ['0.28.0', '3m', true],
    ['0.41.2', '7m13s', true],
    ['2.9.4', '2m', true],
    ['2.0.1', '16m', false],
    ['0.27.0', '3m', false],
  ])('for a repository replaced on %s every %s', (flux, every, isStuck) => {
    const edits = {
      'namespace: infra': 'namespace: ops',
      'infra/': 'ops/',
      'every: 5m': `every: ${every}`,
      'at: 10m': 'at: 50m',
    };
    expect(changed('blocked-repository', edits, { flux })).toEqual(
      isStuck ? ['eventually-ready HelmRepository/ops/charts'] : [],
    );
  });

  it.each(['0.18.0', '0.29.0'])('for the frozen service account token on %s, upstream', (flux) => {
    expect(
      changed('stale-service-account-token', { podinfo: 'web', 'profile: eks': 'profile: upstream' }, { flux }),
    ).toEqual(['eventually-ready HelmRelease/apps/web', 'fresh-credentials HelmRelease/apps/web']);
  });

  it.each([
    ['0.20.0', ['converges-to-source ImageRepository/flux-system/cart']],
    ['2.3.0', []],
  ])('for the field that stays on %s', (flux, expected) => {
    expect(changed('secret-ref-stays', { 'some-app': 'cart', 'interval: 10m': 'interval: 3m' }, { flux })).toEqual(
      expected,
    );
  });
});

describe('a search that is cut short', () => {
  it.each(['healthy-helm-repository', 'healthy-image-repository'])('never holds for %s', (name) => {
    const result = run(load(name), 'check', { maxStates: 10 });
    expect(result).toMatchObject({ verdict: 'inconclusive', complete: false });
    expect(result.notes[0]).toContain('limit of 10 states');
  });
});

it('says which properties had nothing to judge', () => {
  expect(run(load('healthy-helm-repository'), 'check').notes).toEqual([
    expect.stringMatching(/^nothing to judge for .*names-resolve/),
  ]);
});
