import { type KubeObject, keyOf, type ObjectKey } from '../../../model/kubernetes/object.js';
import { WORKLOAD_KINDS } from '../../../model/kubernetes/workloads/needs.js';
import { valueAt } from '../../engine/json.js';
import { applierOf } from '../leftovers.js';
import { type Dossier, isFluxKey, keyFor, liveOf, type Picture } from '../picture.js';
import { itemsAt, textAt } from '../read/objects.js';
import { objectsNamedIn } from './clues.js';
import { referencesOf } from './references.js';

const MOST_MEMBERS = 3;

export const isWorkload = (key: ObjectKey): boolean => WORKLOAD_KINDS.some((kind) => key.startsWith(`${kind}/`));

/** The namespace that a Kustomization or a release installs into. */
export function homeOf({ metadata, spec }: KubeObject): string {
  return textAt(spec, 'targetNamespace') ?? metadata.namespace ?? 'default';
}

/** What a Kustomization or a release installs: first what its messages and health checks name, then what it labelled. */
export function membersOf(picture: Picture, owner: KubeObject, clues: readonly string[]): ObjectKey[] {
  if (owner.kind !== 'Kustomization' && owner.kind !== 'HelmRelease') return [];
  const key = keyOf(owner);
  const referred = new Set(referencesOf({ ...owner, spec: { ...owner.spec, healthChecks: [] } }));
  const checked = referencesOf(owner).filter((other) => !referred.has(other));
  const named = objectsNamedIn(clues, homeOf(owner)).filter(
    (other) => !referred.has(other) && !/^(?:Namespace\/|ServiceAccount\/|HelmChart\.)/.test(other),
  );
  const own = [...checked, ...named].filter(
    (other) => other !== key && (applierOf(picture.dossiers.get(other)) ?? key) === key,
  );
  const labelled = clues.length > 0 && own.length === 0 ? (labelledBy(picture).get(key) ?? []) : [];
  return [...new Set([...own, ...labelled.filter((other) => other !== key && !referred.has(other))])].slice(
    0,
    MOST_MEMBERS,
  );
}

const byOwner = new WeakMap<Picture, Map<ObjectKey, ObjectKey[]>>();

/** The objects that are not ready, by what installed them. */
function labelledBy(picture: Picture): Map<ObjectKey, ObjectKey[]> {
  const known = byOwner.get(picture);
  if (known) return known;
  const members = new Map<ObjectKey, ObjectKey[]>();
  for (const dossier of picture.dossiers.values()) {
    const owner = isUnready(dossier) ? installerOf(picture, dossier) : undefined;
    if (owner) members.set(owner, [...(members.get(owner) ?? []).slice(0, MOST_MEMBERS), dossier.key]);
  }
  byOwner.set(picture, members);
  return members;
}

/** A Flux object is a case of its own, and counts as a member only of a Kustomization that waits for it. */
function installerOf(picture: Picture, dossier: Dossier): ObjectKey | undefined {
  if (!isFluxKey(dossier.key)) return releaseOf(dossier) ?? applierOf(dossier);
  const applier = applierOf(dossier);
  return valueAt(liveOf(picture.dossiers.get(applier ?? ''))?.object, 'spec', 'wait') === true ? applier : undefined;
}

function isUnready(dossier: Dossier): boolean {
  const conditions = itemsAt(liveOf(dossier)?.object, 'status', 'conditions');
  const done = conditions.some(
    ({ type, status }) => ['Available', 'Complete', 'Ready'].includes(String(type)) && status === 'True',
  );
  return !done && (isWorkload(dossier.key) || (isFluxKey(dossier.key) && conditions.length > 0));
}

function releaseOf(dossier: Dossier): ObjectKey | undefined {
  const labels = valueAt(liveOf(dossier)?.object, 'metadata', 'labels');
  const name = textAt(labels, 'helm.toolkit.fluxcd.io/name');
  return name === undefined
    ? undefined
    : keyFor('HelmRelease', textAt(labels, 'helm.toolkit.fluxcd.io/namespace'), name);
}
