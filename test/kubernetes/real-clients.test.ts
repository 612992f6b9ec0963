import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createApiServer, type WatchEvent } from '../../src/api/kubernetes.js';
import { decodeProtobuf } from '../../src/serve/protobuf/decode.js';
import { type Serving, serve } from '../../src/serve/serve.js';
import { CONFIG_MAPS, configMap } from './server.js';

describe.skipIf(spawnSync('kubectl', ['version', '--client']).error)('kubectl, where it sends protobuf', () => {
  const home = mkdtempSync(join(tmpdir(), 'stuckcheck-clients-'));
  const env = { PATH: process.env.PATH, HOME: home, KUBECONFIG: join(home, 'config') };
  const kubectl = async (line: string) => (await promisify(execFile)('kubectl', line.split(' '), { env })).stdout;
  let serving: Serving;
  beforeAll(async () => {
    serving = await serve({ kubeconfig: env.KUBECONFIG });
  });
  afterAll(async () => {
    await serving.close();
    rmSync(home, { recursive: true });
  });

  it.for([
    'secret generic a --from-literal=empty= --from-literal=word=grüße -n kube-system',
    'deployment a --image=app --replicas=0 --port=80',
    'service nodeport a --tcp=80:http --tcp=81:8081',
    'quota a --hard=memory=1Gi,pods=0',
  ])('creates the %s that it would send as JSON', async (what) => {
    const sent = JSON.parse(await kubectl(`create ${what} -o json --dry-run=client`));
    expect(JSON.parse(await kubectl(`create ${what} -o json`))).toMatchObject(sent);
  });

  it('may do anything', async () => {
    expect(await kubectl('auth can-i delete pods')).toBe('yes\n');
  });
});

it.for(['', 'k8s\0\n\xff', '{}'])('refuses the protobuf body %j', (body) => {
  expect(() => decodeProtobuf(Buffer.from(body, 'latin1'))).toThrow(expect.objectContaining({ code: 400 }));
});

it('lists and watches metadata only, with bookmarks', () => {
  const server = createApiServer();
  const accept = (kind: string) => `application/json;as=${kind};g=meta.k8s.io;v=v1`;
  const { metadata } = server.request({ method: 'POST', path: CONFIG_MAPS, body: configMap('a') }).body;
  const partial = { apiVersion: 'meta.k8s.io/v1', kind: 'PartialObjectMetadata', metadata };
  const list = server.request({ method: 'GET', path: CONFIG_MAPS, accept: accept('PartialObjectMetadataList') }).body;
  expect([list.kind, list.items]).toEqual(['PartialObjectMetadataList', [partial]]);

  const events: WatchEvent[] = [];
  const path = `${CONFIG_MAPS}?sendInitialEvents=true&allowWatchBookmarks=true`;
  server.watch({ path, accept: accept('PartialObjectMetadata') }, (event) => events.push(event)).bookmark();
  expect(events.map(({ type, object }) => `${type} ${object.kind}`)).toEqual(
    ['ADDED', 'BOOKMARK', 'BOOKMARK'].map((type) => `${type} PartialObjectMetadata`),
  );
});

it('runs a StatefulSet once what it needs exists, and lets a new one adopt its Pods', () => {
  const server = createApiServer({ controllers: true, workloads: true });
  const sets = '/apis/apps/v1/namespaces/default/statefulsets';
  const get = (path: string) => server.request({ method: 'GET', path }).body;
  const names = (plural: string) =>
    (get(`/api/v1/${plural}`).items as { metadata: { name: string } }[]).map(({ metadata }) => metadata.name);
  const labels = { app: 'db' };
  const containers = [{ name: 'db', image: 'db', envFrom: [{ configMapRef: { name: 'a' } }] }];
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const spec = {
    replicas: 2,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
  };
  const body = { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'db' }, spec };
  server.request({ method: 'POST', path: sets, body });
  expect([names('pods'), get(`${sets}/db`).status]).toEqual([
    ['db-0'],
    expect.not.objectContaining({ readyReplicas: 2 }),
  ]);
  server.request({ method: 'POST', path: CONFIG_MAPS, body: configMap('a') });
  expect(get(`${sets}/db`).status).toMatchObject({ readyReplicas: 2, observedGeneration: 1 });

  server.request({ method: 'DELETE', path: `${sets}/db?propagationPolicy=Orphan` });
  server.request({ method: 'POST', path: sets, body });
  expect(names('pods')).toEqual(['db-0', 'db-1']);
  server.request({ method: 'DELETE', path: `${sets}/db` });
  expect([names('pods'), names('persistentvolumeclaims')]).toEqual([[], ['data-db-0', 'data-db-1']]);
});
