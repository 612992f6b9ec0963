// A Deployment has a ReplicaSet for each template that it has had, where Helm 3 and `kubectl rollout` look for it.
// Assumption: every rolling update has the default surge of a quarter, and takes no old Pod away before a new one is ready.
import { valueAt } from '../../../../src/engine/json.js';
import type { KubeObject } from '../../object.js';
import { asList, asObject, withPath } from '../../plain-data.js';
import { referenceTo } from '../../workloads/pod-makers.js';
import { statusPatch } from '../../workloads/status.js';
import type { Storage } from '../storage.js';
import {
  adoptions,
  change,
  childrenOf,
  creation,
  isTerminating,
  removal,
  replicasOf,
  templateHash,
  type WorkloadChore,
  withStatus,
} from './chore.js';

const REPLICA_SET = 'ReplicaSet.apps';
const HASH_LABEL = 'pod-template-hash';
const REVISION = 'deployment.kubernetes.io/revision';

const revisionOf = ({ metadata }: KubeObject): number => Number(metadata.annotations?.[REVISION]) || 0;
const shown = (field: string) => (set: KubeObject | undefined) => Number(set?.status?.[field] ?? 0);
const readyIn = shown('readyReplicas');
const total = (sets: readonly KubeObject[], count: (set: KubeObject) => number): number =>
  sets.reduce((sum, set) => sum + count(set), 0);
const scaled = (set: KubeObject, replicas: number): WorkloadChore[] =>
  replicas === replicasOf(set) ? [] : change(set, { spec: { replicas } });

/** The old ones come oldest first. */
function setsOf(storage: Storage, deployment: KubeObject): { newest?: KubeObject; old: KubeObject[] } {
  const sets = childrenOf(storage, REPLICA_SET, deployment).sort((a, b) => revisionOf(a) - revisionOf(b));
  const newest = sets.find(({ metadata }) => metadata.labels?.[HASH_LABEL] === templateHash(deployment));
  return { newest, old: sets.filter((set) => set !== newest) };
}

function newSet(deployment: KubeObject, revision: string): KubeObject {
  const { name, namespace } = deployment.metadata;
  const { template, selector, minReadySeconds } = asObject(deployment.spec);
  const hash = templateHash(deployment);
  const labels = { ...asObject(valueAt(template, 'metadata', 'labels')), [HASH_LABEL]: hash };
  const owned = { labels, annotations: { [REVISION]: revision }, ownerReferences: [referenceTo(deployment)] };
  const spec = {
    replicas: 0,
    minReadySeconds,
    selector: withPath(asObject(selector), ['matchLabels', HASH_LABEL], hash),
    template: withPath(asObject(template), ['metadata', 'labels'], labels),
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: { name: `${name}-${hash}`, namespace, ...owned },
    spec,
  };
}

function rollout(storage: Storage, deployment: KubeObject, newest: KubeObject, old: KubeObject[]): WorkloadChore[] {
  const wanted = replicasOf(deployment);
  const left = total(old, replicasOf);
  if (valueAt(deployment.spec, 'strategy', 'type') === 'Recreate') {
    if (left > 0) return old.flatMap((set) => scaled(set, 0));
    return old.some((set) => childrenOf(storage, 'Pod', set).length > 0) ? [] : scaled(newest, wanted);
  }
  const broken = old.flatMap((set) => scaled(set, Math.min(replicasOf(set), readyIn(set))));
  if (broken.length > 0) return broken;
  const surplus = left + readyIn(newest) - wanted;
  const oldest = old.find((set) => replicasOf(set) > 0);
  if (oldest && surplus > 0) return scaled(oldest, Math.max(0, replicasOf(oldest) - surplus));
  const room = wanted + Math.ceil(wanted / 4) - left;
  return scaled(newest, Math.min(wanted, Math.max(room, replicasOf(newest))));
}

export function replicaSetChores(storage: Storage, deployment: KubeObject): WorkloadChore[] {
  const adopted = adoptions(deployment, storage.all(REPLICA_SET));
  if (adopted.length > 0) return adopted;
  // The checker's Deployments own their Pods directly, and a served scenario starts with those.
  const direct = childrenOf(storage, 'Pod', deployment).filter((pod) => !isTerminating(pod));
  if (direct.length > 0) return direct.flatMap(removal);
  const { newest, old } = setsOf(storage, deployment);
  if (deployment.spec?.paused) {
    const active = [...old, newest ?? []].flat().filter((set) => replicasOf(set) > 0);
    const only = active.length > 1 ? undefined : (active[0] ?? newest ?? old.at(-1));
    return only ? scaled(only, replicasOf(deployment)) : [];
  }
  const next = Math.max(0, ...old.map(revisionOf)) + 1;
  if (!newest) return creation(newSet(deployment, String(next)));
  if (revisionOf(newest) < next) return change(newest, { metadata: { annotations: { [REVISION]: String(next) } } });
  const steps = rollout(storage, deployment, newest, old);
  if (steps.length > 0) return steps;
  const forgotten = old.slice(0, Math.max(0, old.length - Number(deployment.spec?.revisionHistoryLimit ?? 10)));
  return forgotten.filter((set) => replicasOf(set) === 0).flatMap(removal);
}

export function deploymentStatus(storage: Storage, deployment: KubeObject): WorkloadChore[] {
  const { newest, old } = setsOf(storage, deployment);
  const sets = newest ? [newest, ...old] : old;
  const wanted = replicasOf(deployment);
  const [replicas, readyReplicas] = [total(sets, shown('replicas')), total(sets, readyIn)];
  const conditionsIf = (holds: boolean) => statusPatch(deployment, holds ? 'available' : 'progressing').conditions;
  return withStatus(deployment, {
    observedGeneration: deployment.metadata.generation,
    replicas,
    readyReplicas,
    availableReplicas: readyReplicas,
    unavailableReplicas: Math.max(0, total(sets, replicasOf) - readyReplicas),
    updatedReplicas: shown('replicas')(newest),
    // The old Pods keep a Deployment available while its rollout is held up.
    conditions: [
      asList(conditionsIf(readyReplicas >= wanted))[0] ?? null,
      asList(conditionsIf(replicas === wanted && readyIn(newest) === wanted))[1] ?? null,
    ],
  });
}
