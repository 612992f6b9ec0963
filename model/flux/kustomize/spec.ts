import { SECOND } from '../../../src/engine/duration.js';
import { type KubeObject, type ObjectKey, objectKey } from '../../kubernetes/object.js';
import { durationOf, intervalOf } from '../common/process-settings.js';
import { fluxGroupKind, isFluxKind } from '../kinds.js';

type Reference = { readonly kind?: string; readonly name?: string; readonly namespace?: string };
type TextMap = Readonly<Record<string, string>>;

export type PostBuild = {
  readonly substitute?: TextMap;
  readonly substituteFrom?: readonly { readonly kind: string; readonly name: string; readonly optional?: boolean }[];
  readonly substituteStrategy?: string;
};

export type KustomizationSpec = {
  readonly sourceRef?: Reference;
  readonly path?: string;
  readonly suspend?: boolean;
  readonly prune?: boolean;
  readonly force?: boolean;
  readonly dependsOn?: readonly { readonly readyExpr?: string }[];
  readonly wait?: boolean;
  readonly deletionPolicy?: string;
  readonly healthChecks?: readonly (Reference & { readonly apiVersion?: string })[];
  readonly serviceAccountName?: string;
  readonly targetNamespace?: string;
  readonly commonMetadata?: { readonly labels?: TextMap; readonly annotations?: TextMap };
  readonly postBuild?: PostBuild;
  readonly decryption?: { readonly secretRef?: Reference; readonly serviceAccountName?: string };
  readonly kubeConfig?: {
    readonly secretRef?: Reference & { readonly key?: string };
    readonly configMapRef?: Reference;
  };
};

export const KUSTOMIZATION = fluxGroupKind('Kustomization');

export function specOf(kustomization: KubeObject): KustomizationSpec {
  return (kustomization.spec ?? {}) as KustomizationSpec;
}

export function sourceKeyOf(kustomization: KubeObject): ObjectKey {
  const { kind = '', name = '', namespace } = specOf(kustomization).sourceRef ?? {};
  return objectKey(isFluxKind(kind) ? fluxGroupKind(kind) : kind, namespace || kustomization.metadata.namespace, name);
}

/** The ConfigMaps and Secrets of `substituteFrom`, in the order written. */
export function variableKeysOf(kustomization: KubeObject): ObjectKey[] {
  const references = specOf(kustomization).postBuild?.substituteFrom ?? [];
  return references.map(({ kind, name }) => objectKey(kind, kustomization.metadata.namespace, name));
}

/** The ConfigMaps and Secrets whose changes can start a reconcile. */
export function configKeysOf(kustomization: KubeObject): ObjectKey[] {
  const { decryption, kubeConfig } = specOf(kustomization);
  const named = (kind: string, reference: Reference | undefined): ObjectKey[] =>
    reference?.name ? [objectKey(kind, kustomization.metadata.namespace, reference.name)] : [];
  return [
    ...variableKeysOf(kustomization),
    ...named('Secret', decryption?.secretRef),
    ...named('Secret', kubeConfig?.secretRef),
    ...named('ConfigMap', kubeConfig?.configMapRef),
  ];
}

export const retryIntervalOf = (own: KubeObject): number => durationOf(own.spec?.retryInterval, intervalOf(own));

/** Source: kustomize-controller v1.0.1 api/v1/kustomization_types.go, GetTimeout. */
export function timeoutOf(kustomization: KubeObject): number {
  return Math.max(30 * SECOND, durationOf(kustomization.spec?.timeout, intervalOf(kustomization) - 30 * SECOND));
}
