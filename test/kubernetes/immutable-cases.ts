const labels = { app: 'a' };
const pod = (more = {}) => ({ containers: [{ name: 'a', image: 'a:1' }], ...more });
const workload = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod() } };
const reselected = { spec: { selector: { matchLabels: { b: 'b' } }, template: { metadata: { labels: { b: 'b' } } } } };
const claim = (storage) => ({
  accessModes: ['ReadWriteOnce'],
  storageClassName: 'a',
  resources: { requests: { storage } },
});
const claims = (storage) => ({ volumeClaimTemplates: [{ metadata: { name: 'a' }, spec: claim(storage) }] });

const job = [
  '/apis/batch/v1/namespaces/default/jobs',
  { spec: { template: { spec: pod({ restartPolicy: 'Never' }) } } },
];
const set = ['/apis/apps/v1/namespaces/default/statefulsets', { spec: { ...workload, ...claims('1Gi') } }];
const binding = [
  '/apis/rbac.authorization.k8s.io/v1/namespaces/default/rolebindings',
  { roleRef: { kind: 'Role', name: 'a' } },
];
const volume = ['/api/v1/namespaces/default/persistentvolumeclaims', { spec: claim('1Gi') }];
const storageClass = ['/apis/storage.k8s.io/v1/storageclasses', { provisioner: 'a' }];
const service = [
  '/api/v1/namespaces/default/services',
  { spec: { clusterIP: 'None', selector: labels, ports: [{ port: 80 }] } },
];

/** A collection, an object to create in it, a merge patch, and the cause for which that is refused, if it is. */
export const immutableCases = [
  [
    ...job,
    { spec: { template: { spec: { containers: [{ name: 'a', image: 'a:2' }] } } } },
    'spec.template: field is immutable',
  ],
  [...job, { spec: { template: { spec: { dnsPolicy: 'ClusterFirst' } } } }],
  [...job, { spec: { backoffLimit: 1 } }],
  ['/apis/apps/v1/namespaces/default/daemonsets', { spec: workload }, reselected, 'spec.selector: field is immutable'],
  ['/apis/apps/v1/namespaces/default/replicasets', { spec: workload }, reselected, 'spec.selector: field is immutable'],
  [...set, reselected, 'spec: updates to statefulset spec'],
  [...set, { spec: { serviceName: 'b' } }, 'spec: updates to statefulset spec'],
  [...set, { spec: claims('2Gi') }, 'spec: updates to statefulset spec'],
  [...set, { spec: { ...claims('1024Mi'), podManagementPolicy: 'OrderedReady', replicas: 2 } }],
  [...binding, { roleRef: { name: 'b' } }, 'roleRef: cannot change roleRef'],
  [...binding, { roleRef: { apiGroup: 'rbac.authorization.k8s.io' } }],
  [...volume, { spec: { storageClassName: 'b' } }, 'spec: spec is immutable after creation'],
  [...volume, { spec: { accessModes: ['ReadWriteMany'] } }, 'spec: spec is immutable after creation'],
  [...storageClass, { parameters: { a: 'b' } }, 'parameters: updates to parameters are forbidden'],
  [...storageClass, { provisioner: 'b' }, 'provisioner: updates to provisioner are forbidden'],
  [...storageClass, { reclaimPolicy: 'Retain' }, 'reclaimPolicy: updates to reclaimPolicy are forbidden'],
  [...storageClass, { volumeBindingMode: 'WaitForFirstConsumer' }, 'volumeBindingMode: field is immutable'],
  [...storageClass, { reclaimPolicy: 'Delete' }],
  [...service, { spec: { clusterIP: '10.0.0.99' } }, 'spec.clusterIPs[0]: may not change once set'],
].map(([path, content, patch, cause], index) => ({ name: `case-${index}`, path, content, patch, cause }));

export async function expectImmutability(expect, server, { name, path, content, patch, cause }) {
  expect((await server.request({ method: 'POST', path, body: { metadata: { name }, ...content } })).code).toBe(201);
  const contentType = 'application/merge-patch+json';
  const { code, body } = await server.request({ method: 'PATCH', path: `${path}/${name}`, contentType, body: patch });
  expect(code, body.message).toBe(cause ? 422 : 200);
  const [field, message] = cause?.split(': ') ?? [];
  if (cause) expect(body.details.causes).toMatchObject([{ field, message: expect.stringContaining(message) }]);
}
