import { lastCrdWith } from '../../../model/flux/crds.js';
import { fluxKindOf } from '../../../model/flux/kinds.js';
import { schemaOf, servedVersion } from '../../../model/kubernetes/crd-versions.js';
import { type KubeObject, parseApiVersion } from '../../../model/kubernetes/object.js';
import { asList, asObject, isList, mapFields, mapItems, own } from '../../../model/kubernetes/plain-data.js';
import { isJsonObject, type Json, type JsonObject } from '../../engine/json.js';

const SAMPLES = ['10m', 'https://example.invalid/unseen', 'oci://example.invalid/unseen', 'unseen'];

/** `outline` is the text with a plain word for each part that is unseen. */
function fitting(text: string, outline: string, schema: JsonObject, isOci: boolean): Json {
  const { type, pattern, default: usual } = schema;
  if (type === 'boolean') return usual ?? false;
  if (type === 'integer') return usual ?? 1;
  if (schema.enum) return usual ?? asList(schema.enum)[0] ?? text;
  if (typeof pattern !== 'string') return text;
  const matches = (value: string): boolean => new RegExp(pattern).test(value);
  const samples = SAMPLES.filter((sample) => !(isOci && sample.startsWith('http')));
  return matches(outline) ? text : (samples.find(matches) ?? text);
}

/**
 * A Flux manifest in which each value that can't be seen, whole or in part, is one that its field takes.
 * `outlineOf` gives undefined for a text that is known.
 */
export function fitToSchema(manifest: KubeObject, outlineOf: (text: string) => string | undefined): KubeObject {
  const kind = fluxKindOf(manifest);
  const crd = kind && lastCrdWith(kind, parseApiVersion(manifest.apiVersion).version);
  const fit = (value: Json, schema: JsonObject): Json => {
    if (isList(value)) return mapItems(value, (item) => fit(item, asObject(schema.items)));
    if (isJsonObject(value)) {
      const { properties } = schema;
      return properties
        ? mapFields(value, (field, name) => fit(field, asObject(own(asObject(properties), name))))
        : value;
    }
    const outline = typeof value === 'string' ? outlineOf(value) : undefined;
    return outline === undefined ? value : fitting(String(value), outline, schema, manifest.spec?.type === 'oci');
  };
  return crd ? (fit(manifest, schemaOf(servedVersion(crd, manifest.apiVersion))) as KubeObject) : manifest;
}
