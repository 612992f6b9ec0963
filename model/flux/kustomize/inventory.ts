// Source: kustomize-controller v1.9.4 internal/inventory/inventory.go.
import { valueAt } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';

export type InventoryEntry = { readonly id: string; readonly v: string };

export function inventoryEntry(key: ObjectKey, apiVersion: string): InventoryEntry {
  const { namespace, name, group, kind } = parseKey(key);
  return { id: [namespace, name.replaceAll(':', '__'), group, kind].join('_'), v: apiVersion.replace(/.*\//, '') };
}

export function keyOfEntry({ id }: InventoryEntry): ObjectKey {
  const [namespace, ...rest] = id.split('_');
  const [group, kind = ''] = rest.splice(-2);
  return objectKey(group ? `${kind}.${group}` : kind, namespace, rest.join('_').replaceAll('__', ':'));
}

export function inventoryOf(kustomization: KubeObject): readonly InventoryEntry[] {
  return asList(valueAt(kustomization.status, 'inventory', 'entries')) as readonly InventoryEntry[];
}

export function entriesMissingFrom(
  entries: readonly InventoryEntry[],
  others: readonly InventoryEntry[],
): InventoryEntry[] {
  const ids = new Set(others.map(({ id }) => id));
  return entries.filter(({ id }) => !ids.has(id));
}
