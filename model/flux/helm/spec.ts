import { createHash } from 'node:crypto';
import { MINUTE } from '../../../src/engine/duration.js';
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { asList, asObject } from '../../kubernetes/plain-data.js';
import { durationOf } from '../common/process-settings.js';
import { textAt } from '../kinds/references.js';
import { createdBy, fluxGroupKind, isFluxKind } from '../kinds.js';

export type Verb = 'install' | 'upgrade' | 'rollback' | 'uninstall' | 'test';

export const HELM_RELEASE = fluxGroupKind('HelmRelease');
export const HELM_CHART = fluxGroupKind('HelmChart');
export const ATOMIC_CONTROLLER = 'helmrelease';
export const MAX_NAME_LENGTH = 53;

export const field = (object: KubeObject, ...path: readonly string[]): Json | undefined =>
  valueAt(object.spec, ...path);
export const isOn = (object: KubeObject, ...path: readonly string[]): boolean => field(object, ...path) === true;
export const entries = (object: KubeObject, ...path: readonly string[]): JsonObject[] =>
  asList(field(object, ...path)).map(asObject);

export const namespaceOf = (object: KubeObject): string => object.metadata.namespace ?? '';
export const targetNamespace = (object: KubeObject): string =>
  textAt(object.spec, 'targetNamespace') ?? namespaceOf(object);
export const storageNamespace = (object: KubeObject): string =>
  textAt(object.spec, 'storageNamespace') ?? namespaceOf(object);

export function releaseName(object: KubeObject): string {
  const composed = [textAt(object.spec, 'targetNamespace'), object.metadata.name].filter(Boolean).join('-');
  return textAt(object.spec, 'releaseName') ?? composed;
}

/** Source: v0.37.0 internal/release/name.go. */
export function shortReleaseName(object: KubeObject): string {
  const name = releaseName(object);
  if (name.length <= MAX_NAME_LENGTH) return name;
  return `${name.slice(0, 40)}-${createHash('sha256').update(name).digest('hex').slice(0, 12)}`;
}

export const actionTimeout = (object: KubeObject, action: string): number =>
  durationOf(field(object, action, 'timeout') ?? field(object, 'timeout'), 5 * MINUTE);

/** The HelmChart that the template asks for, in the namespace of its source. */
export const templateKey = (object: KubeObject): ObjectKey | undefined => createdBy(object)[0];

/** The object whose artifact is the chart. */
export function sourceKey(object: KubeObject): ObjectKey | undefined {
  const { kind, namespace, name } = asObject(field(object, 'chartRef'));
  if (typeof kind !== 'string' || !isFluxKind(kind)) return templateKey(object);
  return objectKey(fluxGroupKind(kind), textAt(namespace) ?? namespaceOf(object), String(name));
}

export const valuesKey = (object: KubeObject, { kind, name }: JsonObject): ObjectKey =>
  objectKey(String(kind), namespaceOf(object), String(name));

/** The Secret or ConfigMap that describes another cluster. */
export function kubeConfigKey(object: KubeObject): ObjectKey | undefined {
  const secret = textAt(object.spec, 'kubeConfig', 'secretRef', 'name');
  const name = secret ?? textAt(object.spec, 'kubeConfig', 'configMapRef', 'name');
  return name && objectKey(secret ? 'Secret' : 'ConfigMap', namespaceOf(object), name);
}

/** The values that a template such as `{Verb}Failed` takes. */
export const spelt = (verb: Verb) => ({ verb, Verb: verb.replace(/^./, (first) => first.toUpperCase()) });

export const detectsDrift = (object: KubeObject): boolean =>
  ['enabled', 'warn'].includes(String(field(object, 'driftDetection', 'mode')));
