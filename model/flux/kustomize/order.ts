// Source: fluxcd/pkg ssa/v0.76.1 ssa/sort.go and ssa/manager_apply.go, ApplyAllStaged.
import { CRD_KIND, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { compareText } from '../../kubernetes/plain-data.js';

const FIRST = [
  'CustomResourceDefinition',
  'Namespace',
  'ClusterRole',
  'ClusterClass',
  'RuntimeClass',
  'PriorityClass',
  'StorageClass',
  'VolumeSnapshotClass',
  'IngressClass',
  'GatewayClass',
  'ClusterRoleBinding',
  'ResourceQuota',
  'ServiceAccount',
  'Role',
  'RoleBinding',
  'ConfigMap',
  'Secret',
  'Service',
  'LimitRange',
  'Deployment',
  'StatefulSet',
  'CronJob',
  'PodDisruptionBudget',
];
const LAST = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

const STAGES = ['definitions', 'classes', 'resources'] as const;
type Stage = (typeof STAGES)[number];

export function stageOf(key: ObjectKey): Stage {
  const { groupKind, kind } = parseKey(key);
  if (groupKind === 'Namespace' || groupKind === CRD_KIND) return 'definitions';
  return kind.endsWith('Class') ? 'classes' : 'resources';
}

/** Objects are applied in this order and deleted in its reverse. */
export function inApplyOrder<Item>(items: readonly Item[], keyOfItem: (item: Item) => ObjectKey): Item[] {
  return items
    .map((item) => ({ item, position: positionOf(keyOfItem(item)) }))
    .sort((a, b) => compareText(a.position, b.position))
    .map(({ item }) => item);
}

function positionOf(key: ObjectKey): string {
  const { group, kind, namespace, name } = parseKey(key);
  const rank = FIRST.includes(kind) ? FIRST.indexOf(kind) : FIRST.length + 1 + LAST.indexOf(kind);
  return [STAGES.indexOf(stageOf(key)), String(rank).padStart(2, '0'), group, kind, namespace, name].join(' ');
}
