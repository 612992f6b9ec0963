import { parseAllDocuments, stringify } from 'yaml';
import { LAST_APPLIED } from '../../model/kubernetes/last-applied.js';
import { parseKey } from '../../model/kubernetes/object.js';
import { pointerKeys } from '../../model/kubernetes/patch/json-patch.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../engine/json.js';
import { HIDDEN, mapUrlCredentials } from './messages.js';

/** A value that is written where secrets are kept. */
export interface Secret {
  readonly text: string;
  /** The name that it is stored under, such as `password`. */
  readonly key: string;
  /** `data` is in base64. A `setting` is a Helm value or an environment value, a `variable` one of `postBuild.substitute`. */
  readonly place: 'data' | 'stringData' | 'url' | 'setting' | 'variable';
}

export interface Visitor {
  /** Gives what takes the secret's place. */
  secret(secret: Secret): string;
  /** Gives what takes the place of any other text. */
  clear?(text: string, key: string): string;
}

/** Where a value is. Without a kind, as in a patch with no target, it may be part of a Secret. */
export interface FieldPosition {
  readonly kind?: string | undefined;
  readonly path: readonly string[];
  /** For an environment variable: its name. */
  readonly name?: string | undefined;
}

const HELM_VALUES_FILE = /values.*\.ya?ml$|^valuesContent$/;
/** A real program needs its other variables, or a saved scenario would not run. */
const CREDENTIAL_VARIABLE = /(?:pass|pwd|secret|token|key|credential|auth)(?!.*_(?:file|path|dir|name|namespace)$)/i;

function placeAt({ kind = 'Secret', path }: FieldPosition): Secret['place'] | undefined {
  const [first, last = ''] = [path[0], path.at(-1)];
  const isBelow = (parent: string, field: string): boolean =>
    path.some((key, at) => key === field && path[at - 1] === parent);
  if (kind === 'Secret' && (first === 'data' || first === 'stringData')) return first;
  if (first === 'secretGenerator' && path[2] === 'literals') return 'stringData';
  if (isBelow('postBuild', 'substitute')) return 'variable';
  const isValuesFile = (first === 'data' || first === 'spec') && HELM_VALUES_FILE.test(last);
  const isProgramsSecret = first === 'processes' && path[2] === 'env' && CREDENTIAL_VARIABLE.test(last);
  const isEnvironment = isProgramsSecret || (last === 'value' && path.at(-3) === 'env');
  return isBelow('spec', 'values') || isValuesFile || isEnvironment ? 'setting' : undefined;
}

/**
 * Visits every secret in a scenario, a manifest or a part of one, and gives a copy with what the visitor returned.
 * This is the only description of where secrets are kept. What does not change is shared with the original.
 */
export function mapSecrets<Value>(value: Value, visitor: Visitor, at: FieldPosition = { path: [] }): Value {
  return walk(value as Json, visitor, at) as Value;
}

/** For reports, which need not tell one secret from another. */
export function hideSecrets<Value>(value: Value, at?: FieldPosition): Value {
  return mapSecrets(value, { secret: () => HIDDEN }, at);
}

function walk(value: Json, visitor: Visitor, at: FieldPosition): Json {
  if (value === null || value === undefined) return value;
  if (typeof value !== 'object') return leaf(value, visitor, at);
  return mapChildren(value, (child, key) => walk(child, visitor, positionOf(key, value, at)));
}

/** Patches, expectations and nested manifests say for themselves which object and field they are about. */
function positionOf(key: string, parent: JsonObject | readonly Json[], at: FieldPosition): FieldPosition {
  const below = { kind: at.kind, path: [...at.path, key] };
  if (!isJsonObject(parent)) return below;
  const { kind, apiVersion, object, field, op, path, name } = parent;
  if (kind === 'Secret' && (key === 'data' || key === 'stringData')) return { kind, path: [key] };
  if (placeAt(at)) return below;
  if (typeof kind === 'string' && (apiVersion || parent.metadata)) return { kind, path: [key] };
  if (typeof object === 'string' && ['merge', 'json', 'equals'].includes(key)) {
    return { kind: parseKey(object).kind, path: typeof field === 'string' ? pathOfField(field) : [] };
  }
  if (key === 'value' && op && typeof path === 'string') return { kind: at.kind, path: pointerKeys(path) };
  const target = valueAt(parent, 'target', 'kind');
  if (key === 'patch')
    return { ...below, kind: typeof target === 'string' && /^\w+$/.test(target) ? target : undefined };
  return key === 'value' && typeof name === 'string' ? { ...below, name } : below;
}

/** Enough of a JSONPath to tell the place. A filter stands for one list item. */
function pathOfField(field: string): string[] {
  if (field.includes('last-applied-configuration')) return [LAST_APPLIED];
  return field.replace(/\[[?*][^\]]*\]/g, '.0').match(/(?:[\w-]|\\\.)+/g) ?? [];
}

function leaf(value: string | number | boolean, visitor: Visitor, at: FieldPosition): Json {
  const [place, key] = [placeAt(at), at.name ?? at.path.at(-1) ?? ''];
  const text = String(value);
  if (place) {
    // `replicas: 3` and `enabled: true` are no secrets, and a report is clearer with them.
    const isSwitch = typeof value === 'boolean' || (typeof value === 'number' && text.length < 5);
    if (text === '' || (isSwitch && place !== 'data' && place !== 'stringData')) return value;
    const replaced = visitor.secret({ text, key, place });
    if (replaced === text) return value;
    if (typeof value === 'number' && /^\d+$/.test(replaced)) return Number(replaced);
    // The server refuses a Secret's value that is not a text, so its placeholder must not be one either.
    const isRefused = typeof value !== 'string' && (place === 'data' || place === 'stringData') && replaced !== HIDDEN;
    return isRefused ? 0 : replaced;
  }
  if (typeof value !== 'string') return value;
  const isDocument = key === LAST_APPLIED || key === 'patch' || at.path.at(-2) === 'patchesStrategicMerge';
  if (isDocument) return embedded(text, visitor, at);
  const withoutCredentials = mapUrlCredentials(text, (credential, isUser) =>
    visitor.secret({ text: credential, key: isUser ? 'username' : 'password', place: 'url' }),
  );
  return visitor.clear?.(withoutCredentials, key) ?? withoutCredentials;
}

/** A text that holds YAML or JSON. If it does not parse, all of it counts as a secret. */
function embedded(text: string, visitor: Visitor, { kind, path }: FieldPosition): string {
  const documents = parseYaml(text);
  if (!documents) return visitor.secret({ text, key: 'patch', place: 'setting' });
  const mapped = documents.map((document) => walk(document, visitor, { kind, path: [] }));
  if (mapped.every((document, index) => document === documents[index])) return text;
  if (path.at(-1) === LAST_APPLIED) return JSON.stringify(mapped[0]) + (text.endsWith('\n') ? '\n' : '');
  return mapped.map((document) => stringify(document, { lineWidth: 0 })).join('---\n');
}

/** The documents in a text, or undefined if it is not YAML. */
export function parseYaml(text: string): Json[] | undefined {
  try {
    const documents = parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent' });
    if (documents.some(({ errors }) => errors.length > 0)) return undefined;
    return documents.map((document) => JSON.parse(JSON.stringify(document.toJS())));
  } catch {
    // Aliases that form a cycle, or too many of them.
    return undefined;
  }
}

/** A copy of a list or a mapping with each child replaced, or the original if no child changes. */
export function mapChildren(value: JsonObject | readonly Json[], map: (child: Json, key: string) => Json): Json {
  const [keys, before] = [Object.keys(value), Object.values(value) as Json[]];
  const after = before.map((child, index) => map(child, keys[index] as string));
  if (after.every((child, index) => child === before[index])) return value;
  return Array.isArray(value) ? after : Object.fromEntries(keys.map((key, index) => [key, after[index]]));
}
