// Source: fluxcd/pkg kustomize/kustomize_varsub.go, as of kustomize-controller v1.9.4.
import { memoize } from '../../../src/engine/collections.js';
import { type Json, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { asObject, mapFields, withPath } from '../../kubernetes/plain-data.js';
import { fromGoYaml } from '../common/go-yaml.js';
import { envsubst, type Lookup } from './envsubst.js';
import { SubstitutionError } from './envsubst-parser.js';
import type { PostBuild } from './spec.js';
import { toGoYaml } from './yaml-text.js';

export interface Variables {
  readonly values: ReadonlyMap<string, string>;
  /** Some source's content can't be seen, so any variable may have a value. */
  readonly open: boolean;
  /** Substitute even when there are no variables. */
  readonly always: boolean;
}

export const unseenValueOf = (variable: string): string => variable.toLowerCase().replaceAll('_', '-');

const VARIABLE_NAME = /^[_a-z]\w*$/i;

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

/** Which uses of a variable without a value are errors. Before Flux 2.9, strict mode let `${VAR^^}` pass. */
export type Strictness = 'none' | 'bare' | 'all';

/** A manifest whose name or kind is no longer a text is dropped without an error. */
export type Substituted = { readonly manifest?: KubeObject } | { readonly error: string };

/** Unlike the other keys, this one counts in lower case only. */
export const isSubstitutionDisabled = ({ metadata }: KubeObject): boolean =>
  [metadata.labels, metadata.annotations].some((map) => map?.['kustomize.toolkit.fluxcd.io/substitute'] === 'disabled');

/** Undefined for a manifest in which envsubst finds nothing to do. */
const templateOf = memoize((manifest: KubeObject) =>
  /\$[{$]/.test(JSON.stringify(manifest))
    ? { text: toGoYaml(manifest as Json), results: new Map<string, Substituted>() }
    : undefined,
);

/** The manifest with the variables replaced in its YAML text, or the complaint of envsubst or of the YAML parser. */
export function substitute(manifest: KubeObject, variables: Variables, strictness: Strictness = 'none'): Substituted {
  const { values, open, always } = variables;
  if (isSubstitutionDisabled(manifest) || !(values.size || open || always)) return { manifest };
  const invalid = [...values.keys()].find((name) => !VARIABLE_NAME.test(name));
  if (invalid !== undefined) {
    return { error: `'${invalid}' var name is invalid, must match '^[_[:alpha:]][_[:alpha:][:digit:]]*$'` };
  }
  const template = templateOf(manifest);
  if (!template) return { manifest };
  const inputs = JSON.stringify([strictness, open, ...values]);
  const result = template.results.get(inputs) ?? substituteIn(template.text, lookupIn(variables, strictness));
  template.results.set(inputs, result);
  return result;
}

const lookupIn =
  ({ values, open }: Variables, strictness: Strictness): Lookup =>
  (name, use) => {
    const value = values.get(name);
    if (value !== undefined || use === 'defaulted') return value ?? '';
    if (open) return unseenValueOf(name);
    if (strictness === 'all' || strictness === use) {
      throw new SubstitutionError(`variable not set (strict mode): "${name}"`);
    }
    return '';
  };

/** The object as the controller decodes it, if it does. */
export function asManifest(value: Json): KubeObject | undefined {
  const isText = (...path: string[]): boolean =>
    typeof valueAt(value, ...path) === 'string' && valueAt(value, ...path) !== '';
  if (!isText('apiVersion') || !isText('kind') || !isText('metadata', 'name')) return undefined;
  const manifest = value as KubeObject;
  return isText('metadata', 'namespace') ? manifest : withPath(manifest, ['metadata', 'namespace'], undefined);
}

function substituteIn(text: string, lookup: Lookup): Substituted {
  try {
    const read = fromGoYaml(envsubst(text, lookup));
    return 'error' in read ? { error: `YAMLToJSON: ${read.error}` } : { manifest: asManifest(read.value) };
  } catch (error) {
    if (error instanceof SubstitutionError) return { error: `variable substitution failed: ${error.message}` };
    throw error;
  }
}
