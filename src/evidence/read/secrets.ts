import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import type { Mapping } from './tree.js';

const HIDDEN = 'hidden';
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** A shorter value cannot be told from an ordinary word, and is dropped without being looked for elsewhere. */
const SHORTEST_ECHO = 8;

/**
 * Takes out, in place, whatever may be a secret: data, the last applied configuration, Helm values, variables and
 * environment values. It does so for every kind, because a cut can take `kind: Secret` away from its data.
 */
export function dropSecrets(object: JsonObject, values: Set<string>): void {
  for (const field of ['data', 'stringData', 'binaryData']) {
    const data = object[field];
    if (data === undefined) continue;
    if (object.kind !== 'ConfigMap' && isJsonObject(data)) remember(data, field !== 'stringData', values);
    (object as Mapping)[field] = hide(data);
  }
  const annotations = valueAt(object, 'metadata', 'annotations');
  if (isJsonObject(annotations) && LAST_APPLIED in annotations) (annotations as Mapping)[LAST_APPLIED] = HIDDEN;
  hideBelow(object.spec);
}

function hide(value: Json | undefined): Json {
  return isJsonObject(value) ? Object.fromEntries(Object.keys(value).map((key) => [key, HIDDEN])) : {};
}

function hideBelow(node: Json | undefined): void {
  if (Array.isArray(node)) node.forEach(hideBelow);
  if (!isJsonObject(node)) return;
  for (const [key, value] of Object.entries(node)) {
    if (['values', 'substitute', 'data', 'stringData'].includes(key) && isJsonObject(value)) {
      (node as Mapping)[key] = hide(value);
    } else if (key === 'value' && typeof value === 'string') (node as Mapping)[key] = HIDDEN;
    else if (key === 'patches' || key === 'postRenderers') delete (node as Mapping)[key];
    else hideBelow(value);
  }
}

function remember(data: JsonObject, encoded: boolean, values: Set<string>): void {
  for (const value of Object.values(data)) {
    if (typeof value !== 'string') continue;
    const forms = encoded ? [value, Buffer.from(value, 'base64').toString().trim()] : [value];
    for (const form of forms) if (form.length >= SHORTEST_ECHO) values.add(form);
  }
}

/** Blanks the Secret values that a text repeats, as an error message sometimes does. */
export function withoutSecrets(text: string, values: Iterable<string>): string {
  let clean = text;
  for (const value of values) if (clean.includes(value)) clean = clean.replaceAll(value, '***');
  return clean;
}

/** As Go prints a map, up to the bracket that the next field or the end follows, or else to the end of the line. */
const GO_MAP = /\b(?:data|stringData):map\[(?:[^\0]{0,2000}?\](?=\s+\w+:|\]|\\*["']|$)|.*)/gm;
const REFUSED_JSON = /Invalid value: \\*["']?\{.{0,20000}/g;
const JSON_DATA = /("(?:data|stringData)\\*":\{)[^{}]{0,8000}/g;

/** An API server that refuses a Secret may quote all of it. Keeps the line breaks. */
export function withoutQuotedData(text: string): string {
  return text
    .replace(GO_MAP, (map) => `${map.slice(0, map.indexOf('[') + 1)}${HIDDEN}${map.match(/\n */g)?.join('.') ?? ''}]`)
    .replace(REFUSED_JSON, (value) => value.replace(JSON_DATA, '$1'));
}
