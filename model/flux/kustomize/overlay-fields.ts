// The fields of a kustomization.yaml. Source: kustomize api/v0.21.1 types/kustomization.go.
import type { Json, JsonObject } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { asList, entriesOf } from '../../kubernetes/plain-data.js';

const IDENTITY = ['apiVersion', 'kind', 'metadata'];
const MODELLED = 'resources bases components namespace patches patchesStrategicMerge images'.split(' ');
const OTHERS =
  `openapi namePrefix nameSuffix commonLabels labels commonAnnotations patchesJson6902 imageTags replacements
  replicas vars sortOptions crds configMapGenerator secretGenerator helmGlobals helmCharts helmChartInflationGenerator
  generatorOptions configurations generators transformers validators buildMetadata`.split(/\s+/);
/** Go's JSON decoder ignores case. */
const FIELDS = new Map([...IDENTITY, ...MODELLED, ...OTHERS].map((field) => [field.toLowerCase(), field]));
const UNBUILT_IN_SPEC = ['patchesStrategicMerge', 'patchesJson6902', 'namePrefix', 'nameSuffix', 'buildMetadata'];

export const isOverlay = ({ apiVersion }: KubeObject): boolean =>
  String(apiVersion).startsWith('kustomize.config.k8s.io/');

export const isRemote = (path: string): boolean =>
  /^(git::|[a-z][a-z0-9+.-]*:\/\/|[\w.-]+@|github\.com[:/])/i.test(path);

/** kustomize refuses an unknown field, but the controller drops it from the overlay that it rewrites. */
export const unknownFieldOf = (overlay: JsonObject): string | undefined =>
  Object.keys(overlay).find((field) => !FIELDS.has(field.toLowerCase()));

export function knownFieldsOf(overlay: JsonObject): JsonObject {
  const named = entriesOf(overlay).map(([field, value]) => [FIELDS.get(field.toLowerCase()), value] as const);
  return Object.fromEntries(named.filter(([field]) => field !== undefined));
}

const isSet = (value: Json | undefined): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

export const setsNothing = (overlay: JsonObject): boolean =>
  entriesOf(overlay).every(([field, value]) => IDENTITY.includes(field) || field === 'buildMetadata' || !isSet(value));

/** Whether the controller applies a manifest that kustomize has read. */
export function isApplied(manifest: KubeObject): boolean {
  const local = manifest.metadata.annotations?.['config.kubernetes.io/local-config'];
  return !(isOverlay(manifest) && manifest.kind === 'Kustomization') && String(local ?? false) === 'false';
}

/** A sentence for each field that only the real kustomize can apply. A scenario's files are built without it. */
export function unbuiltFields(kustomization: KubeObject): string[] {
  return UNBUILT_IN_SPEC.filter((field) => isSet(kustomization.spec?.[field])).map(
    (field) => `spec.${field} is not modelled in a scenario, so the manifests are applied without it.`,
  );
}

export function unreadOverlayFields(manifest: KubeObject): string[] {
  if (!isOverlay(manifest)) return [];
  const hasRemoteBase = asList(manifest.resources).some((path) => isRemote(String(path)));
  return [
    ...Object.keys(knownFieldsOf(manifest)).filter((field) => OTHERS.includes(field)),
    ...(hasRemoteBase ? ['a remote base'] : []),
  ].map((field) => `kustomization.yaml: ${field} is not modelled in a scenario, and is ignored.`);
}
