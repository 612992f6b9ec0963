import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import protobuf from 'protobufjs/minimal.js';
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

it('decodes a CustomResourceDefinition, with the zeros that its schema means', () => {
  const field = (number: number, ...parts: (Buffer | string)[]) => {
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
    return Buffer.from(
      protobuf.Writer.create()
        .uint32(8 * number + 2)
        .bytes(bytes)
        .finish(),
    );
  };
  const minimum = Buffer.from(
    protobuf.Writer.create()
      .uint32(8 * 11 + 1)
      .double(0)
      .finish(),
  );
  const size = field(2, field(5, 'number'), minimum, field(8, field(1, '0')));
  const schema = field(1, field(29, field(1, 'size'), size), field(30, Buffer.from([8, 0])));
  const type = field(1, field(1, 'apiextensions.k8s.io/v1'), field(2, 'CustomResourceDefinition'));
  const body = Buffer.concat([Buffer.from('k8s\0'), type, field(2, field(2, field(7, field(4, schema))))]);
  const openAPIV3Schema = {
    properties: { size: { type: 'number', minimum: 0, default: 0 } },
    additionalProperties: false,
  };
  expect(decodeProtobuf(body).spec).toEqual({ versions: [{ schema: { openAPIV3Schema } }] });
});

it('shows each Event in both of its APIs', () => {
  const server = createApiServer();
  const [core, newer] = ['/api/v1', '/apis/events.k8s.io/v1'].map((root) => `${root}/namespaces/default/events`);
  const seen: WatchEvent[] = [];
  server.watch({ path: `${newer}?fieldSelector=regarding.name%3Dweb` }, (event) => seen.push(event));
  const event = { apiVersion: 'events.k8s.io/v1', kind: 'Event', regarding: { name: 'web' }, note: 'hello' };
  const created = server.request({ method: 'POST', path: newer, body: { ...event, metadata: { name: 'a' } } });
  expect(created.body).toMatchObject(event);
  const contentType = 'application/strategic-merge-patch+json';
  server.request({ method: 'PATCH', path: `${core}/a`, contentType, body: { count: 2 } });
  const replace = [{ op: 'replace', path: '/note', value: 'bye' }];
  server.request({ method: 'PATCH', path: `${newer}/a`, contentType: 'application/json-patch+json', body: replace });
  expect(server.request({ method: 'GET', path: `${core}?fieldSelector=involvedObject.name=web` }).body).toMatchObject({
    items: [{ apiVersion: 'v1', message: 'bye', count: 2 }],
  });
  const last = { ...event, note: 'bye', deprecatedCount: 2 };
  expect(server.request({ method: 'GET', path: newer }).body.items).toMatchObject([last]);
  expect(seen.map(({ object }) => object)).toMatchObject([event, { deprecatedCount: 2 }, last]);
});

it.for([
  ['/version/', 'buildDate compiler gitCommit gitTreeState gitVersion goVersion major minor platform'],
  ['/api/', 'serverAddressByClientCIDRs versions'],
])('gives %s every field that generated clients require', ([path, required]) => {
  const { body } = createApiServer().request({ method: 'GET', path });
  expect(Object.keys(body)).toEqual(expect.arrayContaining(required.split(' ')));
});
