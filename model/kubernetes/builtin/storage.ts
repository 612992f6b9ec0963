// Source: kubernetes/kubernetes v1.34.3, pkg/apis/{core,storage}/validation/validation.go and
// pkg/api/persistentvolumeclaim/util.go.
import { type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';
import { asObject, withFields, withPath } from '../plain-data.js';
import { qualifiedName } from '../schema/validate-metadata.js';
import type { KindRules } from './builtin-type.js';
import { sameMeaning, thousandthsOf } from './quantity.js';
import type { Field } from './validation/field.js';
import { checkClaimSpec, checkVolumeSpec, PERSISTENT_SOURCES } from './validation/volumes.js';

const STORAGE = ['resources', 'requests', 'storage'];

/** `dataSource` and `dataSourceRef` fill each other in. Alone, the older one can name only a claim or a snapshot. */
function withDataSources(object: KubeObject, old: KubeObject | null): KubeObject {
  const { dataSource, dataSourceRef } = asObject(object.spec);
  const { apiGroup = null, kind, name, namespace } = asObject(dataSourceRef ?? dataSource);
  const isKnown =
    kind === (apiGroup === 'snapshot.storage.k8s.io' ? 'VolumeSnapshot' : !apiGroup && 'PersistentVolumeClaim');
  const isKept = (dataSourceRef || isKnown || (dataSource && old?.spec?.dataSource)) && !namespace;
  const source = isKept ? { apiGroup, kind, name } : undefined;
  const filled = { dataSource: source && (dataSource ?? source), dataSourceRef: dataSourceRef ?? source };
  return withFields(object, { spec: withFields(asObject(object.spec), filled) });
}

function checkClaim(object: Field, old: KubeObject | null): void {
  const spec = object.at('spec');
  checkClaimSpec(spec);
  if (!old) return;
  const was = asObject(old.spec);
  // A volume and a class can be given to a claim that has none.
  let restored: JsonObject = { ...asObject(spec.value) };
  for (const key of ['volumeName', 'storageClassName']) {
    if (was[key] === undefined) restored = withFields(restored, { [key]: undefined });
  }
  if (old.status?.phase === 'Bound') {
    const resized = withPath(restored, STORAGE, valueAt(was, ...STORAGE));
    restored = withFields(resized, { volumeAttributesClassName: was.volumeAttributesClassName });
  }
  if (!sameMeaning(restored, was)) {
    spec.forbidden(
      'spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims',
    );
  }
  const size = thousandthsOf(spec.get(...STORAGE));
  if (
    size < thousandthsOf(valueAt(was, ...STORAGE)) &&
    size <= thousandthsOf(valueAt(old.status, 'capacity', 'storage'))
  ) {
    spec.at(...STORAGE).forbidden('field can not be less than status.capacity');
  }
  object.at('volumeMode').holding(spec.get('volumeMode')).immutable(was.volumeMode);
}

export const claim: KindRules = {
  check: checkClaim,
  fromStorage: (stored) => withPath(stored, ['status', 'phase'], stored.status?.phase ?? 'Pending'),
  strategy: { returnsDeleted: true, allocate: withDataSources },
};

function checkVolume(object: Field, old: KubeObject | null): void {
  const spec = object.at('spec');
  checkVolumeSpec(spec);
  if (!old) return;
  const was = asObject(old.spec);
  // A volume that has no secret for expanding it can be given one.
  const EXPAND = ['csi', 'controllerExpandSecretRef'];
  const now = valueAt(was, ...EXPAND) ? spec.value : withPath(asObject(spec.value), EXPAND, undefined);
  if (PERSISTENT_SOURCES.split(' ').some((source) => !sameMeaning(valueAt(now, source), was[source]))) {
    spec.at('persistentvolumesource').forbidden('spec.persistentvolumesource is immutable after creation');
  }
  object.at('volumeMode').holding(spec.get('volumeMode')).immutable(was.volumeMode);
  if (was.nodeAffinity) object.at('nodeAffinity').holding(spec.get('nodeAffinity')).immutable(was.nodeAffinity);
}

export const volume: KindRules = { check: checkVolume, strategy: { returnsDeleted: true } };

function checkStorageClass(object: Field, old: KubeObject | null): void {
  object
    .at('provisioner')
    .required()
    ?.named((name) => qualifiedName(name.toLowerCase()));
  object.at('reclaimPolicy').unlessZero?.oneOf('Delete Retain');
  object.at('volumeBindingMode').oneOf('Immediate WaitForFirstConsumer');
  if (!old) return;
  for (const key of ['parameters', 'provisioner', 'reclaimPolicy']) {
    if (!jsonEqual(object.get(key), old[key])) object.at(key).forbidden(`updates to ${key} are forbidden.`);
  }
  object.at('volumeBindingMode').immutable(old.volumeBindingMode);
}

export const storageClass: KindRules = { check: checkStorageClass, strategy: { returnsDeleted: true } };
