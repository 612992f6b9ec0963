// The commonest refusals of built-in kinds that have no schema here. Measured on kube-apiserver 1.34.3.
import { type Json, jsonEqual, valueAt } from '../../../src/engine/json.js';
import { type GroupKind, groupKindOf, type KubeObject } from '../object.js';
import { asList, asObject, isEmpty } from '../plain-data.js';
import { decodeGo, Undecodable } from '../schema/go-types.js';
import { type Cause, causes } from '../status.js';
import { podTemplate } from './pod-template.js';
import { quantity } from './quantity.js';

type Value = Json | undefined;

interface Rule {
  readonly path: string;
  /** The value as the server would have it, so that writing out a default is no change. `undefined` if unknown. */
  readonly meaning: (value: Value) => Value;
  readonly refusal: (value: Value) => Cause;
}

const asGiven = (value: Value): Value => value;
const orElse =
  (fallback: Json) =>
  (value: Value): Value =>
    value ?? fallback;

function templateMeaning(template: Value): Value {
  try {
    return decodeGo(podTemplate, decodeGo(podTemplate, template ?? {}, 'decode'), 'encode');
  } catch (error) {
    if (error instanceof Undecodable) return undefined;
    throw error;
  }
}

function claimsMeaning(claims: Value): Value {
  return asList(claims).map((claim) => ({
    name: valueAt(claim, 'metadata', 'name'),
    accessModes: valueAt(claim, 'spec', 'accessModes'),
    storageClassName: valueAt(claim, 'spec', 'storageClassName'),
    storage: quantity.canonical?.(valueAt(claim, 'spec', 'resources', 'requests', 'storage') ?? 0),
  }));
}

function roleMeaning(role: Value): Value {
  return isEmpty(asObject(role)) ? undefined : { kind: valueAt(role, 'kind'), name: valueAt(role, 'name') };
}

function fixed(path: string, meaning: Rule['meaning'] = asGiven, detail = 'field is immutable'): Rule {
  return { path, meaning, refusal: (value) => causes.invalid(path, value, detail) };
}

function forbidden(field: string, detail: string): (path: string, meaning?: Rule['meaning']) => Rule {
  return (path, meaning = asGiven) => ({ path, meaning, refusal: () => causes.forbidden(field, detail) });
}

const inStatefulSet = forbidden(
  'spec',
  "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
);
const inClaim = forbidden(
  'spec',
  'spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims',
);
const roleRef = [fixed('roleRef', roleMeaning, 'cannot change roleRef')];

const RULES = new Map<GroupKind, readonly Rule[]>([
  [
    'Job.batch',
    [
      fixed('spec.template', templateMeaning),
      fixed('spec.selector'),
      fixed('spec.completionMode', orElse('NonIndexed')),
    ],
  ],
  ['DaemonSet.apps', [fixed('spec.selector')]],
  ['ReplicaSet.apps', [fixed('spec.selector')]],
  [
    'StatefulSet.apps',
    [
      inStatefulSet('spec.selector'),
      inStatefulSet('spec.serviceName', orElse('')),
      inStatefulSet('spec.podManagementPolicy', orElse('OrderedReady')),
      inStatefulSet('spec.volumeClaimTemplates', claimsMeaning),
    ],
  ],
  ['RoleBinding.rbac.authorization.k8s.io', roleRef],
  ['ClusterRoleBinding.rbac.authorization.k8s.io', roleRef],
  [
    'PersistentVolumeClaim',
    [inClaim('spec.storageClassName'), inClaim('spec.accessModes'), inClaim('spec.volumeMode', orElse('Filesystem'))],
  ],
  [
    'StorageClass.storage.k8s.io',
    [
      forbidden('parameters', 'updates to parameters are forbidden.')('parameters', orElse({})),
      forbidden('provisioner', 'updates to provisioner are forbidden.')('provisioner'),
      forbidden('reclaimPolicy', 'updates to reclaimPolicy are forbidden.')('reclaimPolicy', orElse('Delete')),
      fixed('volumeBindingMode', orElse('Immediate')),
    ],
  ],
  [
    'Service',
    [
      {
        path: 'spec.clusterIP',
        meaning: (address) => address || undefined,
        refusal: (address) => causes.invalid('spec.clusterIPs[0]', [address ?? ''], 'may not change once set'),
      },
    ],
  ],
]);

/** A value that the server might have filled in itself is unknown here, and is never blamed. */
export function immutableFieldCauses(object: KubeObject, old: KubeObject | null): Cause[] {
  // A suspended Job that has not started may have its scheduling changed.
  if (!old || (object.kind === 'Job' && old.spec?.suspend === true)) return [];
  return (RULES.get(groupKindOf(object)) ?? []).flatMap(({ path, meaning, refusal }) => {
    const [before, after] = [old, object].map((version) => valueAt(version, ...path.split('.')));
    if (before === after) return [];
    const [was, is] = [meaning(before), meaning(after)];
    return was === undefined || is === undefined || jsonEqual(was, is) ? [] : [refusal(after)];
  });
}
