import { describe, expect, it } from 'vitest';
import { Symmetry } from '../../src/analysis/slicing/symmetry.js';
import { mergeResults } from '../../src/report/merge-results.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { stuckcheck } from '../cli/command.js';
import { findingsOf, run } from './outcome.js';
import { flux, GIT, gitRepository, helmRepository, kustomization } from './small-clusters.js';

const HEALTHY = 'scenarios/healthy-image-repository.yaml';
const CHARTS = 'https://charts.example.com';
const RETRIES = { install: { remediation: { retries: 3 } }, upgrade: { remediation: { retries: 3 } } };

const release = (name, spec = {}) => ({
  ...flux('helm', 'HelmRelease', name, {
    chart: { spec: { chart: name, sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
    ...spec,
  }),
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
});
const waitingFor = (releases, faults = {}) =>
  parseScenario({
    faults,
    remotes: { fleet: { url: GIT, files: { 'apps/all.yaml': [helmRepository({ url: CHARTS }), ...releases] } } },
    timeline: [{ apply: [gitRepository, kustomization('apps', { wait: true })] }],
  });

describe('the level', () => {
  it.each([
    [[], 'in every order'],
    [['--interruptions', '0'], 'with no interruptions'],
    [['--interruptions', '1', '--set', 'faults={restart: 1}'], 'with 1 fault and up to 1 interruption'],
  ])('is on the line of the verdict with %j', async (flags, words) => {
    const { status, stdout } = await stuckcheck(['check', HEALTHY, ...flags]);
    expect([status, stdout.split('\n')[0]]).toEqual([
      0,
      `healthy-image-repository: holds (check, Flux 0.25.1) ${words}`,
    ]);
  });

  it('is refused if it is no count', async () => {
    const { status, stderr } = await stuckcheck(['check', HEALTHY, '--interruptions', 'some']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('a whole number of 0 or more, or "all"')]);
  });

  it('is given for each object, also by shards', () => {
    const scenario = loadScenario(HEALTHY);
    const objects = {
      'GitRepository/flux-system/fleet': 2,
      'ImageRepository/flux-system/some-app': 2,
      'Kustomization/flux-system/apps': 2,
    };
    const [first, second] = [0, 1].map((index) =>
      run(scenario, 'check', { interruptions: 2, shard: { index, count: 2 } }),
    );
    expect(mergeResults(first, second).depth).toEqual({ faults: 0, interruptions: 2, objects });
  });

  it('must be reached if it is asked for, or if only a limit of the user is in the way', () => {
    const scenario = loadScenario(HEALTHY);
    const maxStates = run(scenario, 'check', { interruptions: 0 }).stats.states + 1;
    const verdicts = [0, 'all', undefined].map((interruptions) => run(scenario, 'check', { interruptions, maxStates }));
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(['holds', 'inconclusive', 'inconclusive']);
    expect(verdicts[1].notes[0]).toMatch(/^the search of \w+\/flux-system\/.* raise --max-states, or ask for fewer/);
  });
});

it('goes on through the faults of a few objects, though the default run has a finding already', () => {
  const scenario = { ...loadScenario('scenarios/helm-release-name-shared.yaml'), known: [] };
  const [without, withFault] = [{}, { apiError: 1 }].map((faults) => findingsOf(run({ ...scenario, faults }, 'check')));
  expect(without).not.toContain('eventually-ready HelmRelease/apps/a');
  expect(withFault).toEqual(expect.arrayContaining([...without, 'eventually-ready HelmRelease/apps/a']));
});

describe('releases under one wait', () => {
  it('show the one without retries, from one failed call and no search', () => {
    const result = run(waitingFor([release('a', RETRIES), release('b'), release('c', RETRIES)], { any: 1 }), 'check');
    expect(findingsOf(result)).toEqual(['eventually-ready HelmRelease/default/b']);
    expect(result.findings[0].trace.actions).toHaveLength(1);
    expect(result.stats.states).toBeLessThanOrEqual(500);
  });

  it('are searched once under faults, if they are written alike', () => {
    const check = (...names) =>
      run(
        waitingFor(
          names.map((name) => release(name, RETRIES)),
          { apiError: 1 },
        ),
        'check',
        { interruptions: 0 },
      );
    const [one, four] = [check('web'), check('web', 'shop', 'mail', 'wiki')];
    expect([one.verdict, four.verdict]).toEqual(['holds', 'holds']);
    expect(four.bounds.orders).toContain('one at a time meets faults');
    expect(four.stats.states).toBeLessThan(3 * one.stats.states);
  });
});

describe('two slices are equal', () => {
  const key = (name) => `HelmRelease.helm.toolkit.fluxcd.io/default/${name}`;
  const secret = (name, data) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: 'default' }, data });
  const values = (name) => ({ valuesFrom: [{ kind: 'Secret', name: `${name}-values` }] });
  const mirrors = (...manifests) =>
    new Symmetry(waitingFor(manifests)).mirrors([key('web')], [key('shop')], [key('shop'), key('web')]);
  const both = [release('web', values('web')), release('shop', values('shop'))];

  it('if only their names differ', () => {
    expect(mirrors(...both, secret('web-values', {}), secret('shop-values', {}))).toBe(true);
  });

  it.each([
    ['a field', [release('web'), release('shop', RETRIES)]],
    ['what they refer to', [...both, secret('web-values', {}), secret('shop-values', { a: 'YQ==' })]],
    ['whether that exists', [...both, secret('web-values', {})]],
    ['who depends on whom', [release('web'), release('shop', { dependsOn: [{ name: 'web' }] })]],
  ])('not if %s differs', (_, manifests) => {
    expect(mirrors(...manifests)).toBe(false);
  });
});
