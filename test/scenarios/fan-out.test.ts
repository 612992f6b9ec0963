import { expect, it } from 'vitest';
import {
  configMap,
  findings,
  flux,
  GIT,
  gitRepository,
  helmRelease,
  helmRepository,
  kustomization,
} from './small-clusters.js';

const names = Array.from({ length: 24 }, (_, index) => `app-${index}`);
const scenario = (remotes, ...timeline) => ({
  apiVersion: 'stuckcheck/v1',
  kind: 'Scenario',
  name: 'many',
  remotes,
  timeline,
});
const CHARTS = 'https://charts.example.com';

it('wakes many charts of one repository without a choice for each', () => {
  const releases = names.map((name) => ({ ...helmRelease(), metadata: { name, namespace: 'default' } }));
  const remotes = { charts: { url: CHARTS, charts: { web: ['1.0.0'] } } };
  expect(findings(scenario(remotes, { apply: [helmRepository({ url: CHARTS }), ...releases] }), 'replay')).toEqual([]);
});

it('wakes many Kustomizations of one repository', () => {
  const files = Object.fromEntries(names.map((name) => [`${name}/map.yaml`, [configMap(name, { a: '1' })]]));
  const apply = [...names.map((name) => kustomization(name)), gitRepository];
  expect(findings(scenario({ fleet: { url: GIT, files } }, { apply }), 'replay')).toEqual([]);
});

it('wakes many policies of one image repository', () => {
  const policy = { imageRepositoryRef: { name: 'app' }, policy: { semver: { range: '*' } } };
  const apply = [
    ...names.map((name) => flux('image', 'ImagePolicy', name, { ...policy, interval: undefined })),
    flux('image', 'ImageRepository', 'app', { image: 'registry.example.com/app' }),
  ];
  const remotes = { images: { url: 'registry.example.com/app', tags: ['1.0.0'] } };
  expect(findings(scenario(remotes, { apply }), 'replay')).toEqual([]);
});
