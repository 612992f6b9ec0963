import { isJsonObject, type Json, jsonEqual } from '../../../src/engine/json.js';
import { asObject, mapFields, own, withFields } from '../plain-data.js';

/** RFC 7386. What the patch leaves as it was is shared with the target. */
export function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isJsonObject(patch)) return target !== undefined && jsonEqual(target, patch) ? target : patch;
  const fields = asObject(target);
  const kept = mapFields(fields, (value, key) => (own(patch, key) === null ? undefined : value));
  return withFields(
    kept,
    mapFields(patch, (value, key) => (value === null ? undefined : mergePatch(own(fields, key), value))),
  );
}
