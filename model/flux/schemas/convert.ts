import { isJsonObject, type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { schemaOf, servedVersion, storageVersion } from '../../kubernetes/crd-versions.js';
import { type KubeObject, parseApiVersion } from '../../kubernetes/object.js';
import { asList, asObject, isList, mapFields, mapItems, own, withFields } from '../../kubernetes/plain-data.js';
import { lastCrdWith } from '../crds.js';
import { fluxKindOf } from '../kinds.js';

/**
 * The fields that a later version replaced by an item of a list. Source: the notes on deprecation in the API types of
 * source-controller v1.3.0 and kustomize-controller v1.3.0 (v1beta2), and helm-controller v1.0.1 (v2beta2).
 */
const SUCCESSORS: readonly (readonly [field: string, list: string, merge: (old: Json, list: Json[]) => Json[]])[] = [
  ['valuesFile', 'valuesFiles', (file, files) => [file, ...files]],
  ['patchesStrategicMerge', 'patches', (old, patches) => [...patches, ...asList(old).map((patch) => inline(patch))]],
  [
    'patchesJson6902',
    'patches',
    (old, patches) => [...patches, ...asList(old).map((each) => inline(valueAt(each, 'patch'), each))],
  ],
];

const inline = (patch: Json | undefined, rest?: Json): Json => ({ ...asObject(rest), patch: JSON.stringify(patch) });

/** For a field that only the other release requires. Source: source-controller v1.2.2, HelmRepository.GetRequeueAfter. */
const FILLERS: JsonObject = { interval: '1m' };

/** A value that only one of the two spells so. */
const respelt = (value: string, from: JsonObject, to: JsonObject): Json =>
  asList(from.enum).includes(value) && !asList(to.enum).includes(value)
    ? (asList(to.enum).find((other) => String(other).toLowerCase() === value.toLowerCase()) ?? value)
    : value;

const fieldOf = (schema: JsonObject, name: string): Json | undefined => own(asObject(schema.properties), name);

function convertFields(value: JsonObject, from: JsonObject, to: JsonObject, path: string, lost: string[]): Json {
  const isGone = (name: string): boolean => Boolean(to.properties && fieldOf(from, name) && !fieldOf(to, name));
  let fields = value;
  for (const [field, list, merge] of SUCCESSORS) {
    const old = fields[field];
    if (!old || !isGone(field) || !fieldOf(to, list)) continue;
    fields = withFields(fields, { [field]: undefined, [list]: merge(old, [...asList(fields[list])]) });
  }
  for (const name of asList(to.required).map(String)) {
    if (fields[name] !== undefined || valueAt(fieldOf(to, name), 'default') !== undefined) continue;
    const filler = asList(from.required).includes(name) ? undefined : own(FILLERS, name);
    fields = withFields(fields, { [name]: valueAt(fieldOf(from, name), 'default') ?? filler });
  }
  return mapFields(fields, (field, name) => {
    if (isGone(name)) return void lost.push(`${path}.${name}`);
    return convertValue(field, asObject(fieldOf(from, name)), asObject(fieldOf(to, name)), `${path}.${name}`, lost);
  });
}

function convertValue(value: Json, from: JsonObject, to: JsonObject, path: string, lost: string[]): Json {
  if (typeof value === 'string') return respelt(value, from, to);
  if (isList(value))
    return mapItems(value, (item) => convertValue(item, asObject(from.items), asObject(to.items), path, lost));
  return isJsonObject(value) && from.properties ? convertFields(value, from, to, path, lost) : value;
}

export interface Conversion {
  readonly manifest: KubeObject;
  /** The fields that the target has no place for. */
  readonly lost: readonly string[];
}

/**
 * The manifest as its author would have written it for `target`. What was wrong with it under `source` stays wrong.
 * With no source, it is taken to be for the last release that serves its version.
 */
export function convert(manifest: KubeObject, source: KubeObject | undefined, target: KubeObject): Conversion {
  const kind = fluxKindOf(manifest);
  const { group, version } = parseApiVersion(manifest.apiVersion);
  const from = servedVersion(source ?? (kind && lastCrdWith(kind, version)), manifest.apiVersion);
  const to = servedVersion(target, manifest.apiVersion) ?? storageVersion(target);
  const specIn = (entry: Json | undefined): JsonObject => asObject(fieldOf(schemaOf(entry), 'spec'));
  const lost: string[] = [];
  const spec = manifest.spec && convertValue(manifest.spec, specIn(from), specIn(to), 'spec', lost);
  return { manifest: withFields(manifest, { apiVersion: `${group}/${to.name}`, spec }), lost: [...new Set(lost)] };
}
