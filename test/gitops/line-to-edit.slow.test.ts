import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { examine } from '../../src/runner/examine.js';
import {
  after,
  configMap,
  deployment,
  hasKustomize,
  helmRelease,
  helmRepository,
  kustomization,
  manifest,
  overlay,
  repository,
} from './repository.js';

const SYNC = 'clusters/prod/sync.yaml';
const TOP = 'apps/kustomization.yaml';
const BASE = 'base/kustomization.yaml';
const web = deployment('default/web', 'web');
const charts = helmRepository('default/charts');
const misspelt = manifest(charts.apiVersion, charts.kind, 'default/charts', { spec: { timeuot: '1m' } });
const layered = (top = {}, spec = {}) => ({
  [SYNC]: kustomization('apps', spec),
  [TOP]: overlay({ resources: ['../base'], ...top }),
  [BASE]: overlay({ resources: ['web.yaml'] }),
  'base/web.yaml': [configMap('default/web'), web, charts],
});
const release = (spec) => ({
  [SYNC]: kustomization('apps'),
  'apps/web.yaml': [helmRepository('default/charts'), helmRelease('default/web', spec)],
});

/** The files, then the file and the text of the line that the finding must point at. */
const CASES = {
  'a field in a base': [
    { ...layered(), 'base/web.yaml': [configMap('default/web'), { ...charts, spec: { ...charts.spec, replica: 2 } }] },
    'base/web.yaml: replica: 2',
  ],
  'a field in a patch file': [
    { ...layered({ patches: [{ path: 'p.yaml' }] }), 'apps/p.yaml': misspelt },
    'apps/p.yaml: timeuot: 1m',
  ],
  "a field in a component's patch, of a renamed object": [
    {
      ...layered({ components: ['../extra'], namePrefix: 'live-' }),
      'extra/kustomization.yaml': {
        apiVersion: 'kustomize.config.k8s.io/v1alpha1',
        kind: 'Component',
        patches: [{ patch: stringify(misspelt) }],
      },
    },
    'extra/kustomization.yaml: timeuot: 1m',
  ],
  "a JSON patch in Flux's spec": [
    layered(
      {},
      {
        patches: [{ target: { kind: 'Helm.*' }, patch: stringify([{ op: 'add', path: '/spec/replica', value: 7 }]) }],
      },
    ),
    `${SYNC}: value: 7`,
  ],
  "a namespace in the object's own overlay, not a sibling's": [
    {
      ...layered({ resources: ['../other', '../base'] }),
      [BASE]: overlay({ resources: ['web.yaml'], namespace: 'shop' }),
      'other/kustomization.yaml': overlay({ resources: [], namespace: 'shop' }),
    },
    `${BASE}: namespace: shop`,
  ],
  'a target namespace': [layered({ namespace: 'shop' }, { targetNamespace: 'shop' }), `${SYNC}: targetNamespace: shop`],
  'a variable': [
    {
      [SYNC]: kustomization('apps', { postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }] } }),
      'clusters/prod/vars.yaml': configMap('flux-system/vars', { OTHER: 'shpo', TEAM: 'shpo' }),
      'apps/a.yaml': configMap(`\${TEAM}/a`),
    },
    'clusters/prod/vars.yaml: TEAM: shpo',
  ],
  'a missing resource in a base': [
    { ...layered(), [BASE]: overlay({ resources: ['web.yaml', './gone.yaml'] }) },
    `${BASE}: - ./gone.yaml`,
  ],
  'a missing patch file': [layered({ patches: [{ path: 'gone.yaml' }] }), `${TOP}: - path: gone.yaml`],
  'a missing file of a generator': [
    layered({ configMapGenerator: [{ name: 'conf', files: ['key=gone.conf'] }] }),
    `${TOP}: - key=gone.conf`,
  ],
  'an object that is listed twice': [
    { ...layered({ resources: ['../base', 'again.yaml'] }), 'apps/again.yaml': web },
    `${TOP}: - again.yaml`,
  ],
  'a patch without a target': [
    { ...layered({ patches: [{ path: 'p.yaml' }] }), 'apps/p.yaml': deployment('default/wbe', 'web') },
    'apps/p.yaml: name: wbe',
  ],
  'an operation that does not apply': [
    layered({
      patches: [{ target: { kind: 'Deployment' }, patch: stringify([{ op: 'add', path: '/spec/a/b', value: 1 }]) }],
    }),
    `${TOP}: path: /spec/a/b`,
  ],
  'a misspelt key in a base': [
    { ...layered(), [BASE]: overlay({ resources: ['web.yaml'], patchez: [] }) },
    `${BASE}: patchez: []`,
  ],
  'broken YAML, with CRLF': [
    { ...layered(), 'base/web.yaml': 'apiVersion: v1\r\nkind: ConfigMap\r\nmetadata:\r\n\tname: a\r\n' },
    'base/web.yaml: name: a',
  ],
  'a path': [{ [SYNC]: kustomization('apps'), 'app/a.yaml': web }, `${SYNC}: path: ./apps`],
  'a dependency': [{ ...layered({}, after('flux-system', 'bsae')) }, `${SYNC}: - name: bsae`],
  'a source that is named like its chart': [
    release({ chart: { spec: { chart: 'web', sourceRef: { kind: 'HelmRepository', name: 'web' } } } }),
    'apps/web.yaml: name: web',
    'kind: HelmRepository',
  ],
  "a release's namespace": [release({ targetNamespace: 'shop' }), 'apps/web.yaml: targetNamespace: shop'],
  'an API version': [
    { [SYNC]: kustomization('apps'), 'apps/web.yaml': [configMap('default/a'), { ...web, apiVersion: 'apps/v2' }] },
    'apps/web.yaml: apiVersion: apps/v2',
  ],
};

describe.skipIf(!hasKustomize)('a finding points at the line to edit', () => {
  it.each(Object.entries(CASES))('for %s', async (_, [files, expected, lineBefore]) => {
    const { root, cluster } = repository(files);
    const [{ location, explanation }] = (await examine(cluster, 'replay', { remedies: false })).findings;
    const lines = readFileSync(join(root, location.file), 'utf8').split('\n');
    expect(`${location.file}: ${lines[location.line - 1].trim()}`, explanation).toBe(expected);
    if (lineBefore) expect(lines[location.line - 2].trim()).toBe(lineBefore);
  });
});
