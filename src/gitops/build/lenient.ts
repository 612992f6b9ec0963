// How sigs.k8s.io/yaml v1.6.0 `Unmarshal` fills a Go type: it ignores case and unknown fields, and writes a number or a
// boolean as text where the type wants one. The shapes are those of kustomize api/v0.21.1 types/*.go.
import { entriesOf, mapFields } from '../../../model/kubernetes/plain-data.js';
import { isJsonObject, type Json, type JsonObject } from '../../engine/json.js';

/**
 * `text` is a string, and `texts` a map of them. A field that is `as-is` is left for kustomize to judge. So are the
 * strings of embedded structs, since the library does not find their type. A list has the shape of its items.
 */
type Shape = 'text' | 'texts' | 'as-is' | readonly [Shape] | { readonly [field: string]: Shape };

const all = (shape: Shape, fields: string): Record<string, Shape> =>
  Object.fromEntries(fields.split(' ').map((field) => [field, shape]));

const GVK = all('as-is', 'group version kind');
const ID = { ...GVK, ...all('as-is', 'name namespace') };
const SELECTOR = { ...ID, ...all('text', 'annotationSelector labelSelector') };
const FIELD_SPEC = { ...GVK, path: 'text', create: 'as-is' } as const;
const FIELD_OPTIONS = { ...all('text', 'delimiter encoding'), ...all('as-is', 'index create') };
const PATCH = {
  ...all('text', 'path patch'),
  target: SELECTOR,
  options: all('as-is', 'allowNameChange allowKindChange'),
};
const GENERATOR_FLAGS = all('as-is', 'disableNameSuffixHash immutable');
const GENERATOR = {
  ...all('as-is', 'namespace name behavior literals files envs env'),
  options: { ...GENERATOR_FLAGS, ...all('as-is', 'labels annotations') },
};
const REPLACEMENT: Shape = {
  source: { ...ID, fieldPath: 'as-is', options: all('as-is', 'delimiter encoding index create') },
  targets: [{ select: SELECTOR, reject: [SELECTOR], fieldPaths: ['text'], options: FIELD_OPTIONS }],
  sourceValue: 'as-is',
  path: 'text',
};

const OVERLAY: Shape = {
  ...all('as-is', 'apiVersion kind helmGlobals helmCharts helmChartInflationGenerator'),
  ...all('text', 'namePrefix nameSuffix namespace'),
  ...all('texts', 'openapi commonLabels commonAnnotations'),
  ...all(['text'], 'resources components crds bases patchesStrategicMerge buildMetadata'),
  ...all(['text'], 'configurations generators transformers validators'),
  ...all([PATCH], 'patches patchesJson6902'),
  ...all([all('text', 'name newName tagSuffix newTag digest')], 'images imageTags'),
  metadata: { ...all('text', 'name namespace'), ...all('texts', 'labels annotations') },
  labels: [{ pairs: 'texts', ...all('as-is', 'includeSelectors includeTemplates'), fields: [FIELD_SPEC] }],
  replacements: [REPLACEMENT],
  replicas: [{ name: 'text', count: 'as-is' }],
  vars: [
    { name: 'text', objref: { ...GVK, ...all('text', 'apiVersion name namespace') }, fieldref: { fieldPath: 'text' } },
  ],
  sortOptions: { order: 'text', legacySortOptions: all(['text'], 'orderFirst orderLast') },
  configMapGenerator: [GENERATOR],
  secretGenerator: [{ ...GENERATOR, type: 'text' }],
  generatorOptions: { ...GENERATOR_FLAGS, ...all('texts', 'labels annotations') },
};

/** Source: kustomize api/v0.16.0 internal/plugins/builtinconfig/transformerconfig.go. */
const CONFIGURATION: Shape = {
  ...all([FIELD_SPEC], 'namePrefix nameSuffix namespace commonLabels templateLabels commonAnnotations'),
  ...all([FIELD_SPEC], 'varReference images replicas'),
  nameReference: [{ ...GVK, fieldSpecs: [FIELD_SPEC] }],
};

/** Go writes a float with the digits of a 32-bit one, so `1.10` becomes `1.1`. */
function asText(value: Json): Json {
  if (typeof value === 'boolean' || Number.isInteger(value)) return String(value);
  if (typeof value !== 'number') return value;
  const roundings = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(roundings.find((rounded) => Math.fround(rounded) === Math.fround(value)) ?? value);
}

function decoded(value: Json, shape: Shape): Json {
  if (shape === 'as-is') return value;
  if (shape === 'text') return asText(value);
  if (shape === 'texts') return isJsonObject(value) ? mapFields(value, asText) : value;
  if (Array.isArray(shape)) return Array.isArray(value) ? value.map((item) => decoded(item, shape[0])) : value;
  if (!isJsonObject(value)) return value;
  const fields = entriesOf(value).flatMap(([key, item]) => {
    const known = Object.entries(shape).find(([field]) => field.toLowerCase() === key.toLowerCase());
    return known && item !== null ? [[known[0], decoded(item, known[1])]] : [];
  });
  return Object.fromEntries(fields);
}

/** The kustomization.yaml at `spec.path`, as Flux writes it again. Source: fluxcd/pkg kustomize/v1.35.4 kustomize_generator.go. */
export const lenientOverlay = (overlay: JsonObject): JsonObject => decoded(overlay, OVERLAY) as JsonObject;

export const lenientConfiguration = (configuration: JsonObject): Json => decoded(configuration, CONFIGURATION);
