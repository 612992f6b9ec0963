import { FLUX_KINDS } from '../../model/flux/kinds.js';
import { type GroupKind, groupKindOf, type KubeObject, parseKey } from '../../model/kubernetes/object.js';
import { valueAt } from '../engine/json.js';
import { KUSTOMIZE_CONFIG } from './read-manifests.js';

const NAMESPACED_BUILT_INS: readonly GroupKind[] = [
  ...['Secret', 'ConfigMap', 'ServiceAccount', 'Service', 'Pod', 'PersistentVolumeClaim', 'Endpoints', 'Event'],
  ...['LimitRange', 'ResourceQuota', 'Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps', 'ReplicaSet.apps'],
  ...['Job.batch', 'CronJob.batch', 'Ingress.networking.k8s.io', 'NetworkPolicy.networking.k8s.io'],
  ...['Role.rbac.authorization.k8s.io', 'RoleBinding.rbac.authorization.k8s.io', 'Lease.coordination.k8s.io'],
  ...['HorizontalPodAutoscaler.autoscaling', 'PodDisruptionBudget.policy'],
];
const CLUSTER_BUILT_INS: readonly GroupKind[] = [
  ...['Namespace', 'Node', 'PersistentVolume', 'CustomResourceDefinition.apiextensions.k8s.io'],
  ...['ClusterRole.rbac.authorization.k8s.io', 'ClusterRoleBinding.rbac.authorization.k8s.io'],
  ...['StorageClass.storage.k8s.io', 'CSIDriver.storage.k8s.io', 'PriorityClass.scheduling.k8s.io'],
  ...['IngressClass.networking.k8s.io', 'RuntimeClass.node.k8s.io', 'APIService.apiregistration.k8s.io'],
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
  'MutatingWebhookConfiguration.admissionregistration.k8s.io',
];

/** The kinds that a scenario can name: its own, Flux's and Kubernetes'. */
export class Kinds {
  private readonly all = new Set<GroupKind>([...NAMESPACED_BUILT_INS, ...CLUSTER_BUILT_INS]);
  private readonly clusterScoped = new Set<GroupKind>(CLUSTER_BUILT_INS);

  constructor(manifests: readonly KubeObject[], further: readonly GroupKind[] = []) {
    for (const [kind, { group }] of Object.entries(FLUX_KINDS)) this.all.add(`${kind}.${group}`);
    for (const kind of further) this.all.add(kind);
    for (const manifest of manifests) {
      if (!manifest.apiVersion.startsWith(`${KUSTOMIZE_CONFIG}/`)) this.all.add(groupKindOf(manifest));
      if (manifest.kind === 'CustomResourceDefinition') this.define(manifest);
    }
  }

  private define({ spec }: KubeObject): void {
    const kind = `${valueAt(spec, 'names', 'kind')}.${valueAt(spec, 'group')}`;
    this.all.add(kind);
    if (valueAt(spec, 'scope') === 'Cluster') this.clusterScoped.add(kind);
  }

  /** What `Kind` or `Kind.group` may mean. */
  matching(name: string): GroupKind[] {
    return [...this.all].filter((kind) => kind === name || parseKey(kind).kind === name);
  }

  names(): string[] {
    return [...this.all].flatMap((kind) => [parseKey(kind).kind, kind]);
  }

  isNamespaced(kind: GroupKind): boolean {
    return !this.clusterScoped.has(kind);
  }
}
