import { isJsonObject, type Json, type JsonObject, jsonEqual, valueAt } from '../../src/engine/json.js';
import type { Write } from '../kubernetes/cluster/server.js';
import { SERVER } from '../kubernetes/cluster/watch-cache.js';
import { displayKey, type KubeObject, type ObjectKey } from '../kubernetes/object.js';
import type { Client } from '../runtime/client.js';

/** Go's types leave out what is empty, which loses nothing. */
const isEmpty = (value: Json | undefined): boolean =>
  typeof value === 'object' && value ? Object.values(value).every(isEmpty) : !value;

function missing(sent: Json | undefined, stored: Json | undefined, path: string): string[] {
  if (isEmpty(sent)) return [];
  if (stored === undefined) return [path];
  if (isJsonObject(sent))
    return Object.keys(sent).flatMap((key) => missing(sent[key], valueAt(stored, key), `${path}.${key}`));
  if (!Array.isArray(sent) || !Array.isArray(stored)) return [];
  // The server may merge a list, so only a field that no item has is missing for certain.
  const lostFrom = (item: Json): string[] =>
    stored.map((kept) => missing(item, kept, `${path}[]`)).reduce((all, own) => all.filter((it) => own.includes(it)));
  return stored.length > 0 ? [...new Set(sent.flatMap(lostFrom))] : [];
}

/** Tells of what a write that succeeded did not store, since no error does. */
export function tellOfDroppedFields(client: Client, key: ObjectKey, write: Write, stored: KubeObject): void {
  if (!isJsonObject(write.body)) return;
  const { metadata, stringData, status, ...main }: JsonObject = write.body;
  const isOfStatus = write.subresource === 'status';
  const paths = missing(isOfStatus ? { status } : main, stored, '').map((path) => path.slice(1));
  const isWhole = write.verb === 'update' || write.verb === 'create';
  const isKept = isWhole ? jsonEqual(status, stored.status) : isPartOf(status, stored.status);
  const tell = (text: string): void => {
    client.note({ kind: 'story', level: 'event', actor: SERVER, by: client.key, object: key, text });
    client.cause(`The server ${text}.`);
  };
  if (paths.length > 0) {
    tell(`drops ${paths.join(', ')} from ${displayKey(key)}, as its schema has no such field`);
    client.warn(`The server drops ${paths.join(', ')}, as its schema has no such field.`, key);
  }
  if (!isOfStatus && !isEmpty(status) && !isKept)
    tell(`ignores the status in a write to ${displayKey(key)}, as only api.status writes that`);
}

function isPartOf(part: Json | undefined, whole: Json | undefined): boolean {
  if (!isJsonObject(part)) return jsonEqual(part ?? undefined, whole);
  return Object.keys(part).every((key) => isPartOf(part[key], valueAt(whole, key)));
}
