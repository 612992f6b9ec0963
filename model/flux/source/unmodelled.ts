import { type Json, valueAt } from '../../../src/engine/json.js';
import { displayKey, type KubeObject, keyOf } from '../../kubernetes/object.js';

/** By kind and field, what the model does in place of the real thing. */
export type Gaps = Readonly<Record<string, Readonly<Record<string, string>>>>;

const SIGNED = 'signatures are taken to be valid';
export const CONNECTION = {
  certSecretRef: 'the Secret must exist, and its certificates are taken to work',
  proxySecretRef: 'the Secret must exist, and the proxy is taken to work',
};
const VALUES = 'the files are taken to exist and to merge';

export const SOURCE_GAPS: Gaps = {
  GitRepository: {
    ...CONNECTION,
    verify: SIGNED,
    recurseSubmodules: 'submodules are taken to clone, and to add no files',
    'ref.commit': "it is taken to be the remote's first commit",
  },
  HelmRepository: { certSecretRef: CONNECTION.certSecretRef },
  HelmChart: { verify: SIGNED, valuesFiles: VALUES, valuesFile: VALUES },
  OCIRepository: {
    ...CONNECTION,
    verify: SIGNED,
    layerSelector: 'the layer is taken to exist',
    'ref.digest': 'it is taken to be what was pushed first',
  },
  Bucket: { ...CONNECTION, sts: 'the token service is taken to work' },
  ArtifactGenerator: {
    pathPattern: 'each artifact is generated once, under its name as written',
    'artifacts.copy.strategy': 'a later copy replaces a file of the same name',
  },
};

function isSet(value: Json | undefined, path: readonly string[]): boolean {
  if (Array.isArray(value)) return value.some((item) => isSet(item, path));
  const [field, ...rest] = path;
  return field === undefined ? Boolean(value) : isSet(valueAt(value, field), rest);
}

export function gapsIn(gaps: Gaps, manifest: KubeObject): string[] {
  if (!manifest.apiVersion.includes('.fluxcd.io/') || !Object.hasOwn(gaps, manifest.kind)) return [];
  return Object.entries(gaps[manifest.kind] ?? {})
    .filter(([field]) => isSet(manifest.spec, field.split('.')))
    .map(([field, instead]) => `${displayKey(keyOf(manifest))}: spec.${field} is not modelled; ${instead}.`);
}
