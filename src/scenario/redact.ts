import { LAST_APPLIED } from '../../model/kubernetes/last-applied.js';
import { type KubeObject, parseKey } from '../../model/kubernetes/object.js';
import type { Action } from '../../model/world/action.js';
import { isJsonObject, type Json, valueAt } from '../engine/json.js';

const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/**
 * Replaces Secret values with placeholders. They are numbered in order of appearance, so equal values stay equal and
 * different ones different, and nothing of a value can be worked out from its placeholder.
 */
export class Redactor {
  private readonly placeholders = new Map<string, string>();

  /** Also finds Secrets inside other objects, such as a chart's `extraObjects`. */
  manifest(manifest: KubeObject): KubeObject {
    return this.nested(manifest) as KubeObject;
  }

  /** The values that an action holds outside manifests. */
  action(action: Action): Action {
    if (action.type === 'patch') {
      const isSecret = parseKey(action.object).groupKind === 'Secret';
      const redact = (value: Json): Json => (isSecret ? this.at([], value) : this.nested(value));
      if (action.merge !== undefined) return { ...action, merge: redact(action.merge) };
      if (!Array.isArray(action.json)) return action;
      return { ...action, json: action.json.map((step) => (isSecret ? this.operation(step) : this.nested(step))) };
    }
    if (action.type !== 'expect' && action.type !== 'waitFor') return action;
    const { expectation } = action;
    if (expectation.about !== 'field' || parseKey(expectation.object).groupKind !== 'Secret') return action;
    if (expectation.equals === undefined) return action;
    return {
      ...action,
      expectation: { ...expectation, equals: this.at(pathOf(expectation.field), expectation.equals) },
    };
  }

  private operation(operation: Json): Json {
    const value = valueAt(operation, 'value');
    if (!isJsonObject(operation) || value === undefined) return operation;
    const keys = String(operation.path).split('/').slice(1);
    return {
      ...operation,
      value: this.at(
        keys.map((key) => key.replaceAll('~1', '/')),
        value,
      ),
    };
  }

  private nested(value: Json): Json {
    if (valueAt(value, 'kind') === 'Secret') return this.at([], value);
    return mapChildren(value, (child) => this.nested(child));
  }

  /** The value at `path` inside a Secret. */
  private at(path: readonly string[], value: Json): Json {
    if (typeof value === 'object') return mapChildren(value, (child, key) => this.at([...path, key], child));
    if (path[0] === 'stringData') return this.placeholder(Buffer.from(String(value)));
    if (path[0] === 'data') return this.encoded(String(value));
    return path.at(-1) === LAST_APPLIED ? this.lastApplied(String(value)) : value;
  }

  /** What is not base64 stays invalid, so that the server refuses it as before. */
  private encoded(value: string): string {
    const joined = value.replace(/[\r\n]/g, '');
    if (joined.length % 4 !== 0 || !BASE64.test(joined)) return this.placeholder(Buffer.from(value));
    return Buffer.from(this.placeholder(Buffer.from(joined, 'base64'))).toString('base64');
  }

  private lastApplied(text: string): string {
    try {
      const copy = JSON.parse(text) as Json;
      if (isJsonObject(copy)) return JSON.stringify(this.at([], copy)) + (text.endsWith('\n') ? '\n' : '');
    } catch {
      // Not JSON, so all of it goes.
    }
    return this.placeholder(Buffer.from(text));
  }

  private placeholder(bytes: Buffer): string {
    if (bytes.length === 0) return '';
    const key = bytes.toString('latin1');
    const placeholder = this.placeholders.get(key) ?? `redacted-${this.placeholders.size + 1}`;
    this.placeholders.set(key, placeholder);
    return placeholder;
  }
}

/** Enough of a JSONPath to tell which part of a Secret it is in. An unclear one counts as its data. */
function pathOf(field: string): string[] {
  if (field.includes('last-applied-configuration')) return [LAST_APPLIED];
  const [first = ''] = /\w+/.exec(field) ?? [];
  return [['apiVersion', 'kind', 'metadata', 'type', 'immutable', 'stringData'].includes(first) ? first : 'data'];
}

function mapChildren(value: Json, map: (child: Json, key: string) => Json): Json {
  if (Array.isArray(value)) return value.map((item, index) => map(item, String(index)));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, child]) => (child === undefined ? [] : [[key, map(child, key)]])),
  );
}
