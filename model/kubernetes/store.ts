// What the generic store does with an object once its managedFields are settled.
// Source: kubernetes/apiserver v0.34.3, pkg/registry/generic/registry/store.go and pkg/registry/rest/{create,update}.go.
import { type JsonObject, jsonEqual } from '../../src/engine/json.js';
import { withEntries } from './fields/field-manager.js';
import type { KubeObject } from './object.js';
import { asList, withFields } from './plain-data.js';
import type { ResourceType } from './resource-type.js';
import { finalizerCauses, metadataUpdateCauses, nameCauses, sharedMetadataCauses } from './schema/validate-metadata.js';
import { type Cause, causes, conflict, invalid, STALE } from './status.js';
import type { Stamps, WriteRequest, WriteResult } from './write-request.js';

export interface Operation {
  readonly type: ResourceType;
  readonly stored: KubeObject | null;
  readonly request: WriteRequest;
  readonly stamps: Stamps;
}

export function withMetadata(object: KubeObject, fields: JsonObject): KubeObject {
  return withFields(object, { metadata: withFields(object.metadata, fields) });
}

const qualifiesFinalizers = ({ custom, schemaless, strategy }: ResourceType): boolean =>
  !custom && !schemaless && !strategy.takesAnyFinalizer;

function refuseInvalid({ type, request }: Operation, found: readonly Cause[]): void {
  if (found.length > 0) throw invalid(type, request.name, found);
}

/** Stores the object unless that would change nothing, and answers with what a read would then show. */
export function persist({ type, stored, request, stamps }: Operation, object: KubeObject, code: number): WriteResult {
  const encoded = type.toStorage(object, stored);
  // The server compares with its cache's decoded copy first, so the write must match that as well as what is stored.
  const same = stored && jsonEqual(stored, encoded) ? type.fromStorage(stored) : undefined;
  if (same && jsonEqual(type.toStorage(same, stored), encoded)) return { code, body: same, stored, changed: false };
  if (request.dryRun) return { code, body: type.fromStorage(encoded), stored, changed: false };
  const next = withMetadata(encoded, { resourceVersion: stamps.resourceVersion });
  return { code, body: type.fromStorage(next), stored: next, changed: true };
}

export function remove({ stored, request }: Operation, body: JsonObject): WriteResult {
  return { code: 200, body, stored: request.dryRun ? stored : null, changed: !request.dryRun };
}

/** Whether a finalizer or a grace period keeps the object from being removed. */
export function isHeld(object: KubeObject): boolean {
  const heldNamespace =
    object.kind === 'Namespace' && object.apiVersion === 'v1' && asList(object.spec?.finalizers).length > 0;
  const { finalizers = [], deletionGracePeriodSeconds } = object.metadata;
  return heldNamespace || finalizers.length > 0 || Boolean(deletionGracePeriodSeconds);
}

export function storeNew(operation: Operation, written: KubeObject): WriteResult {
  const { type, stamps } = operation;
  const { strategy } = type;
  const stamped = withMetadata(strategy.prepareCreate(type.encode(written)), {
    uid: stamps.uid,
    resourceVersion: undefined,
    generation: strategy.raisesGeneration && stamps.nextGeneration(undefined),
    creationTimestamp: stamps.timestamp ?? stamps.now,
    deletionTimestamp: undefined,
    deletionGracePeriodSeconds: undefined,
  });
  const object = strategy.allocate?.(stamped, null, stamps, operation.request.dryRun) ?? stamped;
  const { name, finalizers } = object.metadata;
  refuseInvalid(operation, [
    ...(name
      ? nameCauses(strategy.nameRule, 'metadata.name', name)
      : [causes.required('metadata.name', 'name or generateName is required')]),
    ...sharedMetadataCauses(object.metadata),
    ...finalizerCauses(finalizers ?? [], qualifiesFinalizers(type)),
    ...strategy.validate(object, null, false),
  ]);
  return persist(operation, object, 201);
}

/** A write that would change nothing but the times in managedFields keeps the old times. */
function ignoreNewTimes(object: KubeObject, live: KubeObject): KubeObject {
  const [entries = [], old = []] = [object.metadata.managedFields, live.metadata.managedFields];
  if (entries.every((entry, index) => entry.time === old[index]?.time)) return object;
  const untimed = entries.map((entry, index) => withFields(entry, { time: old[index]?.time }));
  return jsonEqual(withEntries(object, untimed), live) ? live : object;
}

function checkResourceVersion({ type, request }: Operation, object: KubeObject, live: KubeObject): void {
  const { resourceVersion } = object.metadata;
  if (resourceVersion && resourceVersion !== live.metadata.resourceVersion) throw conflict(type, request.name, STALE);
  if (resourceVersion || type.strategy.unconditionalUpdate) return;
  const missing = causes.invalid('metadata.resourceVersion', 0, 'must be specified for an update');
  throw invalid({ group: type.group, kind: type.plural }, request.name, [missing]);
}

function prepare({ type: { strategy }, request }: Operation, object: KubeObject, live: KubeObject): KubeObject {
  if (request.subresource === 'finalize') return withFields(object, { status: live.status });
  return request.subresource === 'status'
    ? strategy.prepareStatusUpdate(object, live)
    : strategy.prepareUpdate(object, live);
}

export function storeUpdate(operation: Operation, written: KubeObject, live: KubeObject): WriteResult {
  const { type, request, stamps } = operation;
  const { strategy } = type;
  const old = live.metadata;
  const statusOnly = request.subresource === 'status';
  checkResourceVersion(operation, written, live);
  const prepared = prepare(operation, type.encode(written, live), live);
  const raised = !statusOnly && strategy.raisesGeneration?.(prepared, live);
  const stamped = withMetadata(prepared, {
    uid: prepared.metadata.uid || old.uid,
    resourceVersion: old.resourceVersion,
    generation: raised ? stamps.nextGeneration(old.generation) : old.generation,
    creationTimestamp: old.creationTimestamp,
    deletionTimestamp: old.deletionTimestamp ?? prepared.metadata.deletionTimestamp,
    deletionGracePeriodSeconds: prepared.metadata.deletionGracePeriodSeconds ?? old.deletionGracePeriodSeconds,
  });
  const object = strategy.allocate?.(stamped, live, stamps, request.dryRun) ?? stamped;
  const { finalizers } = object.metadata;
  const metadataCauses = metadataUpdateCauses(object.metadata, old);
  // The generic store and the kind's own validation both check the metadata, so its causes come twice.
  refuseInvalid(operation, [
    ...(finalizers === old.finalizers ? [] : finalizerCauses(finalizers ?? [], qualifiesFinalizers(type))),
    ...metadataCauses,
    ...metadataCauses,
    ...(strategy.validateDecoded?.(written, live) ?? []),
    ...strategy.validate(object, live, statusOnly),
  ]);
  const final = ignoreNewTimes(object, live);
  return old.deletionTimestamp && !isHeld(final) ? remove(operation, final) : persist(operation, final, 200);
}
