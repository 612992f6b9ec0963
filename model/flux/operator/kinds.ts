// The kinds of Flux Operator. Source: controlplaneio-fluxcd/flux-operator v0.58.1, api/v1.
import { groupKindOf, type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { asList, asObject } from '../../kubernetes/plain-data.js';

/** The name of its process, and of its field manager. */
export const OPERATOR = 'flux-operator';
export const OPERATOR_GROUP = 'fluxcd.controlplane.io';
export const RESOURCE_SET = `ResourceSet.${OPERATOR_GROUP}`;
export const INPUT_PROVIDER = `ResourceSetInputProvider.${OPERATOR_GROUP}`;
export const FLUX_INSTANCE = `FluxInstance.${OPERATOR_GROUP}`;
/** Marks an expanded object with the index of its step. The model removes it before the object is applied. */
export const STEP = 'stuckcheck/step';

export const isResourceSet = (object: KubeObject): boolean => groupKindOf(object) === RESOURCE_SET;

/** The value of the annotation `fluxcd.controlplane.io/<key>`. */
export const optionOf = ({ metadata }: KubeObject, key: string): string | undefined =>
  metadata.annotations?.[`${OPERATOR_GROUP}/${key}`];

export const isDisabled = (object: KubeObject): boolean => optionOf(object, 'reconcile')?.toLowerCase() === 'disabled';

/** The ConfigMap or Secret whose data the operator copies into this one. */
export function copiedFrom(manifest: KubeObject): ObjectKey | undefined {
  const source = optionOf(manifest, 'copyFrom');
  const isCopy = source !== undefined && ['ConfigMap', 'Secret'].includes(groupKindOf(manifest));
  return isCopy ? `${manifest.kind}/${source}` : undefined;
}

export interface Dependency {
  readonly key: ObjectKey;
  readonly apiVersion: string;
  readonly ready: boolean;
  readonly readyExpr?: string;
}

export function dependenciesOf(resourceSet: KubeObject): Dependency[] {
  return asList(resourceSet.spec?.dependsOn).map((entry) => {
    const { apiVersion = '', kind = '', namespace, name = '', ready, readyExpr } = asObject(entry);
    const groupKind = groupKindOf({ apiVersion: String(apiVersion), kind: String(kind) });
    const key = objectKey(groupKind, namespace ? String(namespace) : '', String(name));
    return {
      key,
      apiVersion: String(apiVersion),
      ready: ready === true,
      readyExpr: readyExpr ? String(readyExpr) : undefined,
    };
  });
}

/** The input providers that it names. Those that a selector picks need not exist. */
export const namedProvidersOf = ({ metadata, spec }: KubeObject): ObjectKey[] =>
  asList(spec?.inputsFrom).flatMap((entry) => {
    const { name } = asObject(entry);
    return name ? [objectKey(INPUT_PROVIDER, metadata.namespace, String(name))] : [];
  });
