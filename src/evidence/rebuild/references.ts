import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { needsOf } from '../../../model/kubernetes/workloads/needs.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { isFluxKey, keyFor } from '../picture.js';
import { textAt } from '../read/objects.js';

/** The objects that a manifest names and cannot do without. Flux spells every reference in one of a few ways. */
export function referencesOf(manifest: KubeObject): ObjectKey[] {
  if (!isFluxKey(keyOf(manifest))) return needsOf(manifest);
  const chart = chartKeyOf(manifest);
  return [...new Set([...(chart ? [chart] : []), ...referencesIn(manifest, 'spec', manifest.spec)])];
}

function referencesIn(owner: KubeObject, field: string, value: Json | undefined): ObjectKey[] {
  const { namespace } = owner.metadata;
  if (field === 'serviceAccountName' && typeof value === 'string') return [keyFor('ServiceAccount', namespace, value)];
  if (Array.isArray(value)) return value.flatMap((item) => referencesIn(owner, field, item));
  if (!isJsonObject(value) || field === 'values' || value.optional === true) return [];
  const name = textAt(value, 'name');
  const kind = name === undefined ? undefined : kindOfReference(owner, field, value);
  if (kind && name) return [keyFor(kind, textAt(value, 'namespace') ?? namespace, name, textAt(value, 'apiVersion'))];
  return Object.entries(value).flatMap(([key, child]) => referencesIn(owner, key, child));
}

function kindOfReference(owner: KubeObject, field: string, reference: JsonObject): string | undefined {
  if (/secretRef$/i.test(field)) return 'Secret';
  if (field === 'configMapRef') return 'ConfigMap';
  if (field === 'dependsOn') return owner.kind;
  if (field === 'imageRepositoryRef') return 'ImageRepository';
  if (field === 'repository') return 'GitRepository';
  return textAt(reference, 'kind');
}

/** The HelmChart that helm-controller makes for a release. */
export function chartKeyOf({ kind, metadata, spec }: KubeObject): ObjectKey | undefined {
  if (kind !== 'HelmRelease' || !isJsonObject(spec?.chart)) return undefined;
  const namespace = textAt(spec, 'chart', 'spec', 'sourceRef', 'namespace') ?? metadata.namespace;
  return keyFor('HelmChart', namespace, `${metadata.namespace}-${metadata.name}`);
}

/** The source that a Kustomization, a chart, a release or a policy takes its content from. */
export function sourceKeyOf(manifest: KubeObject): ObjectKey | undefined {
  const { spec } = manifest;
  const reference = valueAt(spec, 'chart', 'spec', 'sourceRef') ?? spec?.sourceRef ?? spec?.chartRef;
  return referencesIn(
    manifest,
    reference ? 'sourceRef' : 'imageRepositoryRef',
    reference ?? spec?.imageRepositoryRef,
  )[0];
}
