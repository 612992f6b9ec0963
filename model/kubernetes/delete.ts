// Source: kubernetes/apiserver v0.34.3, pkg/registry/generic/registry/store.go (Delete); kubernetes v1.34.3,
// pkg/registry/core/namespace/storage/storage.go; apiextensions-apiserver pkg/registry/customresourcedefinition/etcd.go.
import type { JsonObject } from '../../src/engine/json.js';
import { CRD_KIND, groupKindOf, type KubeObject } from './object.js';
import { asList, asObject, withPath } from './plain-data.js';
import { causes, conflict, forbidden, invalid, statusDetails } from './status.js';
import { isHeld, type Operation, persist, remove, withMetadata } from './store.js';
import type { WriteResult } from './write-request.js';

export const CRD_FINALIZER = 'customresourcecleanup.apiextensions.k8s.io';
const CRD_TERMINATING = {
  type: 'Terminating',
  status: 'True',
  reason: 'InstanceDeletionPending',
  message: 'CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon',
};
const DEFAULT_GRACE_SECONDS = 30;
const PROTECTED_NAMESPACES = ['default', 'kube-system', 'kube-public'];
const POLICY_FINALIZERS = new Map([
  ['Foreground', 'foregroundDeletion'],
  ['Background', undefined],
  ['Orphan', 'orphan'],
]);

function checkPreconditions({ type, request }: Operation, { metadata }: KubeObject, options: JsonObject): void {
  const { uid, resourceVersion } = asObject(options.preconditions);
  const refuse = (field: string, wanted: unknown, actual: unknown, event: string): never => {
    const why = `the ${field} in the precondition (${wanted}) does not match the ${field} in record (${actual}). The object might have been ${event}`;
    throw conflict({ ...type, plural: type.kind }, request.name, why);
  };
  if (uid && uid !== metadata.uid) refuse('UID', uid, metadata.uid, 'deleted and then recreated');
  if (resourceVersion && resourceVersion !== metadata.resourceVersion) {
    refuse('ResourceVersion', resourceVersion, metadata.resourceVersion, 'modified');
  }
}

/** A propagation policy is recorded as a finalizer, for the garbage collector to act on. */
function finalizersFor(
  current: readonly string[],
  { propagationPolicy, orphanDependents }: JsonObject,
): readonly string[] {
  const policy =
    propagationPolicy ?? (typeof orphanDependents === 'boolean' ? (orphanDependents ? 'Orphan' : 'Background') : null);
  if (policy === null) return current;
  if (!POLICY_FINALIZERS.has(String(policy))) {
    const unsupported = causes.unsupported('propagationPolicy', policy, [...POLICY_FINALIZERS.keys(), 'nil']);
    throw invalid({ group: 'meta.k8s.io', kind: 'DeleteOptions' }, '', [unsupported]);
  }
  const wanted = POLICY_FINALIZERS.get(String(policy));
  const kept = current.filter((name) => name === wanted || (name !== 'orphan' && name !== 'foregroundDeletion'));
  return wanted && !kept.includes(wanted) ? [...kept, wanted] : kept;
}

/** Only a Pod that a node runs has one. Source: pkg/registry/core/pod/strategy.go (CheckGracefulDelete). */
function gracePeriodOf({ type, request, stamps }: Operation, { spec, status }: KubeObject): number {
  const isRunning =
    (spec?.nodeName || (stamps.runsPods && spec?.containers)) &&
    !['Succeeded', 'Failed'].includes(String(status?.phase));
  if (groupKindOf(type) !== 'Pod' || !isRunning) return 0;
  const seconds =
    asObject(request.body).gracePeriodSeconds ?? spec?.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
  return Number(seconds) < 0 ? 1 : Number(seconds);
}

/** A second delete can only shorten the grace period. Source: pkg/registry/rest/delete.go (BeforeDelete). */
function hurried(object: KubeObject, { gracePeriodSeconds: asked }: JsonObject): KubeObject {
  const seconds = Number(asked) < 0 ? 1 : asked;
  const isSooner = typeof seconds === 'number' && seconds < (object.metadata.deletionGracePeriodSeconds ?? 0);
  return isSooner ? withMetadata(object, { deletionGracePeriodSeconds: seconds }) : object;
}

function markTerminating(operation: Operation, object: KubeObject): KubeObject {
  const { type, request, stamps } = operation;
  const { generation, finalizers = [] } = object.metadata;
  const marked = withMetadata(object, { deletionTimestamp: stamps.timestamp ?? stamps.now });
  if (groupKindOf(type) === CRD_KIND) {
    const conditions = [...asList(object.status?.conditions), { ...CRD_TERMINATING, lastTransitionTime: stamps.now }];
    return withMetadata(withPath(marked, ['status', 'conditions'], conditions), {
      finalizers: [...new Set([...finalizers, CRD_FINALIZER])],
    });
  }
  if (groupKindOf(type) === 'Namespace') {
    if (PROTECTED_NAMESPACES.includes(request.name))
      throw forbidden(type, request.name, 'this namespace may not be deleted');
    return withPath(marked, ['status', 'phase'], 'Terminating');
  }
  if (finalizers.length === 0 && groupKindOf(type) !== 'Pod') return marked;
  const raised = generation === undefined ? undefined : stamps.nextGeneration(generation);
  return withMetadata(marked, { deletionGracePeriodSeconds: gracePeriodOf(operation, object), generation: raised });
}

export function deleteObject(operation: Operation, live: KubeObject): WriteResult {
  const { type, request } = operation;
  const options = asObject(request.body);
  checkPreconditions(operation, live, options);
  const finalizers = finalizersFor(live.metadata.finalizers ?? [], options);
  const requested = withMetadata(live, { finalizers: finalizers.length > 0 ? finalizers : undefined });
  const object = live.metadata.deletionTimestamp ? hurried(requested, options) : markTerminating(operation, requested);
  if (isHeld(object)) return persist(operation, object, options.orphanDependents === false ? 202 : 200);
  if (type.strategy.returnsDeleted) return remove(operation, groupKindOf(type) === 'Pod' ? object : live);
  const details = { ...statusDetails(type, request.name), uid: live.metadata.uid };
  return remove(operation, { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Success', details });
}
