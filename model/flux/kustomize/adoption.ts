// An apply removes only what its own manager held, so an object that another tool made keeps that tool's other fields.
// Source: fluxcd/kustomize-controller#1169; fluxcd/pkg ssa/v0.76.1 ssa/patch.go, which takes over only kubectl's.
import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { typeOf } from '../../kubernetes/cluster/server.js';
import { type KubeObject, keyOf } from '../../kubernetes/object.js';
import { asList, asObject, entriesOf, own } from '../../kubernetes/plain-data.js';
import { withDefaults } from '../../kubernetes/with-defaults.js';
import type { Client } from '../../runtime/client.js';
import { FIELD_MANAGER } from './keys.js';

/** The outermost paths in a set of managed fields that `wanted` lacks. No value is shown but an item's name. */
function pathsBeyond(fields: JsonObject, wanted: Json | undefined, path: string): string[] {
  return entriesOf(fields).flatMap(([element, inner]) => {
    const [type, name] = [element.slice(0, 2), element.slice(2)];
    if (type !== 'f:' && type !== 'k:') return [];
    const key = type === 'k:' ? asObject(JSON.parse(name)) : undefined;
    const hasKey = (item: Json): boolean =>
      entriesOf(key ?? {}).every(([field, value]) => jsonEqual(own(asObject(item), field), value));
    const found = key ? asList(wanted).find(hasKey) : own(asObject(wanted), name);
    const here = key ? `${path}[${key.name === undefined ? '' : `name=${key.name}`}]` : `${path}.${name}`;
    if (found === undefined || found === null) return [here];
    return isJsonObject(inner) ? pathsBeyond(inner, found, here) : [];
  });
}

/** Names the fields that an object keeps from its earlier managers, when the controller first applies it. */
export function noteInheritedFields(client: Client, manifest: KubeObject, live: KubeObject): void {
  const entries = (live.metadata.managedFields ?? []).filter(({ subresource }) => !subresource);
  if (entries.some(({ manager }) => manager === FIELD_MANAGER)) return;
  const wanted = withDefaults(manifest, typeOf(client, keyOf(manifest), manifest.apiVersion));
  for (const { manager, fieldsV1 = {} } of entries) {
    const paths = pathsBeyond({ ...fieldsV1, 'f:metadata': undefined, 'f:status': undefined }, wanted, '');
    const shown = [...new Set(paths)].map((path) => path.slice(1)).join(', ');
    const text = `No manifest has ${shown}. The field manager "${manager}" set it before Flux took over, so it stays, which is taken to be meant.`;
    if (shown) client.assume(text, keyOf(manifest));
  }
}
