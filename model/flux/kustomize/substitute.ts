// Source: fluxcd/pkg kustomize/kustomize_varsub.go, as of kustomize-controller v1.9.4.
import { parseDocument, stringify } from 'yaml';
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { asObject, entriesOf, mapFields } from '../../kubernetes/plain-data.js';
import { envsubst, type Lookup, SubstitutionError } from './envsubst.js';
import { isMarked } from './keys.js';
import type { PostBuild } from './spec.js';

export interface Variables {
  readonly values: ReadonlyMap<string, string>;
  /** Some source's content can't be seen, so any variable may have a value. */
  readonly open: boolean;
  /** Substitute even when there are no variables. */
  readonly always: boolean;
}

export const unseenValueOf = (variable: string): string => variable.toLowerCase().replaceAll('_', '-');

const VARIABLE_NAME = /^[_a-z]\w*$/i;
const YAML_1_1_BOOLEAN = /^(?:(y|Y|yes|Yes|YES|on|On|ON)|n|N|no|No|NO|off|Off|OFF)$/;

/** `sources` are the objects of `substituteFrom` that exist, in the order written. One without data is unseen. */
export function variablesOf(postBuild: PostBuild, sources: readonly KubeObject[]): Variables {
  const entries = [...sources.flatMap(dataOf), ...Object.entries(postBuild.substitute ?? {})];
  return {
    values: new Map(entries.map(([name, value]) => [name, String(value).replaceAll('\n', '')])),
    open: sources.some((source) => source.data === undefined && source.stringData === undefined),
    always: postBuild.substituteStrategy === 'Always',
  };
}

function dataOf({ kind, data, stringData }: KubeObject): [string, Json | undefined][] {
  if (kind !== 'Secret') return Object.entries(asObject(data));
  const decoded = mapFields(asObject(data), (value) => Buffer.from(String(value), 'base64').toString());
  return Object.entries({ ...decoded, ...asObject(stringData) });
}

/** The manifest with its variables replaced, or envsubst's complaint. */
export function substitute(
  manifest: KubeObject,
  variables: Variables,
  { strict = false }: { readonly strict?: boolean } = {},
): { readonly manifest: KubeObject } | { readonly error: string } {
  const { values, open, always } = variables;
  if (isMarked(manifest, 'substitute', 'disabled') || !(values.size || open || always)) return { manifest };
  const invalid = [...values.keys()].find((name) => !VARIABLE_NAME.test(name));
  if (invalid !== undefined) {
    return { error: `'${invalid}' var name is invalid, must match '^[_[:alpha:]][_[:alpha:][:digit:]]*$'` };
  }
  const lookup: Lookup = (name, hasDefault) => {
    const value = values.get(name);
    if (value !== undefined || hasDefault) return value ?? '';
    if (open) return unseenValueOf(name);
    if (strict) throw new SubstitutionError(`variable not set (strict mode): "${name}"`);
    return '';
  };
  try {
    return { manifest: substituteIn(manifest as Json, lookup) as KubeObject };
  } catch (error) {
    if (error instanceof SubstitutionError) return { error: `variable substitution failed: ${error.message}` };
    throw error;
  }
}

function substituteIn(value: Json, lookup: Lookup): Json {
  if (typeof value === 'string') return value.includes('$') ? reread(value, envsubst(value, lookup)) : value;
  if (Array.isArray(value)) return value.map((item) => substituteIn(item, lookup));
  if (!isJsonObject(value)) return value;
  const nameOf = (key: string): string => (key.includes('$') ? envsubst(key, lookup) : key);
  return Object.fromEntries(entriesOf(value).map(([key, item]) => [nameOf(key), substituteIn(item, lookup)]));
}

/** The controller substitutes in YAML text that has lost its spare quotes, so `"${N}"` can come out as a number. */
function reread(before: string, after: string): Json {
  if (before === after || stringify(before, { lineWidth: 0 }) !== `${before}\n`) return after;
  const boolean = YAML_1_1_BOOLEAN.exec(after);
  if (boolean) return boolean[1] !== undefined;
  const document = parseDocument(`value: ${after}`);
  // Text that is not YAML fails the real build, but it may stand for a value that was never seen.
  if (document.errors.length > 0 || after.includes('*')) return after;
  return (document.toJS() as { value: Json }).value;
}
