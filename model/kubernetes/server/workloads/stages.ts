// What the workload controllers and the kubelet do next. Here they take no time.
import { valueAt } from '../../../../src/engine/json.js';
import { type KubeObject, keyOf, type ObjectKey } from '../../object.js';
import { awaitsAddress } from '../../workloads/kstatus.js';
import { ADDRESS } from '../../workloads/load-balancer.js';
import { statusPatch } from '../../workloads/status.js';
import type { Storage } from '../storage.js';
import { isTerminating, type WorkloadChore, withStatus } from './chore.js';
import { deploymentStatus, replicaSetChores } from './deployments.js';
import { canStart, kubeletChores } from './kubelet.js';
import { podChores, statusChores } from './pods.js';

function binding(claim: KubeObject): WorkloadChore[] {
  const storage = valueAt(claim.spec, 'resources', 'requests', 'storage');
  if (!storage) return [];
  return withStatus(claim, { phase: 'Bound', accessModes: claim.spec?.accessModes, capacity: { storage } });
}

/** As on a cluster of one node, but with no Pod. */
function daemonSetStatus(storage: Storage, set: KubeObject): WorkloadChore[] {
  const isStarted = set.status?.observedGeneration === set.metadata.generation && set.status?.numberReady === 1;
  const isReady = isStarted || canStart(storage, set);
  const counts = { currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: Number(isReady) };
  return withStatus(set, { ...statusPatch(set, isReady ? 'available' : 'progressing'), ...counts });
}

/**
 * Each stage counts on those before it having nothing left that they can do, so that a status is written once.
 * `untouched` has the generations of loaded objects, which keep their status until their spec changes.
 */
export function* workloadStages(
  storage: Storage,
  untouched: ReadonlyMap<ObjectKey, number | undefined>,
  now: string,
): Generator<WorkloadChore[]> {
  const isLoaded = (object: KubeObject): boolean =>
    untouched.has(keyOf(object)) && untouched.get(keyOf(object)) === object.metadata.generation;
  const all = (kind: string): KubeObject[] => storage.all(kind).filter((object) => !isLoaded(object));
  const live = (...kinds: string[]): KubeObject[] =>
    kinds.flatMap(all).filter((workload) => workload.spec && !isTerminating(workload));
  const podOwners = live('ReplicaSet.apps', 'StatefulSet.apps', 'Job.batch');
  const deployments = live('Deployment.apps');
  yield [
    ...all('PersistentVolumeClaim').flatMap(binding),
    ...all('Service')
      .filter(awaitsAddress)
      .flatMap((service) => withStatus(service, { loadBalancer: { ingress: [{ ip: ADDRESS }] } })),
    ...all('Pod').flatMap((pod) => kubeletChores(storage, pod, now)),
  ];
  yield podOwners.flatMap((owner) => podChores(storage, owner));
  yield podOwners.flatMap((owner) => statusChores(storage, owner, now));
  yield deployments.flatMap((deployment) => replicaSetChores(storage, deployment));
  yield [
    ...deployments.flatMap((deployment) => deploymentStatus(storage, deployment)),
    ...live('DaemonSet.apps').flatMap((set) => daemonSetStatus(storage, set)),
  ];
}
