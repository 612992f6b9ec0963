import type { KubeObject } from '../../kubernetes/object.js';

const GROUP = 'kustomize.toolkit.fluxcd.io';

export const FIELD_MANAGER = 'kustomize-controller';

interface Marks {
  reconcile: 'disabled';
  prune: 'disabled';
  force: 'enabled';
  ssa: 'merge' | 'ignore' | 'ifnotpresent';
}

/** Whether a label or an annotation `kustomize.toolkit.fluxcd.io/<key>` has this value, in any case. */
export function isMarked<Key extends keyof Marks>(
  object: KubeObject | undefined,
  key: Key,
  value: Marks[Key],
): boolean {
  const { labels, annotations } = object?.metadata ?? {};
  return [labels, annotations].some((map) => String(map?.[`${GROUP}/${key}`]).toLowerCase() === value);
}

export function ownerLabels({ metadata }: KubeObject): Record<string, string> {
  return { [`${GROUP}/name`]: metadata.name, [`${GROUP}/namespace`]: metadata.namespace ?? '' };
}

export function isOwnedBy(object: KubeObject, kustomization: KubeObject): boolean {
  return Object.entries(ownerLabels(kustomization)).every(([key, value]) => object.metadata.labels?.[key] === value);
}
