import { parseDuration } from '../../../src/engine/duration.js';
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { isResourceSet, OPERATOR_GROUP } from '../operator/kinds.js';
import { call } from './calls.js';
import { DURATION_FIELDS, goDuration } from './process-settings.js';

const finalizerOf = (object: KubeObject): string =>
  isResourceSet(object) ? `${OPERATOR_GROUP}/finalizer` : 'finalizers.fluxcd.io';

export const hasFinalizer = (object: KubeObject): boolean =>
  object.metadata.finalizers?.includes(finalizerOf(object)) ?? false;

export function withFinalizer(object: KubeObject, present: boolean): KubeObject {
  if (hasFinalizer(object) === present) return object;
  const others = (object.metadata.finalizers ?? []).filter((finalizer) => finalizer !== finalizerOf(object));
  const finalizers = present ? [...others, finalizerOf(object)] : others;
  return { ...object, metadata: { ...object.metadata, finalizers: finalizers.length > 0 ? finalizers : undefined } };
}

const ASSUMPTION = 'finalizer-update-owns-spec';

function respelt(spec: JsonObject = {}): JsonObject {
  const durations = DURATION_FIELDS.flatMap((field) => {
    const value = spec[field];
    const milliseconds = typeof value === 'string' ? parseDuration(value) : undefined;
    return milliseconds === undefined ? [] : [[field, goDuration(milliseconds)]];
  });
  return { ...spec, ...Object.fromEntries(durations) };
}

function allFields(value: Json | undefined): JsonObject {
  if (!isJsonObject(value)) return {};
  return { '.': {}, ...Object.fromEntries(Object.entries(value).map(([key, item]) => [`f:${key}`, allFields(item)])) };
}

/** Adds the finalizer by a PUT of the typed object. Source: source-controller v0.20.1, controllers/*_controller.go. */
export const updateWithFinalizer = call((object: KubeObject, client): KubeObject => {
  let body = withFinalizer({ ...object, spec: respelt(object.spec) }, true);
  if (client.settings.behaviours[ASSUMPTION]) {
    const claim = {
      manager: client.process.name,
      operation: 'Update',
      apiVersion: object.apiVersion,
      fieldsType: 'FieldsV1',
      fieldsV1: { 'f:spec': allFields(object.spec) },
    };
    const managedFields = [...(storedObject(client.tx, client.key)?.metadata.managedFields ?? []), claim];
    body = { ...body, metadata: { ...body.metadata, managedFields } };
    client.note({ kind: 'assumed', name: ASSUMPTION, object: client.key });
  }
  const { metadata, ...rest } = client.write(client.key, { verb: 'update', body });
  return { ...rest, metadata: { ...metadata, managedFields: undefined, resourceVersion: undefined } } as KubeObject;
});
