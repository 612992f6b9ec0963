import { memoize } from '../../src/engine/collections.js';
import type { JsonObject } from '../../src/engine/json.js';
import { BUILTIN_RESOURCES, pluralOf } from './builtin/catalog.js';
import { configMapType, namespaceType, secretType, serviceAccountType } from './builtin/core.js';
import { crdType } from './builtin/custom-resource-definition.js';
import { deploymentType } from './builtin/deployment.js';
import { customType, schemalessType } from './custom-type.js';
import type { FieldSet } from './fields/field-set.js';
import { type GroupKind, groupKindOf, type KubeObject, parseApiVersion, qualified } from './object.js';
import { asList, asObject } from './plain-data.js';
import type { Schema } from './schema/schema.js';
import type { NameRule } from './schema/validate-metadata.js';
import type { Cause } from './status.js';

/** What a kind does on top of the generic store, in the terms of the server's own `rest` strategies. */
export interface Strategy {
  readonly nameRule: NameRule;
  /** Paths that writes to the object, and to its status, neither change nor own. */
  readonly ignored: { readonly main: FieldSet; readonly status: FieldSet };
  /** Whether an update may leave out the resourceVersion. */
  readonly unconditionalUpdate: boolean;
  prepareCreate(object: KubeObject): KubeObject;
  prepareUpdate(object: KubeObject, old: KubeObject): KubeObject;
  prepareStatusUpdate(object: KubeObject, old: KubeObject): KubeObject;
  /** Absent for kinds that have no generation. */
  raisesGeneration?(object: KubeObject, old: KubeObject): boolean;
  validate(object: KubeObject, old: KubeObject | null, statusOnly: boolean): Cause[];
  /** Checks on the object as decoded, where an empty map differs from none. */
  validateDecoded?(object: KubeObject, old: KubeObject): Cause[];
}

export interface ScalePaths {
  readonly specReplicas: readonly string[];
  readonly statusReplicas: readonly string[];
  selector(object: KubeObject): string;
}

/** One kind at one API version. */
export interface ResourceType {
  readonly group: string;
  readonly version: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly hasStatus: boolean;
  /** No schema is known: nothing is pruned, defaulted or validated, maps are granular and lists atomic. */
  readonly schemaless: boolean;
  /** Served from a CRD. */
  readonly custom: boolean;
  readonly schema: Schema;
  readonly strategy: Strategy;
  readonly scale?: ScalePaths;
  /** The object that a create is compared with. */
  readonly empty: JsonObject;
  atVersion(apiVersion: string): ResourceType | undefined;
  /** A written object as the server understands it: pruned and defaulted. What it shares with `live` may be skipped. */
  decode(body: JsonObject, live?: KubeObject | null): KubeObject;
  /** The same for the result of an apply, which on a custom resource is defaulted but not pruned. */
  completeApplied(merged: JsonObject, live: KubeObject | null): KubeObject;
  /** Without the empty maps and lists that a built-in kind's Go type leaves out. */
  encode(object: KubeObject, live?: KubeObject | null): KubeObject;
  toStorage(object: KubeObject, previous: KubeObject | null): KubeObject;
  fromStorage(stored: KubeObject): KubeObject;
}

const MODELLED = new Map<GroupKind, ResourceType>(
  [configMapType, secretType, namespaceType, serviceAccountType, deploymentType, crdType].map((type) => [
    groupKindOf(type),
    type,
  ]),
);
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

/** The built-in kinds whose schema, defaults and validation are modelled. */
export function builtinType(groupKind: GroupKind): ResourceType | undefined {
  return MODELLED.get(groupKind);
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
  return builtinType(groupKindOf({ apiVersion, kind })) ?? fallbackType(apiVersion, kind, namespaced);
}

export function isClusterScopedBuiltin(groupKind: GroupKind): boolean {
  return CATALOG.get(groupKind)?.namespaced === false;
}

export function isBuiltin(groupKind: GroupKind): boolean {
  return CATALOG.has(groupKind);
}
