// Source: the deprecated API migration guide of Kubernetes 1.34.

import { type KubeObject, parseApiVersion } from '../object.js';
import { BUILTIN_RESOURCES } from './catalog.js';

/** The groups of other Kubernetes releases than the one modelled. */
export const OTHER_GROUPS = ['extensions'];

/** These had a beta version after Kubernetes 1.26. All other betas of today's kinds were gone by then. */
const LATE_GROUPS = ['flowcontrol.apiserver.k8s.io', 'resource.k8s.io', 'storage.k8s.io', 'authentication.k8s.io'];
const LATE_KINDS = /^(IPAddress|ServiceCIDR|ValidatingAdmissionPolicy(Binding)?)$/;

/** Where the modelled server has a built-in kind only in other versions: which clusters serve this one. */
export function otherVersionOf({ apiVersion, kind }: KubeObject): 'none' | 'up to 1.25' | 'later ones' | undefined {
  const { group, version } = parseApiVersion(apiVersion);
  const served = BUILTIN_RESOURCES.filter(
    (each) => each.kind === kind && (each.group === group || OTHER_GROUPS.includes(group)),
  );
  if (served.length === 0 || served.some((each) => each.group === group && each.version === version)) return undefined;
  if (!/^v\d+(alpha|beta)\d+$/.test(version)) return 'none';
  return LATE_GROUPS.includes(group) || LATE_KINDS.test(kind) ? 'later ones' : 'up to 1.25';
}

/** Releases before 1.25 had it. */
const FORMER_KINDS = ['PodSecurityPolicy'];

/**
 * Whether no cluster has the kind in that group. A CRD's group has a dot, and the groups without one get no new kinds.
 * Kubernetes' other groups do get some, but none with the name of a kind from elsewhere.
 */
export function isInWrongGroup({ apiVersion, kind }: KubeObject): boolean {
  const { group } = parseApiVersion(apiVersion);
  const homes = BUILTIN_RESOURCES.filter((each) => each.kind === kind).map((each) => each.group);
  if (homes.includes(group) || OTHER_GROUPS.includes(group) || FORMER_KINDS.includes(kind)) return false;
  return !group.includes('.') || (homes.length > 0 && BUILTIN_RESOURCES.some((each) => each.group === group));
}
