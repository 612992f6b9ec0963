import { type KubeObject, type ObjectKey, objectKey } from '../../../model/kubernetes/object.js';
import { type Json, valueAt } from '../../../src/engine/json.js';
import { listOf, mappingOf } from '../prepare/manifests.js';

const REFERENCES = {
  ConfigMap: ['configMap', 'configMapRef', 'configMapKeyRef'],
  Secret: ['secret', 'secretRef', 'secretKeyRef'],
  PersistentVolumeClaim: ['persistentVolumeClaim'],
};

/** Whether a kubelet could start the workload's pods: their account, Secrets, ConfigMaps, keys and claims exist. */
export function canStart(workload: KubeObject, find: (key: ObjectKey) => KubeObject | undefined): boolean {
  if (workload.spec?.replicas === 0) return true;
  const pod = mappingOf(workload.kind === 'Pod' ? workload.spec : valueAt(workload.spec, 'template', 'spec'));
  const beside = (kind: string, name: Json | undefined) =>
    find(objectKey(kind, workload.metadata.namespace, String(name)));
  const containers = [...listOf(pod.initContainers), ...listOf(pod.containers)];
  const holders = [
    ...listOf(pod.volumes).flatMap((volume) => [volume, ...listOf(valueAt(volume, 'projected', 'sources'))]),
    ...containers.flatMap(({ envFrom, env }) => [
      ...listOf(envFrom),
      ...listOf(env).map(({ valueFrom }) => mappingOf(valueFrom)),
    ]),
  ];
  const isMet = (kind: string, reference: Json | undefined): boolean => {
    const { name, secretName, claimName, optional, key, items } = mappingOf(reference);
    if (!reference || optional === true || name === 'kube-root-ca.crt') return true;
    const object = beside(kind, name ?? secretName ?? claimName);
    const held = { ...mappingOf(object?.data), ...mappingOf(object?.binaryData) };
    const keys = [key, ...listOf(items).map((item) => item.key)].filter((it) => typeof it === 'string');
    return object !== undefined && keys.every((it) => Object.hasOwn(held, it));
  };
  const account = pod.serviceAccountName ?? 'default';
  if (account !== 'default' && !beside('ServiceAccount', account)) return false;
  return Object.entries(REFERENCES).every(([kind, fields]) =>
    holders.every((holder) => fields.every((field) => isMet(kind, holder[field]))),
  );
}
