import type { JsonObject } from '../../../src/engine/json.js';
import { isServed, serving } from '../../kubernetes/cluster/server.js';
import {
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
  parseKey,
} from '../../kubernetes/object.js';
import { compareText } from '../../kubernetes/plain-data.js';
import { isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import { fail } from '../../runtime/client.js';
import type { ClusterView } from '../../runtime/definition.js';
import type { Manifests } from '../../world/action.js';
import { library } from './messages.js';
import { HELM_CHART, HELM_RELEASE, namespaceOf } from './spec.js';
import type { Revision } from './storage.js';

const HOOK = 'helm.sh/hook';
const HOOK_EVENT = /^(?:(?:pre|post)-(?:install|upgrade|rollback|delete)|test)$/;
const ORIGIN = 'helm.toolkit.fluxcd.io';
export const RESOURCE_POLICY = 'helm.sh/resource-policy';

/** Other kinds come last, by name. Source: helm/helm v4.2.2 pkg/release/v1/util/kind_sorter.go. */
const INSTALL_ORDER = `PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy
  PodDisruptionBudget ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim
  CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod ReplicationController
  ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService
  MutatingWebhookConfiguration ValidatingWebhookConfiguration`.split(/\s+/);
/** The reverse, but that a Service goes before the workloads. */
const UNINSTALL_ORDER = INSTALL_ORDER.toReversed().flatMap((kind) => {
  if (kind === 'CronJob') return ['Service', kind];
  return kind === 'Service' ? [] : [kind];
});

function sortedBy(order: readonly string[], manifests: Manifests): Manifests {
  const rank = ({ kind }: KubeObject): number => (order.includes(kind) ? order.indexOf(kind) : order.length);
  return manifests.toSorted((a, b) => rank(a) - rank(b) || compareText(a.kind, b.kind));
}

export const inUninstallOrder = (manifests: Manifests): Manifests => sortedBy(UNINSTALL_ORDER, manifests);

export const originLabels = (release: KubeObject): Record<string, string> => ({
  [`${ORIGIN}/name`]: release.metadata.name,
  [`${ORIGIN}/namespace`]: namespaceOf(release),
});

/** The words of an annotation that holds a list. */
export function listedIn({ metadata }: KubeObject, annotation: string): string[] | undefined {
  const text = metadata.annotations?.[annotation];
  return text === undefined
    ? undefined
    : String(text)
        .split(',')
        .map((word) => word.trim().toLowerCase());
}

export const isHook = ({ metadata }: KubeObject): boolean => metadata.annotations?.[HOOK] !== undefined;

export const hookEvents = (manifest: KubeObject): string[] =>
  listedIn(manifest, HOOK)?.map((event) => (event === 'test-success' ? 'test' : event)) ?? [];

export const isKept = ({ metadata }: KubeObject): boolean => metadata.annotations?.[RESOURCE_POLICY] === 'keep';

export const isDefinition = ({ kind }: KubeObject): boolean => kind === 'CustomResourceDefinition';

/** Whether `by` is a HelmRelease, and the object is none that it made or adopted. */
export function isStrangerTo(by: ObjectKey, object: KubeObject): boolean {
  const { groupKind, namespace, name } = parseKey(by);
  if (groupKind !== HELM_RELEASE || groupKindOf(object) === HELM_CHART || isHook(object)) return false;
  const { labels } = object.metadata;
  return labels?.[`${ORIGIN}/name`] !== name || labels[`${ORIGIN}/namespace`] !== namespace;
}

export function withMetadata(manifest: KubeObject, labels: JsonObject, annotations?: JsonObject): KubeObject {
  const { metadata } = manifest;
  const noted = annotations && { annotations: { ...metadata.annotations, ...annotations } };
  return { ...manifest, metadata: { ...metadata, labels: { ...metadata.labels, ...labels }, ...noted } } as KubeObject;
}

const inNamespace = (manifest: KubeObject, namespace: string | undefined): KubeObject => ({
  ...manifest,
  metadata: { ...manifest.metadata, namespace },
});

/** A chart's objects and hooks, in order and in their namespaces. A hook with an unknown event is dropped. */
export function placeChart(
  cluster: ClusterView,
  chart: Manifests,
  home: string,
  owner: { readonly name: string; readonly namespace: string },
): Pick<Revision, 'manifests' | 'hooks' | 'floating'> {
  const clusterWide = chart
    .filter((manifest) => manifest.spec?.scope === 'Cluster')
    .filter(isDefinition)
    .map(kindDefinedBy);
  const floating: ObjectKey[] = [];
  const placed = sortedBy(INSTALL_ORDER, chart).map((manifest) => {
    const kind = groupKindOf(manifest);
    const isClusterWide =
      isClusterScopedBuiltin(kind) ||
      clusterWide.includes(kind) ||
      serving(cluster, kind).crd?.spec?.scope === 'Cluster';
    if (isClusterWide) return inNamespace(manifest, undefined);
    if (manifest.metadata.namespace) return manifest;
    floating.push(keyOf(inNamespace(manifest, home)));
    return inNamespace(manifest, home);
  });
  const annotations = { 'meta.helm.sh/release-name': owner.name, 'meta.helm.sh/release-namespace': owner.namespace };
  const owned = (manifest: KubeObject): KubeObject =>
    withMetadata(manifest, { 'app.kubernetes.io/managed-by': 'Helm' }, annotations);
  return {
    manifests: placed.filter((manifest) => !isHook(manifest)).map(owned),
    hooks: placed.filter(
      (manifest) => isHook(manifest) && hookEvents(manifest).every((event) => HOOK_EVENT.test(event)),
    ),
    floating,
  };
}

/**
 * A revision as a client for the namespace reads it. Helm stores the chart's text, and so looks for an object that names
 * no namespace in the client's, which follows `spec.targetNamespace`, wherever the object was made.
 * Source: helm-controller v1.6.1 internal/controller/helmrelease_controller.go, buildRESTClientGetter.
 */
export function movedTo(revision: Revision, namespace: string): Revision {
  const { floating, manifests, hooks } = revision;
  if (floating.every((key) => parseKey(key).namespace === namespace)) return revision;
  const floats = (manifest: KubeObject): boolean => floating.includes(keyOf(manifest));
  const move = (manifest: KubeObject): KubeObject => (floats(manifest) ? inNamespace(manifest, namespace) : manifest);
  return {
    ...revision,
    manifests: manifests.map(move),
    hooks: hooks.map(move),
    floating: [...manifests, ...hooks].filter(floats).map(move).map(keyOf),
  };
}

const GO_TYPES: Partial<Record<string, string>> = { number: 'number', boolean: 'bool' };

/**
 * Fails as Helm's builder does for labels that are not text, and for kinds that the server lacks. It names the
 * namespace that the chart wrote.
 */
export function requireKinds(
  cluster: ClusterView,
  manifests: Manifests,
  floating: readonly ObjectKey[] = [],
  installedFirst = manifests,
): void {
  const defined = installedFirst.filter(isDefinition).map(kindDefinedBy);
  const errors = manifests.flatMap((manifest) => {
    const label = Object.values(manifest.metadata.labels ?? {}).find((value) => GO_TYPES[typeof value]);
    if (label !== undefined) return [library.labelUndecodable({ type: String(GO_TYPES[typeof label]) })];
    if (defined.includes(groupKindOf(manifest)) || isServed(cluster, manifest)) return [];
    const key = keyOf(manifest);
    const written = { ...parseKey(key), ...(floating.includes(key) && { namespace: '' }) };
    return [library.kindUnknown({ ...written, apiVersion: manifest.apiVersion })];
  });
  if (errors.length > 0) fail({ message: aggregate(errors) });
}

/** Source: apimachinery v0.36.2 pkg/util/errors. */
export function aggregate(errors: readonly string[]): string {
  const distinct = [...new Set(errors)];
  return distinct.length === 1 ? distinct.join() : `[${distinct.join(', ')}]`;
}

/** Why Helm may not adopt an existing object. Source: helm/helm v3.12.0 pkg/action/validate.go. */
export function ownershipError(live: KubeObject, wanted: KubeObject): string | undefined {
  const checks = [
    ['label', 'labels', 'app.kubernetes.io/managed-by'],
    ['annotation', 'annotations', 'meta.helm.sh/release-name'],
    ['annotation', 'annotations', 'meta.helm.sh/release-namespace'],
  ] as const;
  const errors = checks.flatMap(([noun, map, key]) => {
    const [actual, expected] = [live.metadata[map]?.[key], wanted.metadata[map]?.[key]];
    const complaint = actual === undefined ? library.ownerKeyMissing : library.ownerKeyDiffers;
    return actual === expected ? [] : [complaint({ noun, key, expected, actual })];
  });
  if (errors.length === 0) return undefined;
  return library.notOwned({ ...parseKey(keyOf(live)), errors: errors.join('; ') });
}
