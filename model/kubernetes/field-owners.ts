import { groupBy } from '../../src/engine/collections.js';
import type { JsonObject } from '../../src/engine/json.js';
import { fieldsOf } from './fields/entries.js';
import { pathsOf, union } from './fields/field-set.js';
import type { KubeObject } from './object.js';

/** Each manager's paths, such as `.spec.secretRef.name`, over all of its entries. */
export function ownersByManager(object: KubeObject): Record<string, string[]> {
  const groups = [...groupBy(object.metadata.managedFields ?? [], ({ manager = '' }) => manager)];
  return Object.fromEntries(
    groups.map(([manager, entries]) => [manager, pathsOf(entries.map(fieldsOf).reduce(union))]),
  );
}

export function unionFieldsV1(a: JsonObject | undefined, b: JsonObject | undefined): JsonObject {
  return union(fieldsOf({ fieldsV1: a }), fieldsOf({ fieldsV1: b })) ?? {};
}
