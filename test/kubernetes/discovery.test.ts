import { expect, it } from 'vitest';
import { resolveName } from '../../model/kubernetes/discovery.js';
import { CRDS, crdOf, open, start, version } from './server.js';

const served = (group, name, plural = 'widgets') => ({
  metadata: { name: `${plural}.${group}` },
  spec: { group, names: { plural, kind: plural }, versions: [{ name, served: true }] },
});

it.for([
  [[served('a.io', 'v1alpha1'), served('z.io', 'v1')]],
  [[served('a.io', 'v2'), served('z.io', 'v1alpha1')]],
  [[served('a.io', 'v1beta1'), served('z.io', 'v1beta1'), served('z.io', 'v1', 'others')]],
])('gives a shared name to the group that sorts first, whatever its versions (case %#)', ([crds]) => {
  expect(resolveName(crds.toReversed(), 'widgets').resources[0].group).toBe('a.io');
});

it('lists every member of a category once', () => {
  const plurals = resolveName([], 'all').resources.map(({ plural }) => plural);
  expect(plurals.join(' ')).toBe(
    'pods replicationcontrollers services daemonsets deployments replicasets statefulsets horizontalpodautoscalers cronjobs jobs',
  );
});

it('does not serve a CRD whose short name is taken in its group (kubernetes/kubernetes#59812)', () => {
  const crd = (kind, plural, short) => crdOf([version('v1', open)], { kind, plural, shortNames: [short] });
  const server = start({ crds: [crd('Policy', 'policies', 'dp'), crd('Rule', 'rules', 'dp')] });
  const resolve = (name) => resolveName(server.get(CRDS).body.items, name);
  expect(server.get('/apis/example.com/v1/rules').code).toBe(404);
  expect(resolve('rules').resources).toEqual([]);
  expect(server.get(`${CRDS}/rules.example.com`).body.status.conditions[0].reason).toBe('ShortNamesConflict');

  server.merge(`${CRDS}/rules.example.com`, { spec: { names: { shortNames: ['svc'] } } });
  expect(server.get('/apis/example.com/v1/rules').code).toBe(200);
  expect(resolve('svc')).toMatchObject({
    resources: [{ plural: 'services' }],
    warnings: ['Warning: short name "svc" could also match lower priority resource rules.example.com'],
  });
});

it('describes the same resources in both forms of discovery', () => {
  const server = start({ crds: [crdOf([version('v1beta1', open), version('v1', open)])] });
  const accept = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
  const { items } = server.request({ method: 'GET', path: '/apis', accept }).body;
  expect(items.map(({ metadata }) => metadata.name)).toEqual(server.get('/apis').body.groups.map(({ name }) => name));
  expect(items.at(-1).versions.map(({ version: name }) => name)).toEqual(['v1', 'v1beta1']);
  expect(server.get('/apis/example.com').body.preferredVersion.version).toBe('v1');
  expect(server.get('/apis/example.com/v1').body.resources.map(({ name }) => name)).toEqual([
    'things',
    'things/status',
  ]);
});

it.for([
  ['hpa.autoscal', 'horizontalpodautoscalers'],
  ['ing.networking.k8s', 'ingresses'],
  ['deploy.v1.app', 'deployments'],
  ['deploy.v9.apps', 'deployments'],
  ['deploy.v9.app', undefined],
  ['deploy.pps', undefined],
])('resolves the short name in %s as kubectl does', ([query, plural]) => {
  expect(resolveName([], query).resources[0]?.plural).toBe(plural);
});
