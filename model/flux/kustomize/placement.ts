import { serving } from '../../kubernetes/cluster/server.js';
import { groupKindOf, type KubeObject } from '../../kubernetes/object.js';
import { isBuiltin, isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import type { ClusterView } from '../../runtime/definition.js';

/** Whether the kind lives in namespaces. For a kind that nothing defines, the manifest decides. */
export function isNamespaced(cluster: ClusterView, manifest: KubeObject): boolean {
  const kind = groupKindOf(manifest);
  if (isBuiltin(kind)) return !isClusterScopedBuiltin(kind);
  const crd = cluster.world.installedCrd(kind) ?? serving(cluster, kind).crd;
  return crd?.spec?.scope ? crd.spec.scope === 'Namespaced' : Boolean(manifest.metadata.namespace);
}

/** The manifest as the client addresses it: a cluster-scoped object loses its namespace. */
export function placed(cluster: ClusterView, manifest: KubeObject, defaultNamespace?: string): KubeObject {
  const written = manifest.metadata.namespace;
  const namespace = isNamespaced(cluster, manifest) ? written || defaultNamespace : undefined;
  return namespace === written ? manifest : { ...manifest, metadata: { ...manifest.metadata, namespace } };
}
