import { type Json, type JsonObject, valueAt } from '../../src/engine/json.js';

export type ManagedFieldsEntry = {
  readonly manager?: string;
  readonly operation?: string;
  readonly apiVersion?: string;
  readonly subresource?: string;
  readonly time?: string;
  readonly fieldsType?: string;
  readonly fieldsV1?: JsonObject;
};

export type OwnerReference = {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
};

export type ObjectMeta = {
  readonly name: string;
  readonly namespace?: string;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly generation?: number;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
  readonly deletionGracePeriodSeconds?: number;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly finalizers?: readonly string[];
  readonly ownerReferences?: readonly OwnerReference[];
  readonly managedFields?: readonly ManagedFieldsEntry[];
};

export type KubeObject = {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ObjectMeta;
  readonly spec?: JsonObject;
  readonly status?: JsonObject;
  readonly [field: string]: Json | undefined;
};

/** `Kind.group`, or `Kind` alone in the core group. */
export type GroupKind = string;
/** `Kind.group/namespace/name`. The namespace is empty for a cluster-scoped object. */
export type ObjectKey = string;

export const CRD_KIND = 'CustomResourceDefinition.apiextensions.k8s.io';

/** `name.group`, or `name` alone in the core group. */
export const qualified = (name: string, group: string): string => (group ? `${name}.${group}` : name);
export const formatApiVersion = (group: string, version: string): string => (group ? `${group}/${version}` : version);

export function parseApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf('/');
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

export function kindDefinedBy(crd: KubeObject): GroupKind {
  return qualified(String(valueAt(crd.spec, 'names', 'kind')), String(crd.spec?.group));
}

export function groupKindOf({ apiVersion, kind }: { readonly apiVersion: string; readonly kind: string }): GroupKind {
  const slash = apiVersion.indexOf('/');
  return slash < 0 ? kind : `${kind}.${apiVersion.slice(0, slash)}`;
}

export function objectKey(kind: GroupKind, namespace: string | undefined, name: string): ObjectKey {
  return `${kind}/${namespace ?? ''}/${name}`;
}

export function keyOf(object: KubeObject): ObjectKey {
  return objectKey(groupKindOf(object), object.metadata.namespace, object.metadata.name);
}

export interface KeyParts {
  readonly groupKind: GroupKind;
  readonly kind: string;
  readonly group: string;
  readonly namespace: string;
  readonly name: string;
}

const MAX_PARSED = 100_000;
const parsed = new Map<ObjectKey, KeyParts>();

export function parseKey(key: ObjectKey): KeyParts {
  const known = parsed.get(key);
  if (known) return known;
  if (parsed.size >= MAX_PARSED) parsed.clear();
  const [groupKind = '', namespace = '', ...name] = key.split('/');
  const [kind = '', ...group] = groupKind.split('.');
  const parts = { groupKind, kind, group: group.join('.'), namespace, name: name.join('/') };
  parsed.set(key, parts);
  return parts;
}

/** `Kind/namespace/name` or `Kind/name`, as users write it. */
export function displayKey(key: ObjectKey): string {
  const { kind, namespace, name } = parseKey(key);
  return [kind, namespace, name].filter(Boolean).join('/');
}
