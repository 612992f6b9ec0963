import { type Json, valueAt } from '../../../src/engine/json.js';
import { displayKey, groupKindOf, type KubeObject, keyOf } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';
import { isOverlay } from './overlay.js';
import { KUSTOMIZATION } from './spec.js';

const OVERLAY_FIELDS = [
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'images',
  'components',
  'namePrefix',
  'nameSuffix',
];
const READ_FROM_OVERLAYS = ['apiVersion', 'kind', 'metadata', 'resources', 'namespace'];

const isSet = (value: Json | undefined): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/** The fields that only the real kustomize can build, which a scenario's plain files are not given to. */
export function unbuiltFields(kustomization: KubeObject): string[] {
  return OVERLAY_FIELDS.filter((field) => isSet(kustomization.spec?.[field])).map(
    (field) =>
      `${displayKey(keyOf(kustomization))}: spec.${field} is not modelled in a scenario, so the manifests are applied without it.`,
  );
}

export function unmodelled(manifest: KubeObject): string[] {
  if (isOverlay(manifest)) {
    const fields = Object.keys(manifest).filter((field) => !READ_FROM_OVERLAYS.includes(field));
    return fields.map((field) => `kustomization.yaml: ${field} is not modelled in a scenario, and is ignored.`);
  }
  if (groupKindOf(manifest) !== KUSTOMIZATION) return [];
  const { spec = {} } = manifest;
  const some = (list: string, ...path: string[]): boolean =>
    asList(spec[list]).some((item) => isSet(valueAt(item, ...path)));
  const gaps: [present: boolean, field: string, consequence: string][] = [
    [isSet(spec.kubeConfig), 'kubeConfig', 'the other cluster is taken to accept everything'],
    [isSet(spec.healthCheckExprs), 'healthCheckExprs', 'objects are judged by their conditions'],
    [some('dependsOn', 'readyExpr'), 'dependsOn[].readyExpr', 'the dependency is judged by its Ready condition'],
    [
      isSet(valueAt(spec, 'decryption', 'serviceAccountName')),
      'decryption.serviceAccountName',
      'values are taken to decrypt',
    ],
    [
      some('ignore', 'target', 'labelSelector') || some('ignore', 'target', 'annotationSelector'),
      "ignore[].target's selector",
      'it is taken to match',
    ],
  ];
  return gaps
    .filter(([present]) => present)
    .map(
      ([, field, consequence]) => `${displayKey(keyOf(manifest))}: spec.${field} is not modelled, so ${consequence}.`,
    );
}
