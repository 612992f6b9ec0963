// How kustomize names and tells apart objects. Source: kustomize kyaml/v0.21.1 resid/resid.go and resid/gvk.go.
import { groupKindOf, type KubeObject, parseApiVersion } from '../../kubernetes/object.js';
import { isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';

export function nameOf({ apiVersion, kind, metadata }: KubeObject): { gvk: string; name: string } {
  const { group, version } = parseApiVersion(apiVersion);
  return { gvk: `${kind}.${version || '[noVer]'}.${group || '[noGrp]'}`, name: metadata.name };
}

export const idOf = (manifest: KubeObject): string =>
  `${nameOf(manifest).gvk}/${manifest.metadata.name}.${manifest.metadata.namespace || '[noNs]'}`;

/** Equal for two manifests that kustomize takes for one object. Another API version makes another object. */
export function identityOf(manifest: KubeObject): string {
  const namespace = isClusterScopedBuiltin(groupKindOf(manifest)) ? '' : manifest.metadata.namespace || 'default';
  return `${nameOf(manifest).gvk}/${manifest.metadata.name}/${namespace}`;
}
