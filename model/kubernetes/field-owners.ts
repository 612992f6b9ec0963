import type { JsonObject } from '../../src/engine/json.js';
import { fieldsOf } from './fields/entries.js';
import { type FieldSet, pathsOf, union } from './fields/field-set.js';
import type { KubeObject, ManagedFieldsEntry } from './object.js';

/** Each manager's paths, such as `.spec.secretRef.name`, over all of its entries. */
export function ownersByManager(object: KubeObject): Record<string, string[]> {
  const sets = new Map<string, FieldSet>();
  for (const entry of object.metadata.managedFields ?? []) {
    sets.set(entry.manager ?? '', union(sets.get(entry.manager ?? ''), fieldsOf(entry)));
  }
  return Object.fromEntries([...sets].map(([manager, set]) => [manager, pathsOf(set)]));
}

/**
 * The entries that hold the field or something below it. The path has plain field names, and for list items
 * fieldsV1 keys such as `k:{"name":"web"}`.
 */
export function ownersOf(object: KubeObject, path: readonly string[]): ManagedFieldsEntry[] {
  const descend = (set: FieldSet, key: string): FieldSet =>
    set?.[`f:${key}`] ?? (key[1] === ':' ? set?.[key] : undefined);
  return (object.metadata.managedFields ?? []).filter((entry) => path.reduce(descend, fieldsOf(entry)));
}

export function unionFieldsV1(a: JsonObject | undefined, b: JsonObject | undefined): JsonObject {
  return union(fieldsOf({ fieldsV1: a }), fieldsOf({ fieldsV1: b })) ?? {};
}
