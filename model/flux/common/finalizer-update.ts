import { HOUR, MINUTE, parseDuration, SECOND } from '../../../src/engine/duration.js';
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { storedObject } from '../../kubernetes/cluster/stored-object.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { DURATION_FIELDS } from './process-settings.js';
import { call, withFinalizer } from './reconcile.js';

const ASSUMPTION = 'finalizer-update-owns-spec';

/** As Go prints it: `5m` comes back from a typed round trip as `5m0s`. */
export function goDuration(milliseconds: number): string {
  if (milliseconds > 0 && milliseconds < SECOND) return `${milliseconds}ms`;
  const hours = milliseconds >= HOUR ? `${Math.floor(milliseconds / HOUR)}h` : '';
  const minutes = milliseconds >= MINUTE ? `${Math.floor((milliseconds % HOUR) / MINUTE)}m` : '';
  return `${hours}${minutes}${(milliseconds % MINUTE) / SECOND}s`;
}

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
