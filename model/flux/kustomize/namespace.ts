// Source: kustomize api/v0.21.1 internal/builtins/NamespaceTransformer.go and filters/namespace.
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { groupKindOf, type KubeObject } from '../../kubernetes/object.js';
import { isClusterScopedBuiltin } from '../../kubernetes/type-lookup.js';
import type { Manifests } from '../../world/action.js';
import { kustomize } from '../common/messages.js';
import { identityOf, idOf } from '../common/resource-id.js';
import { refuse } from '../common/transformers.js';

/** @throws OverlayError */
export function withoutDuplicates(manifests: Manifests, complaint = kustomize.alreadyRegistered): Manifests {
  const seen = new Set<string>();
  for (const manifest of manifests) {
    if (seen.has(identityOf(manifest))) refuse(complaint({ id: idOf(manifest) }));
    seen.add(identityOf(manifest));
  }
  return manifests;
}

/** kustomize's namespace transformer, which also renames a Namespace and follows the accounts that it moves. */
export function inNamespace(manifests: Manifests, namespace: string): Manifests {
  const accounts = manifests.filter(({ kind }) => kind === 'ServiceAccount').map(({ metadata }) => metadata.name);
  const moved = (subject: Json): Json =>
    isJsonObject(subject) && subject.kind === 'ServiceAccount' && ['default', ...accounts].includes(`${subject.name}`)
      ? { ...subject, namespace }
      : subject;
  const placed = (manifest: KubeObject): KubeObject => {
    const { subjects } = manifest;
    // kustomize knows the scope of built-in kinds only, and gives every other object the namespace.
    const placement = isClusterScopedBuiltin(groupKindOf(manifest)) ? {} : { namespace };
    return {
      ...manifest,
      ...(subjects !== undefined && { subjects: Array.isArray(subjects) ? subjects.map(moved) : subjects }),
      metadata: {
        ...manifest.metadata,
        ...placement,
        ...(groupKindOf(manifest) === 'Namespace' && { name: namespace }),
      },
    };
  };
  return withoutDuplicates(manifests.map(placed), kustomize.namespaceConflict);
}
