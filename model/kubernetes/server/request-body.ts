import { parse as parseYaml } from 'yaml';
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { entriesOf, isList } from '../plain-data.js';
import { keptFieldSchema, type Schema } from '../schema/schema.js';
import { badRequest, StatusError } from '../status.js';

export const MAX_BODY_BYTES = 3 * 1024 * 1024;
/** The real server allows 10,000 levels; the model's walks are recursive. */
const MAX_DEPTH = 200;

export function tooLarge(): StatusError {
  return new StatusError(413, 'RequestEntityTooLarge', `Request entity too large: limit is ${MAX_BODY_BYTES}`);
}

function isTooDeep(value: Json | undefined, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isTooDeep(child, levels - 1));
}

function parseText(text: string, yaml: boolean): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!yaml) throw error;
    return JSON.parse(
      JSON.stringify(parseYaml(text, { version: '1.1', customTags: withoutTimestamps, logLevel: 'error' }) ?? null),
    );
  }
}

function withoutTimestamps<Tag extends string | { tag: string }>(tags: Tag[]): Tag[] {
  return tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':timestamp'));
}

/** A copy of the body that its sender can't change afterwards. Text is parsed. */
export function parseBody(body: unknown, contentType: string): Json | undefined {
  if (body === undefined || body === '') return undefined;
  let value: Json;
  try {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    if (Buffer.byteLength(text) > MAX_BODY_BYTES) throw tooLarge();
    value = parseText(text, contentType.endsWith('yaml'));
  } catch (error) {
    // The parser's message quotes the body, which may be a Secret.
    throw error instanceof StatusError
      ? error
      : badRequest(`the body is not valid ${contentType.endsWith('yaml') ? 'YAML' : 'JSON'}`);
  }
  if (isTooDeep(value, MAX_DEPTH)) throw badRequest(`the body is nested more than ${MAX_DEPTH} levels deep`);
  return value;
}

/** The paths that decoding would drop, for `fieldValidation=Strict`. */
export function unknownFields(schema: Schema, value: Json | undefined, path = ''): string[] {
  const { items } = schema;
  if (isList(value))
    return items ? value.flatMap((item, index) => unknownFields(items, item, `${path}[${index}]`)) : [];
  if (schema.type !== 'object' || !isJsonObject(value)) return [];
  return entriesOf(value).flatMap(([key, field]) => {
    const child = keptFieldSchema(schema, key);
    const at = path ? `${path}.${key}` : key;
    return child ? unknownFields(child, field, at) : [at];
  });
}

/** The refusal of a body with unknown fields, under `fieldValidation=Strict`. */
export function strictDecodingError(
  { kind, version, schema }: { readonly kind: string; readonly version: string; readonly schema: Schema },
  body: Json | undefined,
): string | undefined {
  const unknown = unknownFields(schema, body).map((path) => `unknown field ${JSON.stringify(path)}`);
  if (unknown.length === 0) return undefined;
  return `${kind} in version "${version}" cannot be handled as a ${kind}: strict decoding error: ${unknown.join(', ')}`;
}
