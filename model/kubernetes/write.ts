// One write to one object, as a pure function. Source: kubernetes/apiserver v0.34.3,
// pkg/endpoints/handlers/{create,update,patch}.go.
import { isJsonObject, type Json, jsonEqual } from '../../src/engine/json.js';
import { deleteObject } from './delete.js';
import { type FieldWriter, trackApply, trackUpdate } from './fields/field-manager.js';
import { groupKindOf, type KubeObject } from './object.js';
import { jsonPatch } from './patch/json-patch.js';
import { mergePatch } from './patch/merge-patch.js';
import { strategicPatch } from './patch/strategic-patch.js';
import { asObject, withFields } from './plain-data.js';
import type { ResourceType } from './resource-type.js';
import { checkCustomScale, managedScaleOf, scaleOf, scaleType, unconvertibleScale, withScale } from './scale.js';
import { Undecodable } from './schema/go-types.js';
import {
  alreadyExists,
  badRequest,
  causes,
  conflict,
  invalid,
  noSuchResource,
  notFound,
  StatusError,
  serverError,
  unsupportedMediaType,
} from './status.js';
import { type Operation, storeNew, storeUpdate, withMetadata } from './store.js';
import type { Stamps, WriteRequest, WriteResult } from './write-request.js';

export const PATCH_TYPES = {
  jsonPatch: 'application/json-patch+json',
  mergePatch: 'application/merge-patch+json',
  apply: 'application/apply-patch+yaml',
  strategicPatch: 'application/strategic-merge-patch+json',
} as const;

const reads = new WeakMap<KubeObject, { readonly type: ResourceType; readonly object: KubeObject }>();

/** What a GET shows. A custom resource is pruned and defaulted on each read, so it can differ from what is stored. */
export function readStored(type: ResourceType, stored: KubeObject): KubeObject {
  const known = reads.get(stored);
  if (known?.type === type) return known.object;
  const object = type.fromStorage(stored);
  reads.set(stored, { type, object });
  return object;
}

export function subresourcesOf(type: ResourceType): NonNullable<WriteRequest['subresource']>[] {
  return [
    ...(groupKindOf(type) === 'Namespace' ? (['finalize'] as const) : []),
    ...(type.scale ? (['scale'] as const) : []),
    ...(type.hasStatus ? (['status'] as const) : []),
  ];
}

function checkOptions({ type, request: { verb, manager, force, subresource } }: Operation): void {
  if (subresource && !subresourcesOf(type).includes(subresource)) throw noSuchResource();
  if (verb === 'strategicPatch' && type.custom) {
    throw unsupportedMediaType([PATCH_TYPES.jsonPatch, PATCH_TYPES.mergePatch, PATCH_TYPES.apply]);
  }
  const options = { group: 'meta.k8s.io', kind: 'PatchOptions' };
  if (verb === 'apply' && !manager)
    throw invalid(options, '', [causes.required('fieldManager', 'is required for apply patch')]);
  if (force && verb.endsWith('Patch'))
    throw invalid(options, '', [causes.forbidden('force', 'may not be specified for non-apply patch')]);
}

function patched(type: ResourceType, { verb, body }: WriteRequest, live: KubeObject): Json {
  if (verb === 'jsonPatch') return jsonPatch(live, body);
  if (!isJsonObject(body)) throw badRequest('error decoding patch: the patch is not a JSON object');
  return verb === 'mergePatch' ? mergePatch(live, body) : strategicPatch(type.schema, live, body);
}

function decode(type: ResourceType, body: Json | undefined, live?: KubeObject | null): KubeObject {
  if (!isJsonObject(body)) throw new Undecodable('the body is not an object');
  const { apiVersion = type.apiVersion, kind = type.kind } = body;
  if (apiVersion !== type.apiVersion) {
    throw badRequest(
      `the API version in the data (${apiVersion}) does not match the expected API version (${type.apiVersion})`,
    );
  }
  if (kind !== type.kind) throw new Undecodable(`the kind in the data is ${JSON.stringify(kind)}`);
  return type.decode(withFields(body, { apiVersion, kind, metadata: body.metadata ?? {} }), live);
}

function undecodable(type: ResourceType, request: WriteRequest, { message }: Undecodable): StatusError {
  const { verb, namespace = '', name } = request;
  if (verb === 'apply') {
    const kind = `${type.group}/${type.version}, Kind=${type.kind}`;
    const cause = message.startsWith('illegal base64') ? `error decoding from json: ${message}` : message;
    return serverError(
      `failed to convert new object (${namespace}/${name}; ${kind}) to proper version: unable to convert unstructured object to ${kind}: ${cause}`,
    );
  }
  if (verb.endsWith('Patch')) return invalid({ group: '', kind: '' }, '', [causes.invalid('patch', '', message)]);
  return badRequest(`${type.kind} in version "${type.version}" cannot be handled as a ${type.kind}: ${message}`);
}

/** Checks the object's name and namespace against the request's. */
function addressed({ type, request }: Operation, object: KubeObject): KubeObject {
  const { name = '', namespace } = asObject(object.metadata);
  if (type.namespaced && namespace && request.namespace && namespace !== request.namespace) {
    throw badRequest('the namespace of the provided object does not match the namespace sent on the request');
  }
  if (name !== request.name) {
    throw badRequest(`the name of the object (${name}) does not match the name on the URL (${request.name})`);
  }
  return withMetadata(object, { namespace: type.namespaced ? request.namespace || namespace : undefined });
}

function withoutRepeatedOwners(object: KubeObject): KubeObject {
  const owners = object.metadata.ownerReferences ?? [];
  const distinct = owners.filter((owner, index) => owners.findIndex((other) => jsonEqual(owner, other)) === index);
  return distinct.length === owners.length ? object : withMetadata(object, { ownerReferences: distinct });
}

/** The object that the request asks for, with its managedFields. */
function requested(operation: Operation, type: ResourceType, live: KubeObject | null): KubeObject {
  const { request, stamps } = operation;
  const { verb, body, subresource, manager = 'unknown', force = false } = request;
  const ignored = type.strategy.ignored[subresource === 'status' ? 'status' : 'main'];
  const writer: FieldWriter = { type, ignored, manager, subresource, now: stamps.now };
  if (verb === 'apply') {
    if (!isJsonObject(body)) throw badRequest('error decoding YAML: the body is not an object');
    return withoutRepeatedOwners(addressed(operation, trackApply(writer, live, body, force)));
  }
  const sent = live && verb.endsWith('Patch') ? patched(type, request, live) : body;
  const object = addressed(operation, decode(type, sent, live));
  if (verb.endsWith('Patch')) return withoutRepeatedOwners(trackUpdate(writer, live, object));
  return trackUpdate(writer, live, withoutRepeatedOwners(object));
}

function create(operation: Operation): WriteResult {
  const { type, request, stored } = operation;
  const object = requested(operation, type, null);
  const { uid, resourceVersion } = object.metadata;
  if (request.verb !== 'create' && uid) {
    throw conflict(
      type,
      request.name,
      `uid mismatch: the provided object specified UID ${uid}, and no existing object was found`,
    );
  }
  const result = storeNew({ ...operation, stored: null }, object);
  if (request.verb === 'create' && resourceVersion && !request.dryRun) {
    throw serverError('resourceVersion should not be set on objects to be created');
  }
  if (stored) throw alreadyExists(type, request.name, Boolean(stored.metadata.deletionTimestamp));
  return result;
}

function update(operation: Operation, live: KubeObject): WriteResult {
  const { type, request } = operation;
  const { uid } = asObject(asObject(request.body).metadata);
  if (request.verb === 'update' && uid && uid !== live.metadata.uid) {
    const why = `Precondition failed: UID in precondition: ${uid}, UID in object meta: ${live.metadata.uid}`;
    const key = ['/registry', type.custom && type.group, type.plural, live.metadata.namespace, request.name].filter(
      Boolean,
    );
    throw conflict(
      type,
      request.name,
      `StorageError: invalid object, Code: 4, Key: ${key.join('/')}, ResourceVersion: 0, AdditionalErrorMsg: ${why}`,
    );
  }
  if (request.subresource !== 'scale' || !type.scale)
    return storeUpdate(operation, requested(operation, type, live), live);
  const current = managedScaleOf(type.scale, live);
  if (type.custom && request.verb === 'apply' && !current.metadata.managedFields) throw unconvertibleScale();
  const scale = requested(operation, scaleType, current);
  if (type.custom) checkCustomScale(request.verb, current, scale);
  const result = storeUpdate(operation, withScale(type.scale, live, scale), live);
  return { ...result, body: scaleOf(type.scale, result.body as KubeObject) };
}

function perform(operation: Operation): WriteResult {
  const { type, stored, request } = operation;
  checkOptions(operation);
  const mayCreate = request.verb === 'apply' || (request.verb === 'update' && type.strategy.createsOnUpdate);
  if (request.verb === 'create' || (mayCreate && !stored && !request.subresource)) return create(operation);
  if (!stored) {
    // The body of a PUT is decoded before the object is looked for.
    if (request.verb === 'update')
      addressed(operation, decode(request.subresource === 'scale' ? scaleType : type, request.body));
    throw notFound(type, request.name);
  }
  return request.verb === 'delete'
    ? deleteObject(operation, readStored(type, stored))
    : update(operation, readStored(type, stored));
}

/** Answers a write as kube-apiserver 1.34 would. Nothing given is changed, and unchanged parts are shared. */
export function write(
  type: ResourceType,
  stored: KubeObject | null,
  request: WriteRequest,
  stamps: Stamps,
): WriteResult {
  try {
    return perform({ type, stored, request, stamps });
  } catch (error) {
    const refusal = error instanceof Undecodable ? undecodable(type, request, error) : error;
    if (!(refusal instanceof StatusError)) throw error;
    return { code: refusal.code, body: refusal.status, stored, changed: false };
  }
}
