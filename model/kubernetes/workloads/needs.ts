// Source: kubernetes v1.34.3, pkg/kubelet/kubelet_pods.go, pkg/kubelet/volumemanager/populator, and
// pkg/volume/{configmap,secret,projected}.
import { memoize } from '../../../src/engine/collections.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey } from '../object.js';
import { asList, asObject } from '../plain-data.js';

export const WORKLOAD_KINDS = ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'Job.batch', 'Pod'] as const;
const IN_EVERY_NAMESPACE = 'kube-root-ca.crt';

/** An object, or one of its keys, without which a workload's pods can't start. */
export type Need = {
  readonly object: ObjectKey;
  readonly key?: string;
  /** A variable can't take its value from `binaryData`, while a file can. */
  readonly isVariable?: boolean;
};

const listAt = (value: Json | undefined, field: string): JsonObject[] => asList(valueAt(value, field)).map(asObject);

export const podOf = (workload: KubeObject): JsonObject =>
  asObject(workload.kind === 'Pod' ? workload.spec : valueAt(workload.spec, 'template', 'spec'));

const containersOf = (pod: JsonObject): JsonObject[] => [
  ...listAt(pod, 'initContainers'),
  ...listAt(pod, 'containers'),
];

const mountsOf = (pod: JsonObject): JsonObject[] =>
  containersOf(pod).flatMap((container) => [
    ...listAt(container, 'volumeMounts'),
    ...listAt(container, 'volumeDevices'),
  ]);

/** Scenarios often leave the mounts out. So a pod that has volumes and no mounts at all is taken to mount them. */
export const omitsMounts = (pod: JsonObject): boolean =>
  listAt(pod, 'volumes').length > 0 && mountsOf(pod).length === 0;

/** The kubelet skips a volume that no container mounts. */
export function volumesOf(pod: JsonObject): JsonObject[] {
  const mounted = mountsOf(pod).map(({ name }) => name);
  return listAt(pod, 'volumes').filter(({ name }) => omitsMounts(pod) || mounted.includes(name));
}

/** A pull secret is not a need. */
export const allNeedsOf = memoize((workload: KubeObject): Need[] => {
  if (workload.spec?.replicas === 0) return [];
  const pod = podOf(workload);
  const containers = containersOf(pod);
  const holders = [
    ...volumesOf(pod).flatMap((volume) => [volume, ...listAt(volume.projected, 'sources')]),
    ...containers.flatMap((container) => listAt(container, 'envFrom')),
    ...containers.flatMap((container) => listAt(container, 'env')).map((variable) => variable.valueFrom),
  ];
  const { namespace } = workload.metadata;
  const required = (kind: string, fields: readonly string[]): Need[] =>
    holders
      .flatMap((holder) => fields.map((field) => valueAt(holder, field)))
      .filter(isJsonObject)
      .flatMap((reference) => {
        const name = String(reference.name ?? reference.secretName ?? '');
        if (reference.optional === true || !name || name === IN_EVERY_NAMESPACE) return [];
        const object = objectKey(kind, namespace, name);
        const files = listAt(reference, 'items').flatMap(({ key }) => (key ? [{ object, key: String(key) }] : []));
        return [
          { object },
          ...files,
          ...(reference.key ? [{ object, key: String(reference.key), isVariable: true }] : []),
        ];
      });
  const account = pod.serviceAccountName ?? pod.serviceAccount;
  const hasAccount = typeof account === 'string' && account !== '' && account !== 'default';
  return [
    ...(hasAccount ? [{ object: objectKey('ServiceAccount', namespace, account) }] : []),
    ...required('ConfigMap', ['configMap', 'configMapRef', 'configMapKeyRef']),
    ...required('Secret', ['secret', 'secretRef', 'secretKeyRef']),
  ];
});

/** The Secrets, ConfigMaps and account without which a workload's pods can't start. */
export const needsOf = (workload: KubeObject): ObjectKey[] => [
  ...new Set(allNeedsOf(workload).map(({ object }) => object)),
];

export function hasKey(holder: KubeObject, { key = '', isVariable }: Need): boolean {
  const fields = isVariable ? ['data'] : ['data', 'binaryData'];
  return fields.some((field) => Object.hasOwn(asObject(holder[field]), key));
}
