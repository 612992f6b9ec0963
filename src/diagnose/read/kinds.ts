import { ALL_FLUX_KINDS, FLUX_KINDS, isFluxKind } from '../../../model/flux/kinds.js';
import { BUILTIN_RESOURCES } from '../../../model/kubernetes/builtin/catalog.js';
import { formatApiVersion } from '../../../model/kubernetes/object.js';

/** The built-in kinds that a cluster is rebuilt with. Rows of others, such as Pods, are left out. */
const REBUILT =
  /^(?:Secret|ConfigMap|Service(?:Account)?|Namespace|Deployment|(?:Stateful|Daemon)Set|Job|CustomResourceDefinition)$/;

const KNOWN = new Map(
  [...BUILTIN_RESOURCES.filter(({ kind }) => REBUILT.test(kind)), ...ALL_FLUX_KINDS].map((each) => [each.kind, each]),
);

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
  const known = KNOWN.get(kind);
  return known && formatApiVersion(known.group, known.version);
}

export function isClusterScoped(kind: string): boolean {
  return /^(?:Namespace$|CustomResourceDefinition$|Cluster)/.test(kind);
}

/** The name for a kubectl command, with its group so that no other CRD can answer to it. */
export function resourceName(kind: string): string {
  if (isFluxKind(kind)) return `${FLUX_KINDS[kind].plural}.${FLUX_KINDS[kind].group}`;
  return KNOWN.get(kind)?.plural ?? kind.toLowerCase();
}
