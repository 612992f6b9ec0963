import type { KubeObject } from '../../kubernetes/object.js';
import { isResourceSet, OPERATOR_GROUP } from '../operator/kinds.js';

const GROUP = 'kustomize.toolkit.fluxcd.io';

export const FIELD_MANAGER = 'kustomize-controller';

interface Marks {
  reconcile: 'disabled';
  prune: 'disabled';
  force: 'enabled';
  ssa: 'merge' | 'ignore' | 'ifnotpresent';
}

/**
 * Whether a label or an annotation `kustomize.toolkit.fluxcd.io/<key>` has this value, in any case.
 * A ResourceSet, as the `applier`, heeds the same keys in its own group.
 */
export function isMarked<Key extends keyof Marks>(
  object: KubeObject | undefined,
  key: Key,
  value: Marks[Key],
  applier?: KubeObject,
): boolean {
  const group = applier && isResourceSet(applier) ? OPERATOR_GROUP : GROUP;
  const { labels, annotations } = object?.metadata ?? {};
  return [labels, annotations].some((map) => String(map?.[`${group}/${key}`]).toLowerCase() === value);
}

export function ownerLabels(applier: KubeObject): Record<string, string> {
  const group = isResourceSet(applier) ? `resourceset.${OPERATOR_GROUP}` : GROUP;
  return { [`${group}/name`]: applier.metadata.name, [`${group}/namespace`]: applier.metadata.namespace ?? '' };
}

export function isOwnedBy(object: KubeObject, kustomization: KubeObject): boolean {
  return Object.entries(ownerLabels(kustomization)).every(([key, value]) => object.metadata.labels?.[key] === value);
}
