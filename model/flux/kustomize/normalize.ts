// Source: fluxcd/pkg ssa/v0.76.1, ssa/normalize and ssa/manager_apply.go (the drift ignore rules).
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { type KubeObject, keyOf, parseApiVersion, parseKey } from '../../kubernetes/object.js';
import { asList, asObject, entriesOf, isList, own, withFields } from '../../kubernetes/plain-data.js';
import { pathsIgnoredBy } from '../common/installer.js';

export function withStringDataAsData(manifest: KubeObject): KubeObject {
  if (manifest.kind !== 'Secret' || !isJsonObject(manifest.stringData)) return manifest;
  const encoded = entriesOf(manifest.stringData).map(([key, text]) => [key, Buffer.from(`${text}`).toString('base64')]);
  return withFields(manifest, {
    stringData: undefined,
    data: { ...asObject(manifest.data), ...Object.fromEntries(encoded) },
  });
}

/** The manifest with the live object's values wherever `spec.ignore` tolerates drift. */
export const withIgnoredAdopted = (manifest: KubeObject, live: KubeObject, kustomization: KubeObject): KubeObject =>
  ignoredPaths(manifest, kustomization).reduce((object, path) => adopt(object, live, path) as KubeObject, manifest);

export function ignoredPaths(manifest: KubeObject, kustomization: KubeObject): string[][] {
  const { kind, namespace, name } = parseKey(keyOf(manifest));
  return pathsIgnoredBy(kustomization.spec?.ignore, { ...parseApiVersion(manifest.apiVersion), kind, namespace, name });
}

function adopt(wanted: Json | undefined, live: Json | undefined, [step, ...rest]: readonly string[]): Json | undefined {
  if (step === undefined) return live;
  if (isList(wanted)) {
    return wanted.map((item, at) => (String(at) === step ? (adopt(item, asList(live)[at], rest) ?? item) : item));
  }
  if (!isJsonObject(wanted)) return wanted;
  return withFields(wanted, { [step]: adopt(own(wanted, step), own(asObject(live), step), rest) });
}
