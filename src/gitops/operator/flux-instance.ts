// What Flux Operator installs for a FluxInstance. Source: controlplaneio-fluxcd/flux-operator v0.58.1,
// internal/builder/{templates,profiles,components,workload_identity}.go and internal/controller/fluxinstance_controller.go.
import { OverlayError, withPatches } from '../../../model/flux/common/transformers.js';
import { textAt } from '../../../model/flux/kinds/references.js';
import { fluxApiVersion, isFluxKind } from '../../../model/flux/kinds.js';
import { FLUX_INSTANCE } from '../../../model/flux/operator/kinds.js';
import { CONTROLLERS } from '../../../model/flux/releases.js';
import { groupKindOf, type KubeObject } from '../../../model/kubernetes/object.js';
import { asObject } from '../../../model/kubernetes/plain-data.js';
import { memoize } from '../../engine/collections.js';
import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { componentDeployment } from '../build/installation.js';
import { isFlux, listAt } from '../read/fields.js';
import type { Located } from '../read/manifests.js';

const DEFAULT_COMPONENTS = ['source-controller', 'kustomize-controller', 'helm-controller', 'notification-controller'];
const APPLIERS = ['kustomize-controller', 'helm-controller'];
const CHART = 'flux-instance';

export interface Instance {
  /** The FluxInstance, or the release of the chart that makes it. */
  readonly written: Located;
  readonly deployments: readonly Located[];
  readonly sync?: { readonly source: Located; readonly root: Located };
  /** Why it is not known what the operator makes of it. */
  readonly gaps: readonly string[];
}

/** The chart's values are the spec, under another key. Source: controlplaneio-fluxcd/charts, charts/flux-instance. */
function specOf(manifest: KubeObject): JsonObject | undefined {
  if (groupKindOf(manifest) === FLUX_INSTANCE) return manifest.spec;
  const { spec } = manifest;
  const values = valueAt(spec, 'values', 'instance');
  const chart = textAt(spec, 'chart', 'spec', 'chart') ?? textAt(spec, 'chartRef', 'name');
  const isWhole = isFlux(manifest, 'HelmRelease') && chart === CHART && listAt(spec, 'valuesFrom').length === 0;
  return isWhole && isJsonObject(values) && !spec?.kubeConfig ? values : undefined;
}

/** The cluster's FluxInstance. The operator allows one. */
export function instanceIn(objects: readonly Located[]): Instance | undefined {
  const written = objects.findLast(({ manifest }) => specOf(manifest));
  return written && expanded(written);
}

const expanded = memoize((written: Located): Instance => {
  const { manifest, location } = written;
  const spec = specOf(manifest) ?? {};
  const namespace = textAt(manifest.spec, 'targetNamespace') ?? manifest.metadata.namespace ?? 'flux-system';
  const named = listAt(spec, 'components').map(String);
  const components = named.length > 0 ? named : DEFAULT_COMPONENTS;
  const version = String(valueAt(spec, 'distribution', 'version') ?? '2.x');
  const gaps = components
    .filter((name) => !CONTROLLERS.some((known) => known === name))
    .map((name) => `the operator knows no component "${name}"`);
  let made: readonly KubeObject[] = [
    ...components.map((name) => componentDeployment(name, flagsFor(name, spec, components), version)),
    ...syncOf(spec, namespace),
  ];
  for (const [index, patch] of listAt(spec, 'kustomize', 'patches').entries()) {
    try {
      made = withPatches(made, [patch]);
    } catch (error) {
      if (!(error instanceof OverlayError)) throw error;
      // Only a part of the operator's manifests is here, so the patch may well fit the rest.
      const isOurs = /Deployment|Kustomization|Repository|Bucket/.test(textAt(patch, 'target', 'kind') ?? '');
      if (isOurs) gaps.push(`its patch ${index + 1} could not be applied to what is known of Flux's manifests`);
    }
  }
  const located = made.map((one) => ({ manifest: one, location }));
  const [source, root] = located.filter((one) => one.manifest.kind !== 'Deployment');
  const deployments = located.filter((one) => one.manifest.kind === 'Deployment');
  return { written, deployments, sync: source && root && { source, root }, gaps };
});

/** The flags of the operator's profiles that the models read. */
function flagsFor(name: string, spec: JsonObject, components: readonly string[]): string[] {
  const { size, multitenant, tenantDefaultServiceAccount, objectLevelWorkloadIdentity } = asObject(spec.cluster);
  const isApplier = APPLIERS.includes(name);
  const flags = [
    isApplier && size && `--requeue-dependency=${size === 'small' ? '10s' : '5s'}`,
    multitenant && name !== 'source-controller' && '--no-cross-namespace-refs=true',
    multitenant && name === 'kustomize-controller' && '--no-remote-bases=true',
    multitenant && isApplier && `--default-service-account=${tenantDefaultServiceAccount || 'default'}`,
    isApplier && components.includes('source-watcher') && '--feature-gates=ExternalArtifact=true',
    objectLevelWorkloadIdentity && name !== 'source-watcher' && '--feature-gates=ObjectLevelWorkloadIdentity=true',
  ];
  return flags.filter((flag) => typeof flag === 'string' && flag !== '') as string[];
}

function syncOf(spec: JsonObject, namespace: string): KubeObject[] {
  const {
    kind = 'GitRepository',
    name = namespace,
    url,
    ref,
    path,
    pullSecret,
    provider,
    interval,
  } = asObject(spec.sync);
  if (typeof kind !== 'string' || !isFluxKind(kind) || !url) return [];
  const address: Record<string, JsonObject> = {
    GitRepository: { url, ref: { name: ref ?? 'refs/heads/main' } },
    OCIRepository: { url, ref: { tag: ref ?? 'latest' } },
    Bucket: { endpoint: url, bucketName: ref },
  };
  const metadata = { name: String(name), namespace };
  const access = { ...(pullSecret && { secretRef: { name: pullSecret } }), ...(provider && { provider }) };
  const account: Json | undefined = valueAt(spec, 'cluster', 'multitenant') ? 'kustomize-controller' : undefined;
  return [
    {
      apiVersion: fluxApiVersion(kind),
      kind,
      metadata,
      spec: { interval: interval || '1m0s', ...address[kind], ...access },
    },
    {
      apiVersion: fluxApiVersion('Kustomization'),
      kind: 'Kustomization',
      metadata,
      spec: {
        interval: '10m0s',
        path,
        prune: true,
        sourceRef: { kind, name },
        ...(account && { serviceAccountName: account }),
      },
    },
  ];
}
