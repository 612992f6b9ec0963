import { isJsonObject, type Json, type JsonObject } from '../../src/engine/json.js';
import { asObject } from '../kubernetes/plain-data.js';
import { HIDDEN } from '../runtime/facts.js';
import { withTimesInWords } from './clock/stamps.js';

const SECRET_FIELD = /"[^"]*(?:passw|passphrase|token|secret|credential|auth|(?:api|private|access)_?key)[^"]*":/i;

/** The values of the Secrets that one reconcile has read or written, which a report must not show in a call or a memory. */
export class SecretsSeen {
  private readonly values: string[] = [];

  add({ kind, data, stringData }: JsonObject): void {
    if (kind !== 'Secret') return;
    for (const value of Object.values(asObject(data)))
      this.values.push(String(value), Buffer.from(String(value), 'base64').toString());
    for (const value of Object.values(asObject(stringData))) this.values.push(String(value));
  }

  /** The fields that hold one of those values, or whose name says that they hold a secret. */
  fieldsOf(event: JsonObject): string[] {
    const holdsSecret = (text: string): boolean =>
      SECRET_FIELD.test(text) ||
      this.values.some((value) => value && text.includes(JSON.stringify(value).slice(1, -1)));
    return Object.keys(event).filter((field) => holdsSecret(JSON.stringify({ [field]: event[field] })));
  }
}

export const fieldsOfMemory = (memory: Json | undefined): JsonObject => (isJsonObject(memory) ? memory : { memory });

const LONGEST_FIELDS = 200;

/** `{ name: "a", size: 1 }`, or the empty text if there are no fields. */
export function describeFields(object: JsonObject, hidden: readonly string[]): string {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  const text = fields
    .map(([name, value]) => `${name}: ${hidden.includes(name) ? HIDDEN : withTimesInWords(JSON.stringify(value))}`)
    .join(', ');
  // A value that is cut could be half of a secret, which the masker would not know.
  const shown = text.length > LONGEST_FIELDS ? fields.map(([name]) => name).join(', ') : text;
  return shown && `{ ${shown} }`;
}
