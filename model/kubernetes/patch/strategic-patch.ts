// Source: kubernetes/apimachinery v0.34.3, pkg/util/strategicpatch/patch.go.
import { isJsonObject, type Json, type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import { asList, asObject, entriesOf, isList, type MutableObject, mapFields, own, setField } from '../plain-data.js';
import { ANY, fieldSchema, type Schema } from '../schema/schema.js';
import { badRequest, serverError } from '../status.js';

export const ORDER = '$setElementOrder/';
export const DELETE_FROM = '$deleteFromPrimitiveList/';

export function identityOf({ mergeKey }: Schema, item: Json): Json | undefined {
  return typeof mergeKey === 'string' ? valueAt(item, mergeKey) : item;
}

function checkKeys(schema: Schema, list: readonly Json[]): void {
  const stray = list.find((item) => identityOf(schema, item) === undefined);
  if (stray === undefined) return;
  throw serverError(`map: ${JSON.stringify(stray)} does not contain declared merge key: ${schema.mergeKey}`);
}

function positionIn(schema: Schema, list: readonly Json[], item: Json): number {
  return list.findIndex((other) => identityOf(schema, other) === identityOf(schema, item));
}

/** Patched items take the patch's order; the others keep their live order, and slot in by it. */
function arrange(schema: Schema, merged: readonly Json[], order: readonly Json[], live: readonly Json[]): Json[] {
  checkKeys(schema, [...merged, ...order]);
  const by = (list: readonly Json[]) => (a: Json, b: Json) => positionIn(schema, list, a) - positionIn(schema, list, b);
  const patched = merged.filter((item) => positionIn(schema, order, item) >= 0).sort(by(order));
  const others = merged.filter((item) => positionIn(schema, order, item) < 0).sort(by(live));
  const result: Json[] = [];
  while (patched.length > 0 && others.length > 0) {
    const [other, patch] = [positionIn(schema, live, others[0] as Json), positionIn(schema, live, patched[0] as Json)];
    result.push((other >= 0 && other < patch ? others : patched).shift() as Json);
  }
  return [...result, ...patched, ...others];
}

function mergeList(schema: Schema, live: readonly Json[], patch: readonly Json[]): readonly Json[] {
  const { mergeKey } = schema;
  const types = new Set([...live, ...patch].map((item) => (item === null || isList(item) ? 'other' : typeof item)));
  if (types.size > 1) throw serverError('list element types are not identical');
  if (typeof mergeKey !== 'string') return arrange(schema, [...new Set([...live, ...patch])], patch, live);
  const marked = (directive?: string): Json[] => patch.filter((item) => valueAt(item, '$patch') === directive);
  const items = marked();
  checkKeys(schema, marked('delete'));
  if (marked('replace').length > 0) return items;
  const kept = live.filter((item) => positionIn(schema, marked('delete'), item) < 0);
  const merged = [...kept];
  for (const item of items) {
    const index = positionIn(schema, merged, item);
    if (index < 0) merged.push(item);
    else merged[index] = strategicPatch(schema.items ?? ANY, asObject(merged[index]), asObject(item));
  }
  return arrange(schema, merged, items, kept);
}

/** A value with nothing to merge into: its nulls and directives go. */
function fresh(value: Json): Json | undefined {
  if (isList(value)) return value.map(fresh).filter((item) => item !== undefined);
  if (!isJsonObject(value)) return value;
  return own(value, '$patch') ? undefined : mapFields(value, (field) => (field === null ? undefined : fresh(field)));
}

function mergeField(schema: Schema, live: Json | undefined, patch: Json): Json | undefined {
  if (patch === null) return undefined;
  if (isJsonObject(live) && isJsonObject(patch)) return strategicPatch(schema, live, patch);
  if (isList(live) && isList(patch)) return schema.mergeKey ? mergeList(schema, live, patch) : patch;
  return fresh(patch);
}

export function strategicPatch(schema: Schema, live: JsonObject, patch: JsonObject): JsonObject {
  const { $patch: directive, $retainKeys: retained, ...fields } = patch;
  if (directive === 'replace') return fields;
  if (directive === 'delete') return {};
  if (directive !== undefined) throw serverError(`unknown patch type: ${directive} in map: ${JSON.stringify(patch)}`);
  if (retained !== undefined && !isList(retained)) throw badRequest('invalid patch format of retainKeys');
  const draft: MutableObject = {
    ...mapFields(live, (value, key) => (!retained || retained.includes(key) ? value : undefined)),
  };
  const entries = entriesOf(fields);
  for (const [key, value] of entries) {
    if (key.startsWith(ORDER) || key.startsWith(DELETE_FROM)) continue;
    setField(draft, key, mergeField(fieldSchema(schema, key) ?? ANY, own(draft, key), value));
  }
  for (const [key, value] of entries) {
    const name = key.slice(key.indexOf('/') + 1);
    const list = own(draft, name);
    if (!isList(list)) continue;
    if (key.startsWith(ORDER)) {
      setField(draft, name, arrange(fieldSchema(schema, name) ?? ANY, list, asList(value), asList(own(live, name))));
    } else if (key.startsWith(DELETE_FROM)) {
      setField(
        draft,
        name,
        list.filter((item) => !asList(value).some((gone) => jsonEqual(gone, item))),
      );
    }
  }
  return draft;
}
