// Source: fluxcd/pkg ssa/v0.76.1, ssa/normalize and ssa/manager_apply.go (the drift ignore rules).
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { type KubeObject, keyOf, parseApiVersion, parseKey } from '../../kubernetes/object.js';
import {
  asList,
  asObject,
  entriesOf,
  isList,
  mapFields,
  own,
  withFields,
  withPath,
} from '../../kubernetes/plain-data.js';
import type { Client } from '../../runtime/client.js';
import { pathsIgnoredBy } from '../common/installer.js';

const spoiltLabel = ({ metadata }: KubeObject): string | undefined =>
  entriesOf(asObject(metadata.labels)).find(([, value]) => value !== null && typeof value !== 'string')?.[0];

/**
 * The labels to which the controller adds its own. One value that is not a string makes it see none at all.
 * Source: kubernetes/apimachinery v0.34.3, pkg/apis/meta/v1/unstructured/unstructured.go, `GetLabels`.
 */
export function readableLabels(manifest: KubeObject): Readonly<Record<string, string>> {
  const labels = spoiltLabel(manifest) === undefined ? asObject(manifest.metadata.labels) : {};
  return mapFields(labels, (value) => value ?? '') as Record<string, string>;
}

export function warnOfLostLabels(client: Client, manifests: readonly KubeObject[]): void {
  for (const manifest of manifests) {
    const label = spoiltLabel(manifest);
    if (label)
      client.warn(`The label ${label} is not a string, so kustomize-controller drops all its labels.`, keyOf(manifest));
  }
}

/** Measured on kustomize 5: a build turns each annotation into text, and leaves labels alone. */
export function withTextAnnotations(manifest: KubeObject): KubeObject {
  const { annotations } = manifest.metadata;
  const asText = (value: Json): string => (value !== null && typeof value === 'object' ? '' : String(value));
  return isJsonObject(annotations)
    ? withPath(manifest, ['metadata', 'annotations'], mapFields(annotations, asText))
    : manifest;
}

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
  return pathsIgnoredBy(
    kustomization.spec?.ignore,
    { ...parseApiVersion(manifest.apiVersion), kind, namespace, name },
    manifest.metadata,
  );
}

function adopt(wanted: Json | undefined, live: Json | undefined, [step, ...rest]: readonly string[]): Json | undefined {
  if (step === undefined) return live;
  if (isList(wanted)) {
    return wanted.map((item, at) => (String(at) === step ? (adopt(item, asList(live)[at], rest) ?? item) : item));
  }
  if (!isJsonObject(wanted)) return wanted;
  return withFields(wanted, { [step]: adopt(own(wanted, step), own(asObject(live), step), rest) });
}
