// The API events.k8s.io shows the core API's Events under other field names.
// Source: kubernetes/kubernetes, pkg/apis/events/v1/conversion.go.
import { isJsonObject, type Json, type JsonObject } from '../../../src/engine/json.js';
import { asObject, entriesOf, isList } from '../plain-data.js';

const NEW_API = 'events.k8s.io/v1';
const NEW_PATH = /^\/apis\/events\.k8s\.io\/v1(?=\/(namespaces\/[^/]+\/)?events\b)/;
const CORE_NAMES = new Map([
  ['regarding', 'involvedObject'],
  ['note', 'message'],
  ['reportingController', 'reportingComponent'],
  ['deprecatedSource', 'source'],
  ['deprecatedFirstTimestamp', 'firstTimestamp'],
  ['deprecatedLastTimestamp', 'lastTimestamp'],
  ['deprecatedCount', 'count'],
]);
const NEW_NAMES = new Map([...CORE_NAMES].map(([name, core]) => [core, name]));

function renamed(event: JsonObject, names: ReadonlyMap<string, string>, apiVersion: string): JsonObject {
  const fields = entriesOf(event).map(([name, value]) => [names.get(name) ?? name, value]);
  return { ...Object.fromEntries(fields), ...(event.kind === 'Event' && { apiVersion }) };
}

const inCoreWords = (text: string, name: RegExp): string => text.replace(name, (word) => CORE_NAMES.get(word) ?? word);

/** The same request's path in the core API, or nothing if it is not about the newer Events. */
export function coreEventsPath(path: string): string | undefined {
  if (!NEW_PATH.test(path)) return undefined;
  return path
    .replace(NEW_PATH, '/api/v1')
    .replace(/(?<=[?&]fieldSelector=)[^&]*/, (selector) => inCoreWords(selector, /(?<=^|,|%2C)[a-z]+/gi));
}

/** An Event, or any kind of patch of one. */
export function toCoreEvent(body: Json | undefined): Json | undefined {
  if (!isList(body)) return isJsonObject(body) ? renamed(body, CORE_NAMES, 'v1') : body;
  return body.map(asObject).map((step) => ({ ...step, path: inCoreWords(String(step.path), /(?<=^\/)\w+/) }));
}

export function fromCoreEvents(body: JsonObject): JsonObject {
  if (body.kind === 'EventList' && isList(body.items))
    return { ...body, apiVersion: NEW_API, items: body.items.map(asObject).map(fromCoreEvents) };
  return body.kind === 'Event' ? renamed(body, NEW_NAMES, NEW_API) : body;
}
