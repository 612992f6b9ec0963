// The Pods of ReplicaSets, StatefulSets and Jobs, and the status that follows from them.
// The rules of StatefulSets and Jobs are the checker's, in `pod-makers.ts`. The counts follow the fields' API reference.
import type { JsonObject } from '../../../../src/engine/json.js';
import { groupKindOf, type KubeObject, keyOf, objectKey } from '../../object.js';
import { withMetadata } from '../../store.js';
import { conditionField } from '../../workloads/kstatus.js';
import { type Fleet, POD_MAKERS, type PodChore, podOf } from '../../workloads/pod-makers.js';
import { statusPatch } from '../../workloads/status.js';
import { generatedName } from '../generated-name.js';
import type { Storage } from '../storage.js';
import {
  adoptions,
  childrenOf,
  creation,
  isTerminating,
  removal,
  replicasOf,
  templateHash,
  type WorkloadChore,
  withStatus,
} from './chore.js';
import { canStart } from './kubelet.js';

const REVISION_LABEL = 'controller-revision-hash';
/** A larger workload gets its status, but no Pods. */
const MOST_PODS = 100;

const isReady = (pod: KubeObject): boolean => conditionField(pod, 'Ready') === 'True' && !isTerminating(pod);
const isOver = (job: KubeObject): boolean =>
  ['Complete', 'Failed'].some((type) => conditionField(job, type) === 'True');

/** Operators compare a Pod's label with its StatefulSet's `updateRevision`, so the two must be the same text. */
const revisionOf = (set: KubeObject): string => `${set.metadata.name}-${templateHash(set)}`;
const isAt = (revision: unknown) => (pod: KubeObject) => pod.metadata.labels?.[REVISION_LABEL] === revision;

function ofReplicaSet({ workload, pods }: Fleet): PodChore | undefined {
  const active = pods.filter((pod) => !isTerminating(pod));
  if (active.length < replicasOf(workload)) return { create: podOf(workload) };
  const surplus = active.length > replicasOf(workload) && (active.find((pod) => !isReady(pod)) ?? active.at(-1));
  return surplus ? { delete: surplus } : undefined;
}

export function podChores(storage: Storage, workload: KubeObject): WorkloadChore[] {
  const { kind, metadata } = workload;
  if (replicasOf(workload) > MOST_PODS || (kind === 'Job' && isOver(workload))) return [];
  const isMember = (pod: KubeObject): boolean =>
    kind !== 'StatefulSet' || pod.metadata.name.replace(/-\d+$/, '') === metadata.name;
  const adopted = adoptions(workload, storage.all('Pod').filter(isMember));
  if (adopted.length > 0) return adopted;
  const pods = childrenOf(storage, 'Pod', workload);
  const chore = (POD_MAKERS[groupKindOf(workload)] ?? ofReplicaSet)({
    workload,
    pods,
    current: pods.filter(isAt(revisionOf(workload))).map((pod) => pod.metadata.name),
    claim: (name) => storage.get(objectKey('PersistentVolumeClaim', metadata.namespace, name)),
  });
  if (!chore || 'succeed' in chore) return [];
  if ('delete' in chore) return removal(chore.delete);
  const { name, labels } = chore.create.metadata;
  const isMarked = kind === 'StatefulSet' && chore.create.kind === 'Pod';
  const object = withMetadata(chore.create, {
    name: name || generatedName(`${metadata.name}-`, storage.revision),
    labels: isMarked ? { ...labels, [REVISION_LABEL]: revisionOf(workload) } : labels,
  });
  return storage.get(keyOf(object)) ? [] : creation(object);
}

function jobStatus(job: KubeObject, pods: readonly KubeObject[], now: string): JsonObject {
  if (isOver(job)) return {};
  if (job.spec?.suspend) return { conditions: [{ type: 'Suspended', status: 'True', reason: 'JobSuspended' }] };
  const startTime = job.status?.startTime ?? now;
  if (!pods.some(({ status }) => status?.phase === 'Succeeded'))
    return { startTime, active: pods.length, conditions: null };
  // One Pod stands for all of the Job's completions.
  return { ...statusPatch(job, 'available'), startTime, completionTime: now, succeeded: job.spec?.completions ?? 1 };
}

export function statusChores(storage: Storage, workload: KubeObject, now: string): WorkloadChore[] {
  const pods = childrenOf(storage, 'Pod', workload);
  if (workload.kind === 'Job') return withStatus(workload, jobStatus(workload, pods, now));
  const wanted = replicasOf(workload);
  const live = pods.filter((pod) => !isTerminating(pod));
  const count = (holds: (pod: KubeObject) => boolean, withoutPods: boolean): number =>
    wanted > MOST_PODS ? wanted * Number(withoutPods) : live.filter(holds).length;
  const [replicas, readyReplicas] = [count(() => true, true), count(isReady, canStart(storage, workload))];
  const { generation: observedGeneration } = workload.metadata;
  const counts = { observedGeneration, replicas, readyReplicas, availableReplicas: readyReplicas };
  if (workload.kind === 'ReplicaSet') return withStatus(workload, { ...counts, fullyLabeledReplicas: replicas });
  const updateRevision = revisionOf(workload);
  const updatedReplicas = count(isAt(updateRevision), true);
  const isRolledOut = updatedReplicas === replicas && readyReplicas === replicas;
  const currentRevision = (isRolledOut ? undefined : workload.status?.currentRevision) ?? updateRevision;
  const currentReplicas = count(isAt(currentRevision), currentRevision === updateRevision);
  return withStatus(workload, { ...counts, updatedReplicas, currentReplicas, updateRevision, currentRevision });
}
