import type { Json } from '../../../src/engine/json.js';
import { formatApiVersion, type GroupKind, groupKindOf, type KubeObject, qualified } from '../object.js';
import type { ResourceType } from '../resource-type.js';
import { pathSegmentName } from '../schema/validate-metadata.js';
import { APPS_KINDS } from './apps.js';
import { autoscaler, disruptionBudget } from './autoscaling.js';
import { cronJob, job } from './batch.js';
import { defineBuiltin, type KindRules } from './builtin-type.js';
import { BUILTIN_RESOURCES } from './catalog.js';
import { configMap, lease, namespace, secret } from './core.js';
import { crdType } from './custom-resource-definition.js';
import { goSchemaOf } from './go-structs.js';
import { ingress, networkPolicy } from './networking.js';
import { pod } from './pod.js';
import { sameMeaning } from './quantity.js';
import { RBAC_KINDS } from './rbac.js';
import { service } from './service.js';
import { claim, storageClass, volume } from './storage.js';

const RULES = new Map<GroupKind, KindRules>(
  Object.entries({
    ConfigMap: configMap,
    Secret: secret,
    Namespace: namespace,
    ServiceAccount: { strategy: { returnsDeleted: true } },
    Service: service,
    Pod: pod,
    PersistentVolume: volume,
    PersistentVolumeClaim: claim,
    ...APPS_KINDS,
    ...RBAC_KINDS,
    'Job.batch': job,
    'CronJob.batch': cronJob,
    'Ingress.networking.k8s.io': ingress,
    'NetworkPolicy.networking.k8s.io': networkPolicy,
    'HorizontalPodAutoscaler.autoscaling': autoscaler,
    'PodDisruptionBudget.policy': disruptionBudget,
    'StorageClass.storage.k8s.io': storageClass,
    'Lease.coordination.k8s.io': lease,
  }),
);

/** For a kind of which only the fields are known. Each has its own rule for names, so only the common one is applied. */
const FIELDS_ONLY: KindRules = {
  strategy: {
    nameRule: pathSegmentName,
    takesAnyFinalizer: true,
    raisesGeneration: (object, old) => !sameMeaning({ ...object, metadata: null }, { ...old, metadata: null }),
  },
};

const types = new Map<GroupKind, ResourceType | undefined>([[groupKindOf(crdType), crdType]]);

function define(groupKind: GroupKind): ResourceType | undefined {
  const resource = BUILTIN_RESOURCES.find(({ kind, group }) => qualified(kind, group) === groupKind);
  if (!resource) return undefined;
  const apiVersion = formatApiVersion(resource.group, resource.version);
  const schema = goSchemaOf(apiVersion, resource.kind);
  return schema && defineBuiltin({ ...resource, apiVersion, schema, ...(RULES.get(groupKind) ?? FIELDS_ONLY) });
}

/** A built-in kind whose fields are known, at the version that the server prefers. */
export function builtinType(groupKind: GroupKind): ResourceType | undefined {
  if (!types.has(groupKind)) types.set(groupKind, define(groupKind));
  return types.get(groupKind);
}

/** Whether this is no spec, of a kind that is not valid without one. */
export const lacksSpec = (groupKind: GroupKind, spec: Json | undefined): boolean =>
  spec === undefined &&
  groupKind !== 'Namespace' &&
  RULES.has(groupKind) &&
  builtinType(groupKind)?.schema.fields?.has('spec') === true;

/** A sentence for each thing about a built-in object that its cluster decides, or that the model does not check. */
export function unmodelledInBuiltin(object: KubeObject): string[] {
  const groupKind = groupKindOf(object);
  const type = builtinType(groupKind);
  if (!type || type === crdType) return [];
  if (object.metadata.uid && lacksSpec(groupKind, object.spec))
    return ['With no spec, it stands for some valid object.'];
  const rules = type.apiVersion === object.apiVersion ? RULES.get(groupKind) : undefined;
  return rules
    ? (rules.takesForGranted?.(object) ?? [])
    : ["The values are valid: this kind's rules are not modelled."];
}
