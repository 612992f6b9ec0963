// Source: kubernetes/kubernetes v1.34.3, pkg/apis/core/validation/validation.go.
import type { Json } from '../../../../src/engine/json.js';
import { labelName, type NameRule, subdomainName } from '../../schema/validate-metadata.js';
import { thousandthsOf } from '../quantity.js';
import { checkFieldReference, checkResourceReference } from './environment.js';
import { type Field, repeats } from './field.js';
import { checkAnnotations, checkLabels, checkSelector, descendingPath, noBacksteps } from './formats.js';
import { checkNodeSelector } from './scheduling.js';

/** In the order in which the server looks at them. It blames all but the first. */
const SOURCES =
  'emptyDir hostPath gitRepo gcePersistentDisk awsElasticBlockStore secret nfs iscsi glusterfs flocker ' +
  'persistentVolumeClaim rbd cinder cephfs quobyte downwardAPI fc flexVolume configMap azureFile vsphereVolume ' +
  'photonPersistentDisk portworxVolume azureDisk storageos projected scaleIO csi ephemeral image';
const HOST_PATH_TYPES = ' BlockDevice CharDevice Directory DirectoryOrCreate File FileOrCreate Socket';
const VOLUME_FIELDS = 'metadata.annotations metadata.labels metadata.name metadata.namespace metadata.uid';
const ACCESS_MODES = 'ReadOnlyMany ReadWriteMany ReadWriteOnce ReadWriteOncePod';

const fileName: NameRule = (path) => [
  ...descendingPath(path),
  ...(/^\.\.(?!\/)/.test(path) ? ["must not start with '..'"] : []),
];

function checkMode(mode: Field): void {
  mode.between(0, 0o777, 'must be a number between 0 and 0777 (octal), both inclusive');
}

function checkKeyToPath(item: Field): void {
  item.at('key').required();
  item.at('path').required()?.named(fileName);
  checkMode(item.at('mode'));
}

function checkDownwardFile(file: Field): void {
  file.at('path').required()?.named(fileName);
  const [field, resource] = [file.at('fieldRef').ifSet, file.at('resourceFieldRef').ifSet];
  if (field) checkFieldReference(field, VOLUME_FIELDS);
  else if (resource) checkResourceReference(resource, true);
  else file.missing('one of fieldRef and resourceFieldRef is required');
  if (field && resource) file.invalid('fieldRef and resourceFieldRef can not be specified simultaneously', 'resource');
  checkMode(file.at('mode'));
}

const ofKeys = (name: string) => (source: Field) => {
  source.at(name).required();
  checkMode(source.at('defaultMode'));
  source.at('items').items.forEach(checkKeyToPath);
};

function checkProjected(projected: Field): void {
  checkMode(projected.at('defaultMode'));
  const paths = new Set<Json>();
  const claimPath = (item: Field, blamed: Json | undefined): void => {
    const { text } = item.at('path');
    if (text && repeats(paths, text)) projected.invalid('conflicting duplicate paths', blamed ?? '');
  };
  for (const source of projected.at('sources').items) {
    for (const keys of source.present('secret configMap')) {
      keys.at('name').required();
      for (const item of keys.at('items').items) {
        checkKeyToPath(item);
        claimPath(item, keys.get('name'));
      }
    }
    for (const item of source.at('downwardAPI', 'items').items) {
      checkDownwardFile(source.at('downwardAPI').holding(item.value));
      claimPath(item, item.get('path'));
    }
    for (const token of source.present('serviceAccountToken')) {
      token.at('expirationSeconds').between(600, Infinity, 'may not specify a duration less than 10 minutes');
      token.at('expirationSeconds').between(-Infinity, 2 ** 32, 'may not specify a duration larger than 2^32 seconds');
      projected.at('path').holding(token.get('path')).required()?.named(fileName);
    }
    if (source.keys.length > 1) source.forbidden('may not specify more than 1 volume type per source');
  }
}

const SOURCE_CHECKS: Readonly<Record<string, (source: Field) => void>> = {
  emptyDir: (source) => {
    const limit = source.at('sizeLimit');
    if (thousandthsOf(limit.value) < 0n) limit.forbidden('SizeLimit field must be a valid resource quantity');
  },
  hostPath: (source) => {
    if (source.at('path').required()) {
      source.at('path').named(noBacksteps);
      source.at('type').oneOf(HOST_PATH_TYPES);
    }
  },
  secret: ofKeys('secretName'),
  configMap: ofKeys('name'),
  nfs: (source) => {
    source.at('server').required();
    source.at('path').required();
    if (!source.at('path').text.startsWith('/')) source.at('path').invalid('must be an absolute path');
  },
  persistentVolumeClaim: (source) => source.at('claimName').required(),
  downwardAPI: (source) => {
    checkMode(source.at('defaultMode'));
    for (const { value } of source.at('items').items) checkDownwardFile(source.holding(value));
  },
  projected: checkProjected,
  csi: (source) => {
    source.at('driver').required();
    source.at('driver').named((name) => subdomainName(name.toLowerCase()));
    source.at('nodePublishSecretRef').ifSet?.at('name').required();
  },
  ephemeral: (source) => {
    const template = source.at('volumeClaimTemplate').required();
    if (!template) return;
    const metadata = template.at('metadata');
    checkAnnotations(metadata.at('annotations'));
    checkLabels(metadata.at('labels'));
    for (const field of metadata.present('name generateName namespace finalizers')) field.forbidden('cannot be set');
    checkClaimSpec(template.at('spec'));
  },
};

/** Gives the valid volumes by name. A mount of any other is refused too. */
export function checkVolumes(volumes: Field): Map<string, Field> {
  const valid = new Map<string, Field>();
  for (const volume of volumes.items) {
    const before = volume.causeCount;
    const [type = '', ...others] = SOURCES.split(' ').filter((source) => volume.get(source));
    SOURCE_CHECKS[type]?.(volume.at(type));
    for (const other of others) volume.at(other).forbidden('may not specify more than 1 volume type');
    const name = volume.at('name');
    name.required()?.named(labelName);
    if (valid.has(name.text)) name.duplicate();
    if (volume.causeCount === before) valid.set(name.text, volume);
  }
  return valid;
}

export function checkMounts(container: Field, volumes: ReadonlyMap<string, Field>): void {
  const mounts = container.at('volumeMounts');
  const paths = new Set<Json>();
  for (const mount of mounts.items) {
    const [name, path] = [mount.at('name'), mount.at('mountPath')];
    name.required();
    if (!volumes.has(name.text)) name.notFound();
    path.required();
    if (repeats(paths, path.text)) path.invalid('must be unique');
    // The server names these fields without the index of the mount.
    const unindexed = mounts.holding(mount.value);
    unindexed.at('subPath').named(descendingPath);
    if (mount.get('subPath')) mount.at('subPathExpr').ifSet?.invalid('subPathExpr and subPath are mutually exclusive');
    unindexed.at('subPathExpr').named(descendingPath);
    const propagation = unindexed.at('mountPropagation');
    propagation.ifSet?.oneOf('Bidirectional HostToContainer None');
    if (propagation.text === 'Bidirectional' && !container.get('securityContext', 'privileged')) {
      propagation.forbidden('Bidirectional mount propagation is available only to privileged containers');
    }
    const recursive = unindexed.at('recursiveReadOnly').ifSet;
    if (recursive?.oneOf('Disabled Enabled IfPossible') && recursive.text !== 'Disabled' && !mount.get('readOnly')) {
      recursive.forbidden('may only be specified when readOnly is true');
    }
  }
  for (const device of container.at('volumeDevices').items) {
    const name = device.at('name');
    const volume = volumes.get(name.text);
    name.required();
    if (!volume) name.notFound();
    else if (volume.present('persistentVolumeClaim ephemeral').length === 0) {
      name.invalid('can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode');
    }
    device.at('devicePath').required();
  }
}

function checkAccessModes(modes: Field): void {
  const known = new Set(modes.items.flatMap(({ text }) => (modes.holding(text).oneOf(ACCESS_MODES) ? text : [])));
  if (known.has('ReadWriteOncePod') && known.size > 1) {
    modes.forbidden('may not use ReadWriteOncePod with other access modes');
  }
}

/** The fields of a PersistentVolume that say where its data is, in the order in which the server looks at them. */
export const PERSISTENT_SOURCES =
  'hostPath gcePersistentDisk awsElasticBlockStore glusterfs flocker nfs rbd quobyte cephfs iscsi cinder fc ' +
  'flexVolume azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk scaleIO local storageos csi';

function checkPersistentSource(spec: Field): void {
  const [type, ...others] = PERSISTENT_SOURCES.split(' ').filter((source) => spec.get(source));
  if (!type) spec.missing('must specify a volume type');
  else SOURCE_CHECKS[type]?.(spec.at(type));
  if (type === 'csi') spec.at('csi', 'volumeHandle').required();
  if (type === 'local') {
    spec.at('local', 'path').required()?.named(noBacksteps);
    spec.at('nodeAffinity').required('Local volume requires node affinity');
  }
  for (const other of others) spec.at(other).forbidden('may not specify more than 1 volume type');
}

export function checkVolumeSpec(spec: Field): void {
  spec.at('accessModes').required();
  checkAccessModes(spec.at('accessModes'));
  const capacity = spec.at('capacity');
  if (capacity.keys.length === 0) capacity.missing();
  if (capacity.keys.join() !== 'storage') capacity.unsupported(['storage']);
  const storage = capacity.entry('storage').ifSet;
  if (storage && thousandthsOf(storage.value) <= 0n) storage.invalid('must be greater than zero');
  spec.at('persistentVolumeReclaimPolicy').unlessZero?.oneOf('Delete Recycle Retain');
  const affinity = spec.at('nodeAffinity').ifSet?.at('required').required('must specify required node constraints');
  if (affinity) checkNodeSelector(affinity);
  checkPersistentSource(spec);
  spec.at('storageClassName').unlessZero?.named(subdomainName);
  spec.at('volumeMode').oneOf('Block Filesystem');
}

export function checkClaimSpec(spec: Field): void {
  spec.at('accessModes').required('at least 1 access mode is required');
  checkSelector(spec.at('selector'));
  checkAccessModes(spec.at('accessModes'));
  const storage = spec
    .at('resources')
    .entry('storage')
    .holding(spec.get('resources', 'requests', 'storage'));
  if (storage.required() && thousandthsOf(storage.value) <= 0n) storage.invalid('must be greater than zero');
  spec.at('storageClassName').unlessZero?.named(subdomainName);
  spec.at('volumeMode').oneOf('Block Filesystem');
  const sources = spec.present('dataSource dataSourceRef');
  for (const source of sources) {
    source.at('name').required();
    source.at('kind').required();
    if (source.get('apiGroup')) source.at('apiGroup').named(subdomainName);
    else if (source.get('kind') !== 'PersistentVolumeClaim') {
      source.invalid("must be 'PersistentVolumeClaim' when referencing the default apiGroup", source.get('kind'));
    }
  }
  const [source, reference] = sources;
  if (reference && ['apiGroup', 'kind', 'name'].some((key) => source?.get(key) !== reference.get(key))) {
    spec.invalid('must match dataSourceRef', {});
  }
  spec.at('volumeAttributesClassName').unlessZero?.named(subdomainName);
}
