import { memoize } from '../../src/engine/collections.js';
import { BUILTIN_RESOURCES, pluralOf } from './builtin/catalog.js';
import { builtinType } from './builtin/kinds.js';
import { customType, schemalessType } from './custom-type.js';
import { type GroupKind, groupKindOf, type KubeObject, parseApiVersion, qualified } from './object.js';
import { asList, asObject } from './plain-data.js';
import type { ResourceType } from './resource-type.js';

export { builtinType };

const CATALOG = new Map(BUILTIN_RESOURCES.map((resource) => [qualified(resource.kind, resource.group), resource]));
const typesByVersion = memoize((_crd: KubeObject) => new Map<string, ResourceType>());
const fallbackTypes = new Map<string, ResourceType>();

/** The type that a CRD defines at a version, by default its storage version. An unknown version has no schema. */
export function resourceTypeOf(crd: KubeObject, version?: string): ResourceType {
  const types = typesByVersion(crd);
  const known = types.get(version ?? '');
  if (known) return known;
  const versions = asList(crd.spec?.versions).map(asObject);
  const storage = String((versions.find((entry) => entry.storage) ?? versions[0])?.name ?? 'v1');
  const sibling = (name: string): ResourceType | undefined =>
    versions.some((entry) => entry.name === name) ? resourceTypeOf(crd, name) : undefined;
  const type = version ? customType(crd, { version, storage, sibling }) : resourceTypeOf(crd, storage);
  types.set(version ?? '', type);
  return type;
}

/** A kind with no known schema, treated as the server treats a CRD that preserves unknown fields. */
export function fallbackType(apiVersion: string, kind: string, namespaced: boolean): ResourceType {
  const key = `${apiVersion} ${kind} ${namespaced}`;
  let type = fallbackTypes.get(key);
  if (!type) {
    const builtin = CATALOG.get(groupKindOf({ apiVersion, kind }));
    const names = { apiVersion, kind, namespaced, plural: pluralOf(kind), custom: !builtin };
    type = schemalessType(names, (other) => fallbackType(other, kind, namespaced));
    fallbackTypes.set(key, type);
  }
  return type;
}

/** The type from the kind's CRD if it has one, else the built-in type, else one with no schema. */
export function typeFor(
  crd: KubeObject | null | undefined,
  apiVersion: string,
  kind: string,
  namespaced: boolean,
): ResourceType {
  if (crd) return resourceTypeOf(crd, parseApiVersion(apiVersion).version);
  const builtin = builtinType(groupKindOf({ apiVersion, kind }));
  return builtin?.apiVersion === apiVersion ? builtin : fallbackType(apiVersion, kind, namespaced);
}

export function isClusterScopedBuiltin(groupKind: GroupKind): boolean {
  return CATALOG.get(groupKind)?.namespaced === false;
}

export function isBuiltin(groupKind: GroupKind): boolean {
  return CATALOG.has(groupKind);
}
