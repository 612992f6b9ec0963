import { FLUX_KINDS, type FluxKind } from '../../../model/flux/kinds.js';
import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { WORKLOAD_KINDS } from '../../../model/kubernetes/workloads/needs.js';
import { groupBy, memoize } from '../../engine/collections.js';
import { valueAt } from '../../engine/json.js';
import {
  type ClusterEvidence,
  installs,
  isFluxKey,
  keyFor,
  liveAt,
  liveOf,
  type ObjectEvidence,
} from '../read/cluster-evidence.js';
import { itemsAt, stringAt } from '../read/values.js';
import { objectsNamedIn } from './errors.js';
import { referencesOf } from './references.js';

const MOST_MEMBERS = 3;

export const isWorkloadKey = (key: ObjectKey): boolean => WORKLOAD_KINDS.some((kind) => key.startsWith(`${kind}/`));

/** The namespace that a Kustomization or a release installs into. */
export function homeOf({ metadata, spec }: KubeObject): string {
  return stringAt(spec, 'targetNamespace') ?? metadata.namespace ?? 'default';
}

/** What a Kustomization or a release installs: first what its messages and health checks name, then what it labelled. */
export function membersOf(cluster: ClusterEvidence, owner: KubeObject, errors: readonly string[]): ObjectKey[] {
  const key = keyOf(owner);
  if (!installs(key)) return [];
  const referred = new Set(referencesOf({ ...owner, spec: { ...owner.spec, healthChecks: [] } }));
  const checked = referencesOf(owner).filter((other) => !referred.has(other));
  const named = objectsNamedIn(errors, homeOf(owner)).filter(
    (other) => !referred.has(other) && !/^(?:Namespace\/|ServiceAccount\/|HelmChart\.)/.test(other),
  );
  const own = [...checked, ...named].filter(
    (other) => other !== key && (applierOf(cluster.objects.get(other)) ?? key) === key,
  );
  const labelled =
    errors.length > 0 && own.length === 0 ? (labelledBy(cluster).get(key) ?? []).map(({ key }) => key) : [];
  const members = new Set([...own, ...labelled.filter((other) => other !== key && !referred.has(other))]);
  return [...members].slice(0, MOST_MEMBERS);
}

/** The objects that are not ready, by what installed them. */
const labelledBy = memoize((cluster: ClusterEvidence) =>
  groupBy([...cluster.objects.values()].filter(isUnready), (evidence) => installerOf(cluster, evidence)),
);

/** A Flux object is a case of its own, and counts as a member only of a Kustomization that waits for it. */
function installerOf(cluster: ClusterEvidence, evidence: ObjectEvidence): ObjectKey | undefined {
  if (!isFluxKey(evidence.key)) return labelledOwner(evidence, FLUX_KINDS.HelmRelease) ?? applierOf(evidence);
  const applier = applierOf(evidence);
  return valueAt(liveAt(cluster, applier)?.object, 'spec', 'wait') === true ? applier : undefined;
}

export function isUnready(evidence: ObjectEvidence | undefined): boolean {
  if (!evidence) return true;
  const conditions = itemsAt(liveOf(evidence)?.object, 'status', 'conditions');
  const done = conditions.some(
    ({ type, status }) => ['Available', 'Complete', 'Ready'].includes(String(type)) && status === 'True',
  );
  return !done && (isWorkloadKey(evidence.key) || (isFluxKey(evidence.key) && conditions.length > 0));
}

function labelledOwner(evidence: ObjectEvidence | undefined, { kind, group }: FluxKind): ObjectKey | undefined {
  const labels = valueAt(liveOf(evidence)?.object, 'metadata', 'labels');
  const name = stringAt(labels, `${group}/name`);
  return name === undefined ? undefined : keyFor(kind, stringAt(labels, `${group}/namespace`), name);
}

/** The Kustomization that applied an object, by its labels. */
export const applierOf = (evidence: ObjectEvidence | undefined): ObjectKey | undefined =>
  labelledOwner(evidence, FLUX_KINDS.Kustomization);
