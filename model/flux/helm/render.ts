import { serving } from '../../kubernetes/cluster/server.js';
import { groupKindOf, type KubeObject, keyOf, kindDefinedBy, parseKey } from '../../kubernetes/object.js';
import { isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import type { ClusterView } from '../../runtime/definition.js';
import type { Manifests } from '../../world/action.js';
import { library } from './messages.js';
import { namespaceOf, targetNamespace } from './spec.js';

const HOOK = 'helm.sh/hook';
/** What others need comes first. Source: helm/helm v3.12.0 pkg/releaseutil/kind_sorter.go. */
const FIRST = ['Namespace', 'ServiceAccount', 'Secret', 'ConfigMap', 'CustomResourceDefinition'];

export const originLabels = (release: KubeObject): Record<string, string> => ({
  'helm.toolkit.fluxcd.io/name': release.metadata.name,
  'helm.toolkit.fluxcd.io/namespace': namespaceOf(release),
});

export const hookEvents = ({ metadata }: KubeObject): string[] =>
  metadata.annotations?.[HOOK] === undefined ? [] : String(metadata.annotations[HOOK]).split(/\s*,\s*/);

export const isKept = ({ metadata }: KubeObject): boolean =>
  metadata.annotations?.['helm.sh/resource-policy'] === 'keep';

export const isDefinition = ({ kind }: KubeObject): boolean => kind === 'CustomResourceDefinition';

/** A chart's objects and hooks for a HelmRelease. Charts have no templates here, so values change nothing in them. */
export function renderChart(
  cluster: ClusterView,
  release: KubeObject,
  chart: Manifests,
  owner: { readonly name: string; readonly namespace: string },
): { manifests: Manifests; hooks: Manifests } {
  const clusterWide = chart
    .filter((manifest) => manifest.spec?.scope === 'Cluster')
    .filter(isDefinition)
    .map(kindDefinedBy);
  const rank = ({ kind }: KubeObject): number => (FIRST.includes(kind) ? FIRST.indexOf(kind) : FIRST.length);
  const placed = chart
    .toSorted((a, b) => rank(a) - rank(b))
    .map((manifest) => {
      const kind = groupKindOf(manifest);
      const namespaced =
        !isClusterScopedBuiltin(kind) &&
        !clusterWide.includes(kind) &&
        serving(cluster, kind).crd?.spec?.scope !== 'Cluster';
      const namespace = namespaced ? (manifest.metadata.namespace ?? targetNamespace(release)) : undefined;
      return { ...manifest, metadata: { ...manifest.metadata, namespace } };
    });
  const owned = (manifest: KubeObject): KubeObject => ({
    ...manifest,
    metadata: {
      ...manifest.metadata,
      labels: { ...manifest.metadata.labels, ...originLabels(release), 'app.kubernetes.io/managed-by': 'Helm' },
      annotations: {
        ...manifest.metadata.annotations,
        'meta.helm.sh/release-name': owner.name,
        'meta.helm.sh/release-namespace': owner.namespace,
      },
    },
  });
  return {
    manifests: placed.filter((manifest) => hookEvents(manifest).length === 0).map(owned),
    hooks: placed.filter((manifest) => hookEvents(manifest).length > 0),
  };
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
