// Source: kubernetes/kubectl v0.34.3, pkg/cmd/apply/patcher.go; apimachinery pkg/util/{strategicpatch,jsonmergepatch}.
import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../src/engine/json.js';
import { lastAppliedOf, withLastApplied } from './last-applied.js';
import type { KubeObject } from './object.js';
import { DELETE_FROM, identityOf, ORDER } from './patch/strategic-patch.js';
import {
  asList,
  asObject,
  entriesOf,
  isEmpty,
  isList,
  type MutableObject,
  own,
  setField,
  withPath,
} from './plain-data.js';
import type { ResourceType } from './resource-type.js';
import { ANY, fieldSchema, type Schema } from './schema/schema.js';
import type { WriteRequest } from './write-request.js';

interface Versions<T> {
  readonly last: T;
  readonly wanted: T;
  readonly live: T;
}

function listPatch(schema: Schema, key: string, { last, wanted, live }: Versions<readonly Json[]>): JsonObject {
  const { mergeKey } = schema;
  const match = (list: readonly Json[], item: Json): Json | undefined =>
    list.find((other) => identityOf(schema, other) === identityOf(schema, item));
  const named = (item: Json): Json => (typeof mergeKey === 'string' ? { [mergeKey]: identityOf(schema, item) } : item);
  const dropped = last.filter((item) => match(wanted, item) === undefined);
  const items = wanted.flatMap((item): Json[] => {
    const current = match(live, item);
    if (current === undefined) return [item];
    const versions = { last: asObject(match(last, item)), wanted: asObject(item), live: asObject(current) };
    const patch = threeWayPatch(schema.items ?? ANY, versions);
    return isEmpty(patch) ? [] : [{ ...patch, ...asObject(named(item)) }];
  });
  if (items.length + dropped.length === 0 && jsonEqual(wanted.map(named), live.map(named))) return {};
  if (mergeKey !== true) items.push(...dropped.map((item) => ({ ...asObject(named(item)), $patch: 'delete' })));
  return {
    [ORDER + key]: wanted.map(named),
    ...(items.length > 0 && { [key]: items }),
    ...(mergeKey === true && dropped.length > 0 && { [DELETE_FROM + key]: dropped }),
  };
}

/** Sets what differs from the live object, and removes what was applied last time and is no longer wanted. */
export function threeWayPatch(schema: Schema, { last, wanted, live }: Versions<JsonObject>): JsonObject {
  const patch: MutableObject = {};
  for (const [key] of entriesOf(last)) if (own(wanted, key) === undefined) setField(patch, key, null);
  for (const [key, value] of entriesOf(wanted)) {
    const child = fieldSchema(schema, key) ?? ANY;
    const [before, current] = [own(last, key), own(live, key)];
    if (isJsonObject(value) && isJsonObject(current)) {
      const below = threeWayPatch(child, { last: asObject(before), wanted: value, live: current });
      if (!isEmpty(below)) setField(patch, key, below);
    } else if (child.mergeKey && isList(value) && isList(current)) {
      Object.assign(patch, listPatch(child, key, { last: asList(before), wanted: value, live: current }));
    } else if (!jsonEqual(value, current)) setField(patch, key, value);
  }
  if (schema.retainKeys && (!isEmpty(patch) || entriesOf(live).some(([key]) => own(wanted, key) === undefined))) {
    patch.$retainKeys = entriesOf(wanted).flatMap(([key, value]) => (value === null ? [] : [key]));
  }
  return patch;
}

/** What `kubectl apply` sends without `--server-side`: a create, or a three-way patch. */
export function clientSideApplyRequest(
  type: ResourceType,
  live: KubeObject | null,
  manifest: KubeObject,
  manager: string,
): WriteRequest {
  const { name, namespace, annotations } = manifest.metadata;
  const annotated = withPath(manifest, ['metadata', 'annotations'], annotations ?? {});
  const wanted = withLastApplied(annotated, annotated);
  const target = { name, ...(namespace && { namespace }), manager };
  if (!live) return { verb: 'create', ...target, body: wanted };
  const versions = { last: lastAppliedOf(live) ?? {}, wanted, live };
  if (type.custom) return { verb: 'mergePatch', ...target, body: threeWayPatch(ANY, versions) };
  return { verb: 'strategicPatch', ...target, body: threeWayPatch(type.schema, versions) };
}
