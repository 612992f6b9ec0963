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
  return [...new Set([...own, ...labelled])].slice(0, MOST_MEMBERS);
}

const byOwner = new WeakMap<Picture, Map<ObjectKey, ObjectKey[]>>();

/** The workloads that are not ready, by what installed them. */
function labelledBy(picture: Picture): Map<ObjectKey, ObjectKey[]> {
  const known = byOwner.get(picture);
  if (known) return known;
  const members = new Map<ObjectKey, ObjectKey[]>();
  for (const dossier of picture.dossiers.values()) {
    const owner =
      isFluxKey(dossier.key) || !isUnready(dossier) ? undefined : (releaseOf(dossier) ?? applierOf(dossier));
    if (owner) members.set(owner, [...(members.get(owner) ?? []).slice(0, MOST_MEMBERS), dossier.key]);
  }
  byOwner.set(picture, members);
  return members;
}

function isUnready(dossier: Dossier): boolean {
  const conditions = itemsAt(liveOf(dossier)?.object, 'status', 'conditions');
  const done = conditions.some(
    ({ type, status }) => ['Available', 'Complete', 'Ready'].includes(String(type)) && status === 'True',
  );
  return isWorkload(dossier.key) && !done;
}

function releaseOf(dossier: Dossier): ObjectKey | undefined {
  const labels = valueAt(liveOf(dossier)?.object, 'metadata', 'labels');
  const name = textAt(labels, 'helm.toolkit.fluxcd.io/name');
  return name === undefined
    ? undefined
    : keyFor('HelmRelease', textAt(labels, 'helm.toolkit.fluxcd.io/namespace'), name);
}
