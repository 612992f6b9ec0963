import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey } from '../object.js';
import { asList, asObject } from '../plain-data.js';

export const WORKLOAD_KINDS = ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'Job.batch', 'Pod'] as const;
const IN_EVERY_NAMESPACE = 'kube-root-ca.crt';

/** The Secrets, ConfigMaps and account without which a workload's pods can't start. A pull secret is not one. */
export function needsOf(workload: KubeObject): ObjectKey[] {
  if (workload.spec?.replicas === 0) return [];
  const pod = workload.kind === 'Pod' ? workload.spec : valueAt(workload.spec, 'template', 'spec');
  const containers = [...listAt(pod, 'initContainers'), ...listAt(pod, 'containers')];
  const volumes = listAt(pod, 'volumes');
  const holders = [
    ...volumes,
    ...volumes.flatMap((volume) => listAt(volume.projected, 'sources')),
    ...containers.flatMap((container) => listAt(container, 'envFrom')),
    ...containers.flatMap((container) => listAt(container, 'env')).map((variable) => variable.valueFrom),
  ];
  const account = valueAt(pod, 'serviceAccountName') ?? valueAt(pod, 'serviceAccount');
  const names = {
    ServiceAccount: typeof account === 'string' && account !== 'default' ? [account] : [],
    ConfigMap: required(holders, ['configMap', 'configMapRef', 'configMapKeyRef']),
    Secret: required(holders, ['secret', 'secretRef', 'secretKeyRef']),
  };
  const keys = Object.entries(names).flatMap(([kind, ofKind]) =>
    ofKind
      .filter((name) => name && name !== IN_EVERY_NAMESPACE)
      .map((name) => objectKey(kind, workload.metadata.namespace, name)),
  );
  return [...new Set(keys)];
}

function required(holders: readonly (Json | undefined)[], fields: readonly string[]): string[] {
  return holders
    .flatMap((holder) => fields.map((field) => valueAt(holder, field)))
    .filter(isJsonObject)
    .filter((reference) => reference.optional !== true)
    .map((reference) => String(reference.name ?? reference.secretName ?? ''));
}

const listAt = (value: Json | undefined, field: string): JsonObject[] => asList(valueAt(value, field)).map(asObject);
