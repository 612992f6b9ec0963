import { renderingFor } from '../model/flux/helm/rendering.js';
import { kubeConfigKey, shortReleaseName, storageNamespace } from '../model/flux/helm/spec.js';
import { type Revision, storageAddress, THIS_CLUSTER } from '../model/flux/helm/storage.js';
import { fluxGroupKind } from '../model/flux/kinds.js';
import { inventoryOf, keyOfEntry } from '../model/flux/kustomize/inventory.js';
import { storedObject } from '../model/kubernetes/cluster/stored-object.js';
import { displayKey, type KubeObject, keyOf, objectKey, parseKey } from '../model/kubernetes/object.js';
import { readCell } from '../model/runtime/cell.js';
import type { ClusterView } from '../model/runtime/definition.js';
import { type Divergence, itself } from './divergence.js';

/** It is usual, and harmless, to apply these ahead of a chart that has them too. */
const SHARED_KINDS = ['Namespace', 'CustomResourceDefinition'];

export function revisionsOf({ tx }: ClusterView, release: KubeObject): readonly Revision[] {
  const cluster = kubeConfigKey(release) ?? THIS_CLUSTER;
  const address = storageAddress(cluster, storageNamespace(release), shortReleaseName(release));
  return readCell<readonly Revision[]>(tx, address) ?? [];
}

/** The object of that kind whose labels the live one has. */
function labelledOwner(
  { tx }: ClusterView,
  { metadata }: KubeObject,
  kind: 'HelmRelease' | 'Kustomization',
): KubeObject | null {
  const groupKind = fluxGroupKind(kind);
  const [namespace, name] = ['namespace', 'name'].map(
    (part) => metadata.labels?.[`${parseKey(groupKind).group}/${part}`],
  );
  return name ? storedObject(tx, objectKey(groupKind, String(namespace), String(name))) : null;
}

function otherOwner(cluster: ClusterView, live: KubeObject, release: KubeObject): KubeObject | undefined {
  const key = keyOf(live);
  const other = labelledOwner(cluster, live, 'HelmRelease');
  const isAnother = other && keyOf(other) !== keyOf(release);
  if (isAnother && revisionsOf(cluster, other)[0]?.manifests.some((one) => keyOf(one) === key)) return other;
  // These annotations ask a Kustomization to share the object.
  if (/^(merge|ifnotpresent|ignore)$/i.test(String(live.metadata.annotations?.['kustomize.toolkit.fluxcd.io/ssa'])))
    return undefined;
  const applier = labelledOwner(cluster, live, 'Kustomization');
  return applier && inventoryOf(applier).some((entry) => keyOfEntry(entry) === key) ? applier : undefined;
}

/** Helm takes over what exists and then never looks again, so two owners of a chart's object both stay Ready. */
export function secondOwners(cluster: ClusterView, release: KubeObject, { manifests }: Revision): Divergence[] {
  if (!renderingFor(cluster, keyOf(release))) return [];
  const shared = manifests.flatMap((manifest) => {
    const live = SHARED_KINDS.includes(manifest.kind) ? null : storedObject(cluster.tx, keyOf(manifest));
    const other = live && otherOwner(cluster, live, release);
    return other ? `${displayKey(keyOf(manifest))} with ${displayKey(keyOf(other))}` : [];
  });
  if (shared.length === 0) return [];
  const more = shared.length > 1 ? `, and ${shared.length - 1} more` : '';
  return itself(
    keyOf(release),
    `shares ${shared[0]}${more}. Each of two owners overwrites the other, and the first to drop the object deletes it.`,
  );
}
