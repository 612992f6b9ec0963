// The resources that kube-apiserver 1.34.3 serves by default, in the order of its discovery document.
import { parseApiVersion } from '../object.js';

export interface ApiResource {
  readonly group: string;
  readonly version: string;
  readonly plural: string;
  readonly singular: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
}

/** Each kind is written `Kind:short,names`. A leading `/` marks cluster scope, a trailing `*` the category `all`. */
const GROUPS: Readonly<Record<string, string>> = {
  v1:
    'Binding /ComponentStatus:cs ConfigMap:cm Endpoints:ep Event:ev LimitRange:limits /Namespace:ns /Node:no ' +
    'PersistentVolumeClaim:pvc /PersistentVolume:pv Pod:po* PodTemplate ReplicationController:rc* ' +
    'ResourceQuota:quota Secret ServiceAccount:sa Service:svc*',
  'apiregistration.k8s.io/v1': '/APIService',
  'apps/v1': 'ControllerRevision DaemonSet:ds* Deployment:deploy* ReplicaSet:rs* StatefulSet:sts*',
  'events.k8s.io/v1': 'Event:ev',
  'authentication.k8s.io/v1': '/SelfSubjectReview /TokenReview',
  'authorization.k8s.io/v1':
    'LocalSubjectAccessReview /SelfSubjectAccessReview /SelfSubjectRulesReview /SubjectAccessReview',
  'autoscaling/v2': 'HorizontalPodAutoscaler:hpa*',
  'autoscaling/v1': 'HorizontalPodAutoscaler:hpa*',
  'batch/v1': 'CronJob:cj* Job*',
  'certificates.k8s.io/v1': '/CertificateSigningRequest:csr',
  'networking.k8s.io/v1': '/IngressClass Ingress:ing /IPAddress:ip NetworkPolicy:netpol /ServiceCIDR',
  'policy/v1': 'PodDisruptionBudget:pdb',
  'rbac.authorization.k8s.io/v1': '/ClusterRoleBinding /ClusterRole RoleBinding Role',
  'storage.k8s.io/v1':
    '/CSIDriver /CSINode CSIStorageCapacity /StorageClass:sc /VolumeAttachment /VolumeAttributesClass:vac',
  'admissionregistration.k8s.io/v1':
    '/MutatingWebhookConfiguration /ValidatingAdmissionPolicy /ValidatingAdmissionPolicyBinding ' +
    '/ValidatingWebhookConfiguration',
  'apiextensions.k8s.io/v1': '/CustomResourceDefinition:crd,crds',
  'scheduling.k8s.io/v1': '/PriorityClass:pc',
  'coordination.k8s.io/v1': 'Lease',
  'node.k8s.io/v1': '/RuntimeClass',
  'discovery.k8s.io/v1': 'EndpointSlice',
  'resource.k8s.io/v1': '/DeviceClass ResourceClaim ResourceClaimTemplate /ResourceSlice',
  'flowcontrol.apiserver.k8s.io/v1': '/FlowSchema /PriorityLevelConfiguration',
};

export function pluralOf(kind: string): string {
  const singular = kind.toLowerCase();
  if (singular === 'endpoints') return singular;
  return /(s|x|ch|sh)$/.test(singular) ? `${singular}es` : `${singular.replace(/([^aeiou])y$/, '$1ie')}s`;
}

function parse(apiVersion: string, entry: string): ApiResource {
  const { group, version } = parseApiVersion(apiVersion);
  const [kind = '', shortNames] = entry.replace(/[/*]/g, '').split(':');
  const extension = /^(api|admission)(registration|extensions)\./.test(group);
  return {
    ...{ group, version, kind, plural: pluralOf(kind), singular: kind.toLowerCase() },
    namespaced: !entry.startsWith('/'),
    shortNames: shortNames?.split(',') ?? [],
    categories: entry.endsWith('*') ? ['all'] : extension ? ['api-extensions'] : [],
  };
}

export const BUILTIN_RESOURCES: readonly ApiResource[] = Object.entries(GROUPS).flatMap(([apiVersion, entries]) =>
  entries.split(' ').map((entry) => parse(apiVersion, entry)),
);
