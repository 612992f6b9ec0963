import { createdBy, fluxKindOf, type Reference } from '../../../model/flux/kinds.js';
import { type KubeObject, keyOf, type ObjectKey, objectKey, parseKey } from '../../../model/kubernetes/object.js';
import { needsOf } from '../../../model/kubernetes/workloads/needs.js';
import { installs, validName } from '../read/cluster-evidence.js';
import { isClusterScoped } from '../read/kinds.js';

/** Like `referencedBy`, with the keys that the evidence has for redacted names and missing namespaces. */
export function referred(manifest: KubeObject, ...roles: Reference['role'][]): ObjectKey[] {
  const references = fluxKindOf(manifest)?.references(manifest) ?? [];
  return roles.flatMap((wanted) =>
    references.flatMap(({ role, key }) => {
      const { kind, groupKind, namespace, name } = parseKey(key);
      const home = isClusterScoped(kind) ? '' : validName(namespace || (manifest.metadata.namespace ?? 'default'));
      return role === wanted && /^[A-Z]/.test(kind) ? [objectKey(groupKind, home, validName(name))] : [];
    }),
  );
}

/** The objects that a manifest cannot do without, in the order in which it is taken to wait for them. */
export function referencesOf(manifest: KubeObject): ObjectKey[] {
  if (!fluxKindOf(manifest)) return needsOf(manifest);
  const named = referred(manifest, 'dependency', 'healthCheck', 'include', 'source', 'config', 'decryption');
  return [...new Set([chartKeyOf(manifest) ?? [], named].flat())];
}

/** The chart object that helm-controller makes for a release. */
export const chartKeyOf = (manifest: KubeObject): ObjectKey | undefined =>
  installs(keyOf(manifest)) ? createdBy(manifest)[0] : undefined;

export const sourceNamedBy = (manifest: KubeObject): ObjectKey | undefined => referred(manifest, 'source')[0];
