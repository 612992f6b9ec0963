/** Valid manifests of the kinds that repositories and charts hold most. Each has a first form and a changed one. */

export type Manifest = Readonly<Record<string, unknown>> & { readonly kind: string };

const labels = (name: string): object => ({ app: name });

function pod(name: string, container: object = {}, spec: object = {}): object {
  return {
    metadata: { labels: labels(name) },
    spec: { containers: [{ name, image: 'web:1', ...container }], ...spec },
  };
}

const workload = (name: string, container: object = {}, app = name): object => ({
  selector: { matchLabels: labels(app) },
  template: pod(app, container),
});

const job = (image: string): object => ({ template: pod('task', { image }, { restartPolicy: 'Never' }) });

function manifest(apiVersion: string, kind: string, name: string, body: object): Manifest {
  return { apiVersion, kind, metadata: { name, labels: { team: 'shop' } }, ...body };
}

const deployment = (spec: object): Manifest => manifest('apps/v1', 'Deployment', 'web', { spec });
const service = (spec: object): Manifest =>
  manifest('v1', 'Service', 'web', { spec: { selector: labels('web'), ports: [{ name: 'http', port: 80 }], ...spec } });
const claim = (storage: string, mode: string): Manifest =>
  manifest('v1', 'PersistentVolumeClaim', 'data', {
    spec: { accessModes: [mode], resources: { requests: { storage } } },
  });
const binding = (role: string, account: string): Manifest =>
  manifest('rbac.authorization.k8s.io/v1', 'RoleBinding', 'reader', {
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: role },
    subjects: [{ kind: 'ServiceAccount', name: account }],
  });
const ingress = (path: string): Manifest =>
  manifest('networking.k8s.io/v1', 'Ingress', 'web', {
    spec: {
      rules: [
        {
          host: 'shop.example.com',
          http: { paths: [{ path, pathType: 'Prefix', backend: { service: { name: 'web', port: { number: 80 } } } }] },
        },
      ],
    },
  });

const FULL_CONTAINER = {
  ports: [{ containerPort: 8080, protocol: 'TCP' }],
  env: [{ name: 'MODE', value: 'fast' }],
  resources: { limits: { memory: '64Mi' } },
  readinessProbe: { httpGet: { path: '/ready', port: 8080 } },
};

/** For each object, the forms that it can take. A change from one to another may be one that the server refuses. */
export const FORMS: readonly (readonly Manifest[])[] = [
  [{ data: { mode: 'a' } }, { data: { mode: 'b', extra: 'c' } }, { data: { mode: 'c' }, immutable: true }].map((body) =>
    manifest('v1', 'ConfigMap', 'settings', body),
  ),
  [
    workload('web'),
    { ...workload('web', FULL_CONTAINER), replicas: 2 },
    workload('web', { envFrom: [{ secretRef: { name: 'db' } }] }),
    workload('web', {}, 'shop'),
    { ...workload('web', { image: 'web:2' }), strategy: { type: 'Recreate' } },
  ].map(deployment),
  [{}, { ports: [{ name: 'http', port: 8080, targetPort: 'http' }] }, { clusterIP: 'None' }].map(service),
  [{ stringData: { user: 'shop' } }, { data: { user: 'c2hvcA==' } }, { type: 'example.com/own', data: {} }].map(
    (body) => manifest('v1', 'Secret', 'login', body),
  ),
  [job('task:1'), job('task:2'), { ...job('task:1'), backoffLimit: 2 }].map((spec) =>
    manifest('batch/v1', 'Job', 'migrate', { spec }),
  ),
  ['0 3 1 1 *', '@yearly'].map((schedule) =>
    manifest('batch/v1', 'CronJob', 'report', { spec: { schedule, jobTemplate: { spec: job('task:1') } } }),
  ),
  [{ serviceName: 'store' }, { serviceName: 'other' }, { serviceName: 'store', replicas: 2 }].map((spec) =>
    manifest('apps/v1', 'StatefulSet', 'store', { spec: { ...workload('store'), ...spec } }),
  ),
  [workload('agent'), workload('agent', FULL_CONTAINER)].map((spec) =>
    manifest('apps/v1', 'DaemonSet', 'agent', { spec }),
  ),
  [claim('1Gi', 'ReadWriteOnce'), claim('1Gi', 'ReadWriteMany')],
  [ingress('/'), ingress('/shop')],
  [['get'], ['get', 'list']].map((verbs) =>
    manifest('rbac.authorization.k8s.io/v1', 'Role', 'reader', {
      rules: [{ apiGroups: [''], resources: ['configmaps'], verbs }],
    }),
  ),
  [binding('reader', 'web'), binding('reader', 'shop'), binding('writer', 'web')],
  [{}, { automountServiceAccountToken: false }].map((body) => manifest('v1', 'ServiceAccount', 'web', body)),
];

/** What a form of the Deployment waits for. */
export const AWAITED_SECRET: Manifest = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'db', namespace: 'apps' },
  stringData: { user: 'shop' },
};

export function withMetadata(object: Manifest, metadata: object): Manifest {
  return { ...object, metadata: { ...(object.metadata as object), ...metadata } };
}
