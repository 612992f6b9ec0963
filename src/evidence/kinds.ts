import { FLUX_KINDS, fluxApiVersion, isFluxKind } from '../../model/flux/kinds.js';

interface Known {
  readonly apiVersion: string;
  readonly plural: string;
  readonly shortNames: readonly string[];
  readonly clusterScoped?: boolean;
}

const BUILT_IN: Readonly<Record<string, Known>> = {
  Secret: { apiVersion: 'v1', plural: 'secrets', shortNames: [] },
  ConfigMap: { apiVersion: 'v1', plural: 'configmaps', shortNames: ['cm'] },
  ServiceAccount: { apiVersion: 'v1', plural: 'serviceaccounts', shortNames: ['sa'] },
  Service: { apiVersion: 'v1', plural: 'services', shortNames: ['svc'] },
  Namespace: { apiVersion: 'v1', plural: 'namespaces', shortNames: ['ns'], clusterScoped: true },
  Deployment: { apiVersion: 'apps/v1', plural: 'deployments', shortNames: ['deploy'] },
  StatefulSet: { apiVersion: 'apps/v1', plural: 'statefulsets', shortNames: ['sts'] },
  DaemonSet: { apiVersion: 'apps/v1', plural: 'daemonsets', shortNames: ['ds'] },
  Job: { apiVersion: 'batch/v1', plural: 'jobs', shortNames: [] },
  CustomResourceDefinition: {
    apiVersion: 'apiextensions.k8s.io/v1',
    plural: 'customresourcedefinitions',
    shortNames: ['crd', 'crds'],
    clusterScoped: true,
  },
};

const KNOWN = new Map<string, Known>(Object.entries(BUILT_IN));
for (const [kind, { plural, shortNames }] of Object.entries(FLUX_KINDS)) {
  if (isFluxKind(kind)) KNOWN.set(kind, { apiVersion: fluxApiVersion(kind), plural, shortNames });
}

const BY_ALIAS = new Map(
  [...KNOWN].flatMap(([kind, { plural, shortNames }]) =>
    [kind.toLowerCase(), plural, ...shortNames].map((alias) => [alias, kind] as const),
  ),
);

/** The kind that `hr`, `helmreleases` or `helmrelease.helm.toolkit.fluxcd.io` stands for. */
export function kindNamed(resource: string): string | undefined {
  const [name = '', ...rest] = resource.toLowerCase().split('.');
  const kind = BY_ALIAS.get(name);
  const foreign = kind !== undefined && isFluxKind(kind) && rest.length > 2 && !resource.endsWith('fluxcd.io');
  return foreign ? undefined : kind;
}

export function apiVersionOf(kind: string): string | undefined {
  return KNOWN.get(kind)?.apiVersion;
}

export function isClusterScoped(kind: string): boolean {
  return KNOWN.get(kind)?.clusterScoped === true || kind.startsWith('Cluster');
}

/** The name for a kubectl command, with its group so that no other CRD can answer to it. */
export function resourceName(kind: string): string {
  if (isFluxKind(kind)) return `${FLUX_KINDS[kind].plural}.${FLUX_KINDS[kind].group}`;
  return KNOWN.get(kind)?.plural ?? kind.toLowerCase();
}
