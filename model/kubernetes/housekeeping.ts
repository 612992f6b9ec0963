// What the cluster's own controllers do about deletions, as pure decisions. Source: kubernetes/kubernetes v1.34.3,
// pkg/controller/garbagecollector/garbagecollector.go and pkg/controller/namespace/deletion;
// apiextensions-apiserver v0.34.3, pkg/controller/finalizer/crd_finalizer.go.
import { type JsonObject, jsonEqual } from '../../src/engine/json.js';
import { CRD_FINALIZER } from './delete.js';
import {
  CRD_KIND,
  type GroupKind,
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
  type OwnerReference,
  objectKey,
} from './object.js';
import { asList, asObject } from './plain-data.js';
import type { WriteRequest } from './write-request.js';

/** A write that one of these controllers wants to make. */
export type Chore = { readonly key: ObjectKey; readonly write: Omit<WriteRequest, 'name' | 'namespace'> };

/** The cluster as these controllers see it. */
export interface ClusterLookup {
  get(key: ObjectKey): KubeObject | null;
  instancesOf(kind: GroupKind): readonly KubeObject[];
  contentsOf(namespace: string): readonly KubeObject[];
  /** The objects that name this owner. It may include others. */
  candidateDependents(owner: KubeObject): readonly KubeObject[];
  /** `undefined` for an owner that the collector can't look up, which keeps its dependents. */
  isNamespaced(reference: OwnerReference): boolean | undefined;
  /** `secrets.` or `widgets.example.com`. */
  resourceOf(object: KubeObject): string;
}

const manager = 'kube-controller-manager';
const FOREGROUND = 'foregroundDeletion';

function deletion(object: KubeObject, propagationPolicy?: string): Chore {
  return { key: keyOf(object), write: { verb: 'delete', body: propagationPolicy ? { propagationPolicy } : {} } };
}

function patch(object: KubeObject, body: JsonObject, subresource?: WriteRequest['subresource']): Chore {
  return { key: keyOf(object), write: { verb: 'mergePatch', manager, body, ...(subresource && { subresource }) } };
}

function setOwners(object: KubeObject, owners: readonly OwnerReference[]): Chore {
  return patch(object, { metadata: { ownerReferences: owners.length > 0 ? owners : null } });
}

function release(object: KubeObject, finalizer: string): Chore {
  return patch(object, { metadata: { finalizers: object.metadata.finalizers?.filter((name) => name !== finalizer) } });
}

function waitsOn({ metadata }: KubeObject, finalizer: string): boolean {
  return metadata.deletionTimestamp !== undefined && metadata.finalizers?.includes(finalizer) === true;
}

export function isAwaitingDependents(owner: KubeObject | null): boolean {
  return owner !== null && (waitsOn(owner, FOREGROUND) || waitsOn(owner, 'orphan'));
}

/** An owner is looked for in the dependent's own namespace. */
export function ownerKey(
  inventory: ClusterLookup,
  { metadata }: KubeObject,
  reference: OwnerReference,
): ObjectKey | undefined {
  const namespaced = inventory.isNamespaced(reference);
  if (namespaced === undefined || (namespaced && !metadata.namespace)) return undefined;
  return objectKey(groupKindOf(reference), namespaced ? metadata.namespace : '', reference.name);
}

function ownerState(
  inventory: ClusterLookup,
  dependent: KubeObject,
  reference: OwnerReference,
): 'solid' | 'waiting' | 'gone' {
  const key = ownerKey(inventory, dependent, reference);
  if (!key) return 'solid';
  const owner = inventory.get(key);
  if (owner?.metadata.uid !== reference.uid) return 'gone';
  return waitsOn(owner, FOREGROUND) ? 'waiting' : 'solid';
}

function referenceTo(owner: KubeObject, dependent: KubeObject): OwnerReference | undefined {
  return dependent.metadata.ownerReferences?.find(({ uid }) => uid === owner.metadata.uid);
}

function dependentsOf(inventory: ClusterLookup, owner: KubeObject): KubeObject[] {
  return inventory.candidateDependents(owner).filter((object) => referenceTo(owner, object));
}

function collectDependent(inventory: ClusterLookup, object: KubeObject): Chore[] {
  const owners = object.metadata.ownerReferences ?? [];
  if (object.metadata.deletionTimestamp) return [];
  const states = owners.map((reference) => ownerState(inventory, object, reference));
  const solid = owners.filter((_, index) => states[index] === 'solid');
  if (solid.length === owners.length) return [];
  if (solid.length > 0) return [setOwners(object, solid)];
  const dependents = states.includes('waiting') ? dependentsOf(inventory, object) : [];
  if (dependents.length === 0) return [deletion(object)];
  // A dependent that is itself waiting may be part of a cycle, which would never end.
  const cyclic = dependents.some((dependent) => waitsOn(dependent, FOREGROUND));
  const unblocked = owners.map((reference) => ({ ...reference, blockOwnerDeletion: false }));
  return [...(cyclic ? [setOwners(object, unblocked)] : []), deletion(object, 'Foreground')];
}

function releaseOwner(inventory: ClusterLookup, owner: KubeObject): Chore[] {
  if (waitsOn(owner, 'orphan')) {
    const orphan = (dependent: KubeObject): Chore =>
      setOwners(dependent, dependent.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid) ?? []);
    return [...dependentsOf(inventory, owner).map(orphan), release(owner, 'orphan')];
  }
  if (!waitsOn(owner, FOREGROUND)) return [];
  const blocked = dependentsOf(inventory, owner).some((dependent) => referenceTo(owner, dependent)?.blockOwnerDeletion);
  return blocked ? [] : [release(owner, FOREGROUND)];
}

function tally(names: readonly string[], phrase: (name: string, count: number) => string): string {
  const count = (name: string): number => names.filter((other) => other === name).length;
  return [...new Set(names)]
    .sort()
    .map((name) => phrase(name, count(name)))
    .join(', ');
}

/** The two conditions that say why a namespace stays. Those on discovery failures are left out. */
function remainderConditions(inventory: ClusterLookup, contents: readonly KubeObject[]): JsonObject[] {
  const resources = tally(
    contents.map((object) => inventory.resourceOf(object)),
    (name, count) => `${name} has ${count} resource instances`,
  );
  const finalizers = tally(
    contents.flatMap(({ metadata }) => metadata.finalizers ?? []),
    (name, count) => `${name} in ${count} resource instances`,
  );
  return [
    {
      type: 'NamespaceContentRemaining',
      status: 'True',
      reason: 'SomeResourcesRemain',
      message: `Some resources are remaining: ${resources}`,
    },
    {
      type: 'NamespaceFinalizersRemaining',
      status: 'True',
      reason: 'SomeFinalizersRemain',
      message: `Some content in the namespace has finalizers remaining: ${finalizers}`,
    },
  ];
}

function deleteAll(objects: readonly KubeObject[], policy?: string): Chore[] {
  return objects.filter(({ metadata }) => !metadata.deletionTimestamp).map((object) => deletion(object, policy));
}

function emptyNamespace(inventory: ClusterLookup, namespace: KubeObject): Chore[] {
  const finalizers = asList(namespace.spec?.finalizers);
  if (!finalizers.includes('kubernetes')) return [];
  const contents = inventory.contentsOf(namespace.metadata.name);
  if (contents.length === 0) {
    return [patch(namespace, { spec: { finalizers: finalizers.filter((name) => name !== 'kubernetes') } }, 'finalize')];
  }
  const deletions = deleteAll(contents, 'Background');
  if (deletions.length > 0) return deletions;
  const conditions = remainderConditions(inventory, contents);
  const messages = (list: readonly JsonObject[]): string[] => list.map(({ message }) => String(message));
  const shown = jsonEqual(messages(asList(namespace.status?.conditions).map(asObject)), messages(conditions));
  return shown ? [] : [patch(namespace, { status: { conditions } }, 'status')];
}

/** The API server itself empties a CRD that is being deleted. */
export function crdChores(inventory: ClusterLookup, crd: KubeObject): Chore[] {
  if (!waitsOn(crd, CRD_FINALIZER)) return [];
  const instances = inventory.instancesOf(kindDefinedBy(crd));
  return instances.length > 0 ? deleteAll(instances) : [release(crd, CRD_FINALIZER)];
}

/** The writes that are due on account of one object: as a dependent, an owner, a namespace or a CRD. */
export function choresFor(inventory: ClusterLookup, object: KubeObject): Chore[] {
  if (!object.metadata.deletionTimestamp) return collectDependent(inventory, object);
  const asOwner = releaseOwner(inventory, object);
  if (asOwner.length > 0) return asOwner;
  if (groupKindOf(object) === CRD_KIND) return crdChores(inventory, object);
  return groupKindOf(object) === 'Namespace' ? emptyNamespace(inventory, object) : [];
}
