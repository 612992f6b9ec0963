// Each of these was once a difference between the model and kube-apiserver 1.34.3, found by `npm run test:live`.
import { describe, expect, it } from 'vitest';
import { LAST_APPLIED } from '../../model/kubernetes/last-applied.js';
import {
  CONFIG_MAPS,
  causesOf,
  configMap,
  crdOf,
  deployment,
  open,
  start,
  struct,
  text,
  thing,
  things,
  version,
} from './server.js';

const A = `${things()}/a`;
const MAP = `${CONFIG_MAPS}/a`;
const WEB = '/apis/apps/v1/namespaces/default/deployments/web';
const withSpec = (spec, options = {}) => start({ crds: [crdOf([version('v1', spec)])], ...options });
const entries = ({ body }) => body.metadata.managedFields;
const owner = { apiVersion: 'v1', kind: 'ConfigMap', name: 'b', uid: 'b' };

describe('requests', () => {
  it('decodes a PUT before it looks for the object', () => {
    expect(start().put(MAP, configMap('a', { data: 'x' })).code).toBe(400);
  });

  it('ignores the query of a delete that has a body', () => {
    const server = start();
    server.post(CONFIG_MAPS, configMap('a'));
    server.remove(`${MAP}?dryRun=All`, { propagationPolicy: 'Background' });
    expect(server.get(MAP).code).toBe(404);
  });

  it('drops an owner reference that is given twice', () => {
    const { body } = start().post(CONFIG_MAPS, configMap('a', { metadata: { ownerReferences: [owner, owner] } }));
    expect(body.metadata.ownerReferences).toEqual([owner]);
  });

  it('drops null fields inside the lists of a merge patch', () => {
    const server = withSpec(open);
    server.apply(A, thing({}));
    expect(server.merge(A, { spec: { list: [{ a: null }, null] } }).body.spec).toEqual({ list: [{}, null] });
  });

  it('fails a strategic patch that mixes types in a merged list', () => {
    const server = start();
    server.post(CONFIG_MAPS, configMap('a', { metadata: { finalizers: ['a/b'] } }));
    expect(server.strategic(MAP, { metadata: { finalizers: [null] } }).code).toBe(500);
  });

  it('fails a strategic patch on a list with an item that lacks the merge key', () => {
    const server = start();
    const accounts = '/api/v1/namespaces/default/serviceaccounts';
    server.post(accounts, { metadata: { name: 'a' }, secrets: [{}] });
    expect(server.strategic(`${accounts}/a`, { secrets: [{ name: 'b' }] }).code).toBe(500);
  });
});

describe('managedFields', () => {
  it('are erased by a write whose ignored status has the wrong type', () => {
    const server = withSpec(open);
    server.apply(A, thing({ spec: { a: 1 } }));
    expect(entries(server.merge(A, { status: { phase: 7 } }))).toBeUndefined();
  });

  it('keep their times when nothing else differs once the status is set aside', () => {
    const server = withSpec(open);
    const { body } = server.apply(A, thing({ spec: { a: 1 } }));
    const managedFields = [{ ...body.metadata.managedFields[0], time: '2020-01-01T00:00:00Z' }];
    expect(server.merge(A, { metadata: { managedFields }, status: {} }).body).toEqual(body);
  });

  it('key a reference without a uid by the empty string', () => {
    const server = withSpec(open);
    server.apply(A, thing({}));
    const reply = server.apply(`${A}/status`, thing({ metadata: { ownerReferences: [{}] } }));
    expect(entries(reply)[0].fieldsV1).toEqual({ 'f:metadata': { 'f:ownerReferences': { 'k:{"uid":""}': {} } } });
  });
});

describe('applies', () => {
  it('fail on a live object that does not fit the schema', () => {
    const server = start();
    const accounts = '/api/v1/namespaces/default/serviceaccounts';
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'a' } };
    server.post(accounts, { ...account, secrets: [{}] });
    expect(server.apply(`${accounts}/a`, account).body.message).toContain('omits all key fields');
  });

  it('take an unknown field anywhere below preserve-unknown-fields, and prune it', () => {
    const server = withSpec({ ...open, properties: { ref: struct({ name: text }) } });
    expect(server.apply(A, thing({ spec: { ref: { name: 'x', other: 1 } } })).body.spec).toEqual({
      ref: { name: 'x' },
    });
  });

  it('leave a wrong int-or-string to validation', () => {
    const server = withSpec(struct({ port: { 'x-kubernetes-int-or-string': true } }));
    expect(causesOf(server.apply(A, thing({ spec: { port: {} } })))).toEqual(['spec.port: FieldValueTypeInvalid']);
  });

  it('by kubectl leave null annotations out of the last-applied one', () => {
    const server = start();
    server.post(CONFIG_MAPS, configMap('a', { metadata: { annotations: { [LAST_APPLIED]: '{}' } } }));
    const { body } = server.apply(MAP, configMap('a', { metadata: { annotations: null } }), 'kubectl');
    expect(JSON.parse(body.metadata.annotations[LAST_APPLIED])).toEqual(configMap('a'));
  });

  it('of empty labels are a change each time, even within one second', () => {
    const server = withSpec(open, { clock: () => new Date(0) });
    const versions = [1, 2].map(
      () => server.apply(A, thing({ metadata: { labels: {} } })).body.metadata.resourceVersion,
    );
    expect(versions[0]).not.toBe(versions[1]);
  });
});

describe('a CRD with two versions', () => {
  const tags = { type: 'array', items: text, 'x-kubernetes-list-type': 'set' };
  const status = { schema: { openAPIV3Schema: struct({ spec: open, status: struct({ tags }) }) } };
  const old = () => {
    const server = start({ crds: [crdOf([version('v1', open, status), version('v1beta1', open, status)])] });
    server.apply(`${things('v1beta1')}/a`, thing({ spec: { a: 1 } }, 'v1beta1'), 'old');
    return server;
  };

  it("lets a status write conflict on the spec of another version's entry", () => {
    expect(causesOf(old().apply(`${A}/status`, thing({ spec: { a: 2 } })))).toEqual(['.spec.a: FieldManagerConflict']);
  });

  it('erases the entries when a duplicate stops the conversion', () => {
    expect(entries(old().merge(A, { status: { tags: ['x', 'x'] } }))).toBeUndefined();
  });
});

describe('scale', () => {
  const scale = (name, replicas) => ({
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name },
    spec: { replicas },
  });
  const scalable = (spec) => {
    const subresources = { scale: { specReplicasPath: '.spec.replicas', statusReplicasPath: '.status.replicas' } };
    const server = start({ crds: [crdOf([version('v1', open, { subresources })])] });
    return { server, created: server.apply(A, thing({ spec })) };
  };

  it('records its manager without a time', () => {
    const server = start();
    server.apply(WEB, deployment({ replicas: 1 }));
    server.merge(`${WEB}/scale`, { spec: { replicas: 2 } }, 'scaler');
    expect(entries(server.get(WEB)).map(({ manager, time }) => [manager, Boolean(time)])).toEqual([
      ['alpha', true],
      ['scaler', false],
    ]);
  });

  it('of a custom resource takes only an apply that changes nothing', () => {
    const { server } = scalable({ replicas: 1 });
    const force = (replicas) => server.apply(`${A}/scale`, scale('a', replicas), 'scaler&force=true');
    expect([force(1).code, force(2).code]).toEqual([200, 500]);
  });

  it('of a custom resource takes no apply of zero', () => {
    expect(scalable({ replicas: 0 }).server.apply(`${A}/scale`, scale('a', 0), 'scaler&force=true').code).toBe(500);
  });

  it('of a custom resource without replicas can be neither read nor left unset', () => {
    const { server } = scalable({});
    expect([server.get(`${A}/scale`).code, server.merge(`${A}/scale`, {}).code]).toEqual([500, 400]);
  });

  it('makes the replicas of a custom resource an integer', () => {
    expect(causesOf(scalable({ replicas: 'x' }).created)).toEqual(['.spec.replicas: FieldValueInvalid']);
  });
});

describe('validation and decoding', () => {
  it('blames an item of a map list that is not an object twice', () => {
    const list = {
      type: 'array',
      items: struct({ name: text }),
      'x-kubernetes-list-type': 'map',
      'x-kubernetes-list-map-keys': ['name'],
    };
    const reply = withSpec(struct({ list })).post(things(), thing({ spec: { list: ['x'] } }));
    expect(causesOf(reply)).toEqual(['spec.list[0]: FieldValueTypeInvalid', 'spec.list[0]: FieldValueInvalid']);
  });

  it('tells empty binaryData from none on an immutable ConfigMap, but not empty data', () => {
    const server = start();
    server.post(CONFIG_MAPS, configMap('a', { immutable: true }));
    expect([server.merge(MAP, { data: {} }).code, server.merge(MAP, { binaryData: {} }).code]).toEqual([200, 422]);
  });

  it('reads bytes from null and from a list of numbers', () => {
    const { body } = start().post(CONFIG_MAPS, configMap('a', { binaryData: { p: null, q: [120] } }));
    expect(body.binaryData).toEqual({ p: '', q: 'eA==' });
  });

  it('checks the names, ports and node selector of a pod template', () => {
    const container = { image: 'app', env: [{ valueFrom: { fieldRef: {} } }], ports: [{}] };
    const reply = start().post(
      WEB.replace('/web', ''),
      deployment({}, { containers: [container, { image: 'app' }], volumes: [{}], nodeSelector: { a: '<' } }),
    );
    expect(causesOf(reply).map((cause) => cause.replace('spec.template.spec.', ''))).toEqual([
      'volumes[0].name: FieldValueRequired',
      'containers[0].name: FieldValueRequired',
      'containers[0].ports[0].containerPort: FieldValueRequired',
      'containers[0].env[0].name: FieldValueRequired',
      'containers[0].env[0].valueFrom.fieldRef.fieldPath: FieldValueRequired',
      'containers[1].name: FieldValueRequired',
      'containers[1].name: FieldValueDuplicate',
      'nodeSelector: FieldValueInvalid',
    ]);
  });

  it("keeps a namespace's repeated finalizers", () => {
    const spec = { finalizers: ['kubernetes', 'kubernetes'] };
    expect(start().post('/api/v1/namespaces', { metadata: { name: 'a' }, spec }).body.spec).toEqual(spec);
  });

  it('keeps a terminating namespace from becoming Active', () => {
    const server = start();
    server.post('/api/v1/namespaces', { metadata: { name: 'a' } });
    server.remove('/api/v1/namespaces/a');
    expect(causesOf(server.merge('/api/v1/namespaces/a/status', { status: { phase: 'Active' } }))).toEqual([
      'status.Phase: FieldValueInvalid',
    ]);
  });
});

it('takes a null status for an object that has none', () => {
  const server = withSpec(open);
  server.apply(A, thing({ spec: {} }));
  expect(server.apply(`${A}/status`, thing({ status: null })).code).toBe(200);
});

it.each(['', 'unqualified'])('refuses a Namespace with the finalizer "%s" in its spec', (name) => {
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'a' }, spec: { finalizers: [name] } };
  expect(causesOf(start().post('/api/v1/namespaces', namespace))).toContain('spec.finalizers: FieldValueInvalid');
});

it('stores null bytes anew with each apply, and reads them as none', () => {
  const server = start();
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, data: { b: null } };
  const [first, second] = [1, 2].map(() => server.apply('/api/v1/namespaces/default/secrets/a', secret).body);
  expect(second.data).toEqual({ b: '' });
  expect(second.metadata.resourceVersion).not.toBe(first.metadata.resourceVersion);
});

it('refuses to delete a list item that has no merge key', () => {
  const [server, path] = [start(), '/api/v1/namespaces/default/serviceaccounts'];
  server.post(path, { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'a' }, secrets: [{}] });
  expect(server.strategic(`${path}/a`, { secrets: [{ $patch: 'delete' }] }).code).toBe(500);
});
