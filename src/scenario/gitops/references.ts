import { FLUX_KINDS, isFluxKind } from '../../../model/flux/kinds.js';
import { groupKindOf, type KubeObject, type ObjectKey, objectKey } from '../../../model/kubernetes/object.js';
import { needsOf, WORKLOAD_KINDS } from '../../../model/kubernetes/workloads/needs.js';
import { isJsonObject, type Json, valueAt } from '../../engine/json.js';
import { dependenciesOf, isFlux, listAt, sourceKey, textAt } from './fields.js';

export interface Reference {
  readonly key: ObjectKey;
  /** `runtime`: a workload or a health check waits for it, so a chart or an operator may well create it. */
  readonly use: 'flux' | 'runtime' | 'key';
}

const UNSEARCHED = ['values', 'patches', 'postRenderers', 'substitute'];

export function isFluxObject(object: KubeObject): boolean {
  return isFluxKind(object.kind) && object.apiVersion.startsWith(`${FLUX_KINDS[object.kind].group}/`);
}

/** What must exist for the object to be applied and become Ready. */
export function referencesOf(object: KubeObject): Reference[] {
  const { namespace } = object.metadata;
  const flux = [...namespacesOf(object), ...(isFluxObject(object) ? fluxReferences(object) : [])];
  const isWorkload = WORKLOAD_KINDS.some((kind) => kind === groupKindOf(object));
  const runtime = isWorkload ? needsOf(object) : isFluxObject(object) ? healthChecksOf(object) : [];
  const decryption = isFlux(object, 'Kustomization') && textAt(object, 'spec', 'decryption', 'secretRef', 'name');
  return [
    ...flux.map((key): Reference => ({ key, use: 'flux' })),
    ...runtime.map((key): Reference => ({ key, use: 'runtime' })),
    ...(decryption ? [{ key: objectKey('Secret', namespace, decryption), use: 'key' } as const] : []),
  ];
}

function namespacesOf(object: KubeObject): ObjectKey[] {
  const ofRelease = isFlux(object, 'HelmRelease') ? ['targetNamespace', 'storageNamespace'] : [];
  const names = [object.metadata.namespace, ...ofRelease.map((field) => textAt(object, 'spec', field))];
  return names.flatMap((name) => (name ? objectKey('Namespace', '', name) : []));
}

function fluxReferences(object: KubeObject): ObjectKey[] {
  const { spec, metadata } = object;
  const sources = [
    spec?.sourceRef,
    spec?.chartRef,
    valueAt(spec, 'chart', 'spec', 'sourceRef'),
    ...listAt(spec, 'sources'),
  ];
  const values = [...listAt(spec, 'valuesFrom'), ...listAt(spec, 'postBuild', 'substituteFrom')];
  const local = (kind = '', name = ''): ObjectKey[] => (name ? [objectKey(kind, metadata.namespace, name)] : []);
  return [
    ...sources.filter(isJsonObject).map((reference) => sourceKey(object, reference)),
    ...dependenciesOf(object),
    ...values
      .filter((reference) => valueAt(reference, 'optional') !== true)
      .flatMap((reference) => local(textAt(reference, 'kind'), textAt(reference, 'name'))),
    ...secretNamesIn(spec).flatMap((name) => local('Secret', name)),
    ...local('ConfigMap', textAt(spec, 'kubeConfig', 'configMapRef', 'name')),
    ...(spec?.kubeConfig ? [] : local('ServiceAccount', textAt(spec, 'serviceAccountName'))),
  ];
}

function secretNamesIn(value: Json | undefined): string[] {
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => {
    if (/secretRef$/i.test(key)) return textAt(item, 'name') ?? [];
    return UNSEARCHED.includes(key) ? [] : secretNamesIn(item);
  });
}

function healthChecksOf(object: KubeObject): ObjectKey[] {
  return listAt(object, 'spec', 'healthChecks').map((check) => {
    const [apiVersion = 'apps/v1', kind = ''] = [textAt(check, 'apiVersion'), textAt(check, 'kind')];
    return objectKey(groupKindOf({ apiVersion, kind }), textAt(check, 'namespace'), textAt(check, 'name') ?? '');
  });
}
