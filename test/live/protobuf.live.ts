// The real server can give each object as protobuf and as JSON. The decoder must make the second of the first.
import { get } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { pluralOf } from '../../model/kubernetes/builtin/catalog.js';
import { groupKindOf } from '../../model/kubernetes/object.js';
import { isClusterScopedBuiltin } from '../../model/kubernetes/type-lookup.js';
import { decodeProtobuf } from '../../src/serve/protobuf/decode.js';
import { MANIFESTS } from './manifests.js';
import { startRealServer } from './real-server.js';

const text = { type: 'string' };
const properties = {
  size: { type: 'number', minimum: 0, maximum: 1.5, exclusiveMaximum: true, multipleOf: 1, default: 0 },
  mode: { ...text, enum: ['', 'on'], default: '', minLength: 0, maxLength: 9, pattern: '^(on)?$', nullable: true },
  port: { 'x-kubernetes-int-or-string': true, anyOf: [{ type: 'integer' }, text], example: 80 },
  labels: { type: 'object', additionalProperties: text, maxProperties: 3, 'x-kubernetes-map-type': 'atomic' },
  open: { type: 'object', additionalProperties: true, externalDocs: { url: 'https://example.com' } },
  inner: { type: 'object', 'x-kubernetes-embedded-resource': true, 'x-kubernetes-preserve-unknown-fields': true },
  users: {
    type: 'array',
    items: { type: 'object', properties: { name: text }, required: ['name'] },
    maxItems: 5,
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['name'],
    'x-kubernetes-validations': [{ rule: 'size(self) < 4', message: 'too many', reason: 'FieldValueForbidden' }],
  },
};
const version = {
  schema: { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties } } } },
  subresources: { status: {}, scale: { specReplicasPath: '.spec.size', statusReplicasPath: '.status.size' } },
  additionalPrinterColumns: [{ name: 'Mode', type: 'string', jsonPath: '.spec.mode', priority: 1 }],
  selectableFields: [{ jsonPath: '.spec.mode' }],
};
const definition = {
  group: 'example.com',
  names: { plural: 'things', kind: 'Thing', shortNames: ['th'], categories: ['all'] },
  scope: 'Namespaced',
  versions: [
    { ...version, name: 'v1', served: true, storage: true },
    { ...version, name: 'v1beta1', served: false, storage: false, deprecated: true, deprecationWarning: 'use v1' },
  ],
};
const moment = '2025-01-01T00:00:00.123456Z';
const reporter = { action: 'Start', reason: 'Started', type: 'Normal', reportingInstance: 'a', eventTime: moment };
const involved = { kind: 'Pod', namespace: 'default', name: 'a' };
const OTHERS = {
  'apiextensions.k8s.io/v1 CustomResourceDefinition': [{ metadata: { name: 'things.example.com' }, spec: definition }],
  'coordination.k8s.io/v1 Lease': [{ spec: { holderIdentity: '', leaseTransitions: 0, renewTime: moment } }],
  'events.k8s.io/v1 Event': [{ ...reporter, regarding: involved, reportingController: 'a', note: 'grüße' }],
  'v1 Event': [{ involvedObject: involved, count: 2, lastTimestamp: '2025-01-01T00:00:00Z', message: 'hello' }],
};

let real: Awaited<ReturnType<typeof startRealServer>>;
let made = 0;
beforeAll(async () => {
  real = await startRealServer({ 'disable-admission-plugins': 'ServiceAccount,Priority' });
});
afterAll(() => real?.stop());

function asProtobuf(path: string): Promise<Buffer> {
  const headers = { authorization: `Bearer ${real.token}`, accept: 'application/vnd.kubernetes.protobuf' };
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port: real.port, path, headers, ca: real.authority };
    get(options, (response) => resolve(buffer(response))).on('error', reject);
  });
}

/** Go writes `null` for a time or a list that is not set. A claim template's kind is a default, and is not on the wire. */
const onTheWire = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify(value, (key, field) =>
      key === 'volumeClaimTemplates' ? field.map(({ apiVersion, kind, ...claim }) => claim) : (field ?? undefined),
    ),
  );

it.for(Object.entries({ ...MANIFESTS, ...OTHERS }))('decodes %s', async ([title, manifests]) => {
  const [apiVersion, kind] = title.split(' ');
  const scope = isClusterScopedBuiltin(groupKindOf({ apiVersion, kind })) ? '' : '/namespaces/default';
  const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${pluralOf(kind)}`;
  for (const manifest of manifests) {
    const body = { apiVersion, kind, metadata: { name: `object-${made++}` }, ...manifest };
    const created = await real.request({ method: 'POST', path, body });
    // Some of the manifests are meant to be refused, but never the first.
    if (manifest === manifests[0]) expect(created.code, String(created.body.message)).toBe(201);
    if (created.code !== 201) continue;
    const own = `${path}/${body.metadata.name}`;
    // The server itself writes a new CRD's status, which can come between the two reads.
    await expect
      .poll(async () => {
        const [bytes, json] = [await asProtobuf(own), await real.request({ method: 'GET', path: own })];
        expect(onTheWire(decodeProtobuf(bytes))).toEqual(onTheWire(json.body));
        return true;
      })
      .toBe(true);
  }
});
