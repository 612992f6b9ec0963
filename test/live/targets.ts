import { groupKindOf } from '../../model/kubernetes/object.js';
import { builtinType } from '../../model/kubernetes/type-lookup.js';
import { MANIFESTS } from './manifests.js';
import { slightlyWrong } from './mistakes.js';

// What is written to. For built-in kinds, OpenAPI-like notes say which values to try.
const oneOf = (...examples) => ({ examples });
const object = (properties, ...required) => ({ type: 'object', properties, required });
const list = (items, minItems = 0) => ({ type: 'array', items, minItems });
const text = oneOf('x', 'y', '');
const flag = { type: 'boolean' };
const names = (value) => object({ a: value, b: value, constructor: value });
const bytes = oneOf('eA==', 'eQ==', '');
const reference = object({ name: oneOf('a', 'b', 'c') }, 'name');

const owner = (name) =>
  [true, undefined].map((blockOwnerDeletion) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name,
    uid: name,
    blockOwnerDeletion,
  }));

export const metadata = object({
  labels: names(text),
  annotations: names(text),
  finalizers: list(oneOf('example.com/a', 'example.com/b')),
  ownerReferences: list(oneOf(...JSON.parse(JSON.stringify([...owner('a'), ...owner('b')])))),
});

const amounts = object({ cpu: oneOf('1', 0.5, '1000m', '0.1'), memory: oneOf('1024Mi', '1.5Gi', '1e3', '1000k') });
const container = object(
  {
    name: oneOf('app', 'sidecar'),
    image: oneOf('app', 'app:1', 'app:latest', 'example.com:5000/app'),
    args: list(text),
    env: list(
      oneOf(
        { name: 'A', value: 'x' },
        { name: 'A', value: 'y' },
        { name: 'B' },
        { name: 'C', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
      ),
    ),
    envFrom: oneOf([{ secretRef: { name: 'a' } }], []),
    ports: list(
      oneOf({ containerPort: 80 }, { containerPort: 80, protocol: 'UDP' }, { containerPort: 81, protocol: 'TCP' }),
    ),
    resources: object({ limits: amounts }),
    readinessProbe: oneOf({ httpGet: { port: 80 } }, { httpGet: { port: 'web', path: '/a' }, periodSeconds: 5 }),
    securityContext: object({ runAsUser: oneOf(0, 1), capabilities: oneOf({ drop: ['ALL'] }, {}) }),
  },
  'name',
  'image',
);

const pod = object(
  {
    containers: list(container, 1),
    nodeSelector: names(text),
    serviceAccountName: text,
    imagePullSecrets: list(reference),
    tolerations: oneOf([{ key: 'a', operator: 'Exists' }], []),
    volumes: list(
      oneOf({ name: 'a', secret: { secretName: 'a' } }, { name: 'b', configMap: { name: 'a' } }, { name: 'c' }),
    ),
  },
  'containers',
);

const podMetadata = object(
  { labels: object({ app: oneOf('web'), tier: text }, 'app'), annotations: names(text) },
  'labels',
);
const condition = object(
  { type: oneOf('A', 'B'), status: oneOf('True', 'False'), lastUpdateTime: oneOf('2025-01-01T01:00:00+01:00') },
  'type',
);

const deployment = object(
  {
    spec: object(
      {
        replicas: oneOf(0, 1, 2),
        paused: flag,
        minReadySeconds: oneOf(0, 5),
        selector: oneOf(...Array(15).fill({ matchLabels: { app: 'web' } }), { matchLabels: { app: 'other' } }),
        strategy: oneOf({}, { type: 'Recreate' }, { type: 'RollingUpdate' }, { rollingUpdate: { maxSurge: 1 } }),
        template: object({ metadata: podMetadata, spec: pod }, 'metadata', 'spec'),
      },
      'selector',
      'template',
    ),
    status: object({ replicas: oneOf(0, 1, 2), readyReplicas: oneOf(0, 0, 1), conditions: list(condition) }),
  },
  'spec',
);

const immutable = oneOf(false, false, false, false, false, true);
const core = (kind, schema, more = {}) => ({
  apiVersions: ['v1'],
  kind,
  plural: `${kind.toLowerCase()}s`,
  schema,
  subresources: [],
  ...more,
});

export const builtinTargets = [
  core('ConfigMap', object({ data: names(text), binaryData: object({ p: bytes, q: bytes }), immutable })),
  core(
    'Secret',
    object({
      data: names(bytes),
      stringData: names(text),
      immutable,
      type: oneOf('Opaque', 'Opaque', 'Opaque', '', 'example.com/a'),
    }),
  ),
  core(
    'ServiceAccount',
    object({ secrets: list(reference), imagePullSecrets: list(reference), automountServiceAccountToken: flag }),
  ),
  core(
    'Namespace',
    object({
      spec: object({ finalizers: list(oneOf('kubernetes', 'example.com/a')) }),
      status: object({ conditions: list(object({ type: oneOf('A', 'B'), status: text }, 'type')) }),
    }),
    { clusterScoped: true, subresources: ['status'] },
  ),
  core('Deployment', deployment, { apiVersions: ['apps/v1'], subresources: ['status', 'scale'] }),
];

/** The known differences, at which a sequence of steps ends. */
const DEPARTURES = {
  // The real server has one IP family, and stores a traffic policy for an ExternalName that it never shows.
  Service: ({ message, after }) =>
    /dual-stack/.test(message) ||
    (after.body.spec?.type === 'ExternalName' &&
      after.body.metadata.managedFields?.some((entry) => JSON.stringify(entry).includes('internalTrafficPolicy'))),
  // It takes an empty list or map for a change, each time that one is written.
  NetworkPolicy: ({ request }) => /\[\]|"matchLabels":\{\}|"remove"|null/.test(JSON.stringify(request.body ?? '')),
};

/** These take whole manifests, and the wording of each cause is compared too. */
export const manifestTargets = Object.entries(MANIFESTS).map(([title, manifests]) => {
  const [apiVersion, kind] = title.split(' ');
  const { plural, namespaced, scale } = builtinType(groupKindOf({ apiVersion, kind }));
  return {
    ...{ kind, plural, apiVersions: [apiVersion], clusterScoped: !namespaced, comparesWording: true },
    content: slightlyWrong(manifests),
    departs: DEPARTURES[kind],
    subresources: [...(manifests[0].status ? ['status'] : []), ...(scale ? ['scale'] : [])],
  };
});

export function customTarget(crd) {
  const {
    group,
    names: { kind, plural },
    versions,
  } = crd.spec;
  const { spec, status } = versions[0].schema.openAPIV3Schema.properties;
  const apiVersions = versions.map(({ name }) => `${group}/${name}`);
  return {
    crd,
    kind,
    plural,
    apiVersions,
    schema: object({ spec, status }, 'spec'),
    subresources: Object.keys(versions[0].subresources ?? {}),
  };
}
