// The live test compares these same manifests, with mistakes in them, with a real server.
import { describe, expect, it } from 'vitest';
import { groupKindOf } from '../../model/kubernetes/object.js';
import { builtinType } from '../../model/kubernetes/type-lookup.js';
import { write } from '../../model/kubernetes/write.js';
import { MANIFESTS } from '../live/manifests.js';

const STAMPS = {
  uid: 'uid',
  resourceVersion: '1',
  now: '2000-01-01T00:00:00Z',
  nextGeneration: (last = 0) => last + 1,
};
const pod = (container = {}, more = {}) => ({ containers: [{ name: 'a', image: 'a:1', ...container }], ...more });
const job = (image = 'a:1') => ({ template: { spec: pod({ image }, { restartPolicy: 'Never' }) } });

function send(title, content, stored = null, verb = 'apply') {
  const [apiVersion, kind] = title.split(' ');
  const type = builtinType(groupKindOf({ apiVersion, kind }));
  const body = { apiVersion, kind, metadata: { name: 'a' }, ...content };
  return write(type, stored, { verb, manager: 'a', name: 'a', namespace: 'b', body }, STAMPS);
}

it.each(Object.keys(MANIFESTS))('takes a plain %s, and changes nothing when it is applied again', (title) => {
  const [manifest] = MANIFESTS[title];
  const { code, body, stored } = send(title, manifest);
  expect(code, body.message).toBe(201);
  expect(send(title, manifest, stored).body).toEqual(body);
});

it.each([
  ['v1 Service', { ports: [{ port: 80 }, { port: 81 }] }, 'spec.ports[0].name: Required value'],
  ['v1 Service', { ports: [{ port: 80, nodePort: 30_080 }] }, "may not be used when `type` is 'ClusterIP'"],
  ['v1 Service', { type: 'NodePort', ports: [{ port: 80, nodePort: 80 }] }, 'The range of valid ports is 30000-32767'],
  ['v1 Pod', pod({ resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }), 'less than or equal to cpu limit of 1'],
  ['v1 Pod', pod({ ports: [{ name: 'a-name-that-is-long', containerPort: 80 }] }), 'no more than 15 characters'],
  ['v1 Pod', pod({ resources: { limits: { memory: '1GB' } } }), 'quantities must match the regular expression'],
  ['v1 PersistentVolumeClaim', { accessModes: ['ReadWriteOnce'] }, 'spec.resources[storage]: Required value'],
  [
    'batch/v1 CronJob',
    { schedule: '0 0 * * 7', jobTemplate: { spec: job() } },
    'end of range (7) above maximum (6): 7',
  ],
  [
    'batch/v1 CronJob',
    { schedule: '@daily', timeZone: 'europe/paris', jobTemplate: { spec: job() } },
    'unknown time zone',
  ],
  ['networking.k8s.io/v1 Ingress', { rules: [{ http: { paths: [{ path: '/' }] } }] }, 'pathType must be specified'],
])('refuses a %s with %j', (title, spec, message) => {
  expect(send(title, { spec }).body.message).toContain(message);
});

it("names the Go field that a created object's value does not fit", () => {
  const { body } = send('v1 Pod', { spec: pod({ env: [{ name: 'A', value: 1 }] }) }, null, 'create');
  expect(body.message).toContain(
    'cannot unmarshal number into Go struct field EnvVar.spec.containers.env.value of type string',
  );
});

it("drops a container's restartPolicy, and does not refuse it", () => {
  const { body } = send('v1 Pod', { spec: pod({ restartPolicy: 'Always' }) });
  expect(body.spec.containers[0]).not.toHaveProperty('restartPolicy');
});

describe('a Service', () => {
  const spec = { type: 'NodePort', ports: [{ port: 80 }] };
  const { stored } = send('v1 Service', { spec });

  it('keeps its address and node port through an update that leaves them out, and has no generation', () => {
    const { body } = send('v1 Service', { spec: { ...spec, selector: { a: 'b' } } }, stored, 'update');
    expect(body.spec).toEqual({ ...stored.spec, selector: { a: 'b' } });
    expect(body.spec.ports[0].nodePort).toBeGreaterThanOrEqual(30_000);
    expect(body.metadata.generation).toBeUndefined();
  });

  it('loses its node port with its type, but cannot become headless', () => {
    const { ports } = spec;
    expect(send('v1 Service', { spec: { ports } }, stored).body.spec.ports).toEqual([
      { port: 80, protocol: 'TCP', targetPort: 80 },
    ]);
    expect(send('v1 Service', { spec: { ports, clusterIP: 'None' } }, stored).body.message).toContain(
      'may not change once set',
    );
  });
});

it("counts a DaemonSet's templates, and not its other changes", () => {
  const [{ spec }] = MANIFESTS['apps/v1 DaemonSet'];
  const changes = [{}, { minReadySeconds: 5 }, { template: { ...spec.template, spec: pod() } }];
  const last = changes.reduce(
    (stored, change) => send('apps/v1 DaemonSet', { spec: { ...spec, ...change } }, stored).stored,
    null,
  );
  expect(last.metadata).toMatchObject({
    generation: 3,
    annotations: { 'deprecated.daemonset.template.generation': '2' },
  });
});
