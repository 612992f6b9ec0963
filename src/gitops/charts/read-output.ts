import { fromGoYaml } from '../../../model/flux/common/go-yaml.js';
import { isDefinition, isHook } from '../../../model/flux/helm/render.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { groupKindOf, type KubeObject } from '../../../model/kubernetes/object.js';
import { asObject, mapFields, withFields } from '../../../model/kubernetes/plain-data.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';
import { STAND_IN } from '../../secrets/masker.js';
import { withGuesses } from '../assume/guesses.js';
import type { SecretMask } from '../build/secrets.js';
import { listAt } from '../read/fields.js';
import { hasStandIn, templatesNamed } from './helm-errors.js';
import type { ChartFiles } from './package-chart.js';
import { templatesOf, usesLookup } from './templates.js';

const IN_CRDS = /^[^/]+\/(charts\/[^/]+\/)*crds\//;
/** With a variable that has a stand-in, `withGuesses` looks for stand-ins in every field. */
const SOME_UNSEEN = { values: new Map([['unseen', STAND_IN]]), open: false, always: false };

export type ChartObjects =
  { readonly crds: KubeObject[]; readonly manifests: KubeObject[] } | { readonly error: string };

const itemsOf = (value: Json): readonly Json[] =>
  textAt(value, 'kind')?.endsWith('List') && valueAt(value, 'items') !== undefined
    ? listAt(value, 'items').flatMap(itemsOf)
    : [value];

/** Templates often leave a field of the metadata empty, which the server reads as absent, or as an empty text. */
function withPlainMetadata(object: KubeObject): KubeObject {
  const texts = (map: Json | undefined): Json | undefined =>
    isJsonObject(map) ? mapFields(map, (value) => value ?? '') : undefined;
  const metadata = mapFields(asObject(object.metadata), (value) =>
    value === null || value === '' ? undefined : value,
  );
  const prefix = textAt(metadata.generateName);
  const name = metadata.name ?? (prefix && isHook({ ...object, metadata } as KubeObject) ? `${prefix}hook` : undefined);
  const fields = { name, labels: texts(metadata.labels), annotations: texts(metadata.annotations) };
  return { ...object, metadata: withFields(metadata, fields) } as KubeObject;
}

/** A value that can't be seen is taken to fit its field. */
function fitted(object: KubeObject): KubeObject {
  if (!hasStandIn(object as Json)) return object;
  if (groupKindOf(object) !== 'Secret') return withGuesses(object, SOME_UNSEEN);
  const encoded = (value: Json): Json => (hasStandIn(value) ? btoa(encodeURI(String(value))) : value);
  return isJsonObject(object.data) ? { ...object, data: mapFields(object.data, encoded) } : object;
}

/** The objects in the output of `helm template`. Secrets get stand-ins for their values. */
export function readOutput(text: string, chart: ChartFiles, secrets: SecretMask): ChartObjects {
  const found = { crds: [] as KubeObject[], manifests: [] as KubeObject[] };
  let source = '';
  for (const document of text.split(/^---(?=\s)/m)) {
    source = /^\s*# Source: (.*)/.exec(document)?.[1] ?? source;
    const read = fromGoYaml(document);
    if ('error' in read)
      return { error: `YAML parse error on ${source}: ${read.error.replace(/anchor '.*'/s, 'anchor')}` };
    for (const item of itemsOf(read.value).filter((one) => Object.keys(asObject(one)).length > 0)) {
      const object = withPlainMetadata(item as KubeObject);
      const missing = ['apiVersion', 'kind', 'metadata.name'].find((path) => !textAt(object, ...path.split('.')));
      if (missing) return { error: `${source}: an object has no ${missing}, or one that is not a text` };
      if (IN_CRDS.test(source)) found.crds.push(...[object].filter(isDefinition));
      else
        found.manifests.push(
          secrets.mask(
            fitted(isReadBack(object, source, chart) ? withFields(object, { immutable: undefined }) : object),
          ),
        );
    }
  }
  return found;
}

/** On a cluster its template would find the data that is there, and keep it. */
const isReadBack = (object: KubeObject, source: string, chart: ChartFiles): boolean =>
  object.immutable === true &&
  templatesNamed(chart, source).some((path) => usesLookup(chart.tree, templatesOf(chart.tree).get(path) ?? ''));
