// Source: fluxcd/pkg ssa/v0.76.1 ssa/sort.go and ssa/manager_apply.go, ApplyAllStaged.
import { CRD_KIND, keyOf, type ObjectKey, parseKey } from '../../kubernetes/object.js';
import { compareText } from '../../kubernetes/plain-data.js';
import type { Manifests } from '../../world/action.js';
import type { KustomizeSettings } from './context.js';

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

const STAGES = ['definitions', 'classes', 'custom', 'resources'] as const;
type Stage = (typeof STAGES)[number];

export function stageOf(key: ObjectKey, { behaviours, flags }: KustomizeSettings): Stage {
  const { groupKind, group, kind } = parseKey(key);
  if (groupKind === 'Namespace' || groupKind === CRD_KIND) return 'definitions';
  if (behaviours.stagedByLibrary && groupKind === 'ClusterRole.rbac.authorization.k8s.io') return 'definitions';
  if (kind.endsWith('Class')) return 'classes';
  const isCustom = flags['custom-apply-stage-kinds']?.some(
    (item) => item.trim() === (group ? `${group}/${kind}` : kind),
  );
  return isCustom ? 'custom' : 'resources';
}

/** Within a stage, objects are applied in this order. They are deleted in its reverse. */
export const inKindOrder = <Item>(items: readonly Item[], keyOfItem: (item: Item) => ObjectKey): Item[] =>
  sortedBy(items, (item) => positionOf(keyOfItem(item)));

export const inApplyOrder = (manifests: Manifests, settings: KustomizeSettings): Manifests =>
  sortedBy(manifests, (one) => `${STAGES.indexOf(stageOf(keyOf(one), settings))} ${positionOf(keyOf(one))}`);

function sortedBy<Item>(items: readonly Item[], positionOfItem: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, position: positionOfItem(item) }))
    .sort((a, b) => compareText(a.position, b.position))
    .map(({ item }) => item);
}

function positionOf(key: ObjectKey): string {
  const { group, kind, namespace, name } = parseKey(key);
  const rank = FIRST.includes(kind) ? FIRST.indexOf(kind) : FIRST.length + 1 + LAST.indexOf(kind);
  return [String(rank).padStart(2, '0'), group, kind, namespace, name].join(' ');
}
