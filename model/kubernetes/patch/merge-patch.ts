import { isJsonObject, type Json, jsonEqual } from '../../../src/engine/json.js';
import { asObject, isList, mapFields, mapItems, own, withFields } from '../plain-data.js';

function withoutNullFields(value: Json): Json {
  if (isList(value)) return mapItems(value, withoutNullFields);
  return isJsonObject(value)
    ? mapFields(value, (field) => (field === null ? undefined : withoutNullFields(field)))
    : value;
}

/**
 * RFC 7386, except that null fields also go from objects inside lists, as in the server's library (evanphx/json-patch
 * v4.12.0, merge.go). What the patch leaves as it was is shared with the target.
 */
export function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isJsonObject(patch)) {
    const value = isJsonObject(target) ? patch : withoutNullFields(patch);
    return target !== undefined && jsonEqual(target, value) ? target : value;
  }
  const fields = asObject(target);
  const kept = mapFields(fields, (value, key) => (own(patch, key) === null ? undefined : value));
  return withFields(
    kept,
    mapFields(patch, (value, key) => (value === null ? undefined : mergePatch(own(fields, key), value))),
  );
}
