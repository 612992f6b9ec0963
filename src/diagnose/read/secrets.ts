import { isJsonObject, type JsonObject } from '../../engine/json.js';
import type { Masker } from '../../secrets/masker.js';
import { mapSecrets } from '../../secrets/places.js';

/** Takes an object's secrets out, in place, once `masker` has collected them. */
export function dropSecrets(object: JsonObject, masker: Masker): void {
  masker.collect(object);
  // Every kind is treated as a Secret, since a diagnosis needs no data, and a paste that was cut can have the wrong kind.
  const { kind: _, ...fields } = object;
  Object.assign(object, mapSecrets(fields, { secret: () => 'hidden' }), object.binaryData && { binaryData: {} });
  if (isJsonObject(object.spec))
    for (const key of ['patches', 'postRenderers']) Reflect.deleteProperty(object.spec, key);
}
