import { afterAll, beforeAll, expect, it } from 'vitest';
import { createApiServer } from '../../src/api/kubernetes.js';
import { type RealServer, startRealServer } from './real-server.js';

const MAPS = '/api/v1/namespaces/reads/configmaps';
const model = createApiServer();
const versions = new Map();
let real: RealServer;

/** Creates a, b and c, labels a and deletes b. Returns the resourceVersion just after b was made. */
async function prepare(server) {
  const post = (path, name) => server.request({ method: 'POST', path, body: { metadata: { name } } });
  await post('/api/v1/namespaces', 'reads');
  const [, second] = [await post(MAPS, 'a'), await post(MAPS, 'b'), await post(MAPS, 'c')];
  const body = { metadata: { labels: { tier: 'web' } } };
  await server.request({ method: 'PATCH', path: `${MAPS}/a`, contentType: 'application/merge-patch+json', body });
  await server.request({ method: 'DELETE', path: `${MAPS}/b` });
  // A consistent list waits for the watch cache, so the reads below find it caught up.
  await server.request({ method: 'GET', path: MAPS });
  versions.set(server, second.body.metadata.resourceVersion);
}

beforeAll(async () => {
  real = await startRealServer();
  await Promise.all([real, model].map(prepare));
});
afterAll(() => real?.stop());

const pathOn = (server, suffix) => MAPS + suffix.replace('PAST', versions.get(server));

it.for([
  '',
  '/a',
  '/b',
  '/b?resourceVersion=0',
  '/b?resourceVersion=PAST',
  '/a?resourceVersion=999999',
  '?resourceVersion=0&limit=1',
  '?resourceVersion=PAST',
  '?resourceVersion=PAST&limit=9',
  '?resourceVersion=PAST&resourceVersionMatch=Exact',
  '?resourceVersion=PAST&resourceVersionMatch=NotOlderThan',
  '?resourceVersion=0&resourceVersionMatch=Exact',
  '?resourceVersionMatch=Exact',
  '?resourceVersion=999999',
  '?limit=1',
  '?continue=nonsense',
  '?labelSelector=tier+in+(web,db)',
  '?labelSelector=tier!=web',
  '?labelSelector=a+b',
  '?fieldSelector=metadata.name!=a',
])('reads configmaps%s as the real server does', async (suffix) => {
  const [expected, actual] = await Promise.all(
    [real, model].map(async (server) => {
      const { code, body } = await server.request({ method: 'GET', path: pathOn(server, suffix) });
      const { name, remainingItemCount } = body.metadata;
      return {
        code,
        kind: body.kind,
        reason: body.reason,
        name,
        remainingItemCount,
        items: body.items?.map(({ metadata }) => metadata.name),
      };
    }),
  );
  expect(actual).toEqual(expected);
});

// Watches that start from the present are left out: whether they work at all depends on the version of etcd.
it.for([
  '&resourceVersion=0',
  '&resourceVersion=PAST',
  '&resourceVersion=PAST&labelSelector=!tier',
  '&resourceVersion=999999',
])('watches with %s as the real server does', async (query) => {
  const suffix = `?watch=true&timeoutSeconds=1${query}`;
  const { body } = await real.request({ method: 'GET', path: pathOn(real, suffix) });
  const events = [];
  model.watch({ path: pathOn(model, suffix) }, (event) => events.push(event)).stop();
  // The real server's initial events come in no fixed order.
  const told = (list) =>
    list.flatMap(({ type, object: { metadata } }) => (metadata.name ? [`${type} ${metadata.name}`] : [])).sort();
  expect(told(events)).toEqual(told(body.events));
});

it('lists the same built-in resources, in the same order of groups', async () => {
  const accept = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
  const describe = ({ resource, responseKind, scope, shortNames = [], categories = [] }) =>
    `${resource} ${responseKind.kind} ${scope} ${shortNames} ${categories}`;
  const listed = async (server, path) =>
    (await server.request({ method: 'GET', path, accept })).body.items.map(({ metadata, versions: served }) => [
      metadata.name ?? '',
      served.map(({ version, resources }) => [version, resources.map(describe).sort()]),
    ]);
  for (const path of ['/api', '/apis']) expect(await listed(model, path)).toEqual(await listed(real, path));
});
