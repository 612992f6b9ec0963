import { isJsonObject, type Json, type JsonObject, jsonEqual, valueAt } from '../../src/engine/json.js';
import type { Write } from '../kubernetes/cluster/server.js';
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
  const texts = [
    paths.length > 0 && `drops ${paths.join(', ')}, which the kind's schema lacks`,
    !isOfStatus && !isEmpty(status) && !isKept && 'ignores the status, which only api.status writes',
  ];
  for (const text of texts.filter((each) => each !== false)) {
    client.note({
      kind: 'story',
      level: 'event',
      actor: 'api-server',
      by: client.key,
      object: key,
      text: `${text}, from ${displayKey(key)}`,
    });
    client.cause(`In a write to ${displayKey(key)}, the server ${text}.`);
    if (text === texts[0]) client.warn(`The server ${text}.`, key);
  }
}

function isPartOf(part: Json | undefined, whole: Json | undefined): boolean {
  if (!isJsonObject(part)) return jsonEqual(part ?? undefined, whole);
  return Object.keys(part).every((key) => isPartOf(part[key], valueAt(whole, key)));
}
