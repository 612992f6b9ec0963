// What a node does with a Pod. Assumption: every container starts, and runs until its Pod is deleted.
import type { JsonObject } from '../../../../src/engine/json.js';
import type { KubeObject } from '../../object.js';
import { asList, asObject } from '../../plain-data.js';
import { allNeedsOf, hasKey } from '../../workloads/needs.js';
import type { Storage } from '../storage.js';
import { isTerminating, type WorkloadChore, withStatus } from './chore.js';

type Phase = 'Pending' | 'Running' | 'Succeeded';

const STATES: Readonly<Record<Phase, JsonObject>> = {
  Pending: { waiting: { reason: 'ContainerCreating' } },
  Running: { running: {} },
  Succeeded: { terminated: { exitCode: 0, reason: 'Completed' } },
};

export function canStart(storage: Storage, workload: KubeObject): boolean {
  return allNeedsOf(workload).every((need) => {
    const holder = storage.get(need.object);
    return holder && (need.key === undefined || hasKey(holder, need));
  });
}

/** The Pods of Jobs and of Helm's hooks are the exception: they are there to end. */
function isTask({ metadata, spec }: KubeObject): boolean {
  const isAwaited =
    metadata.annotations?.['helm.sh/hook'] !== undefined ||
    metadata.ownerReferences?.some(({ kind }) => kind === 'Job') === true;
  return isAwaited && spec?.restartPolicy !== 'Always';
}

/** A Pod gets no address, so that no program sends anything to one. */
function statusIn(phase: Phase, pod: KubeObject, now: string): JsonObject {
  const ready = phase === 'Running';
  const startTime = pod.status?.startTime ?? now;
  const holding = { PodScheduled: true, Initialized: true, ContainersReady: ready, Ready: ready };
  const conditions = Object.entries(holding).map(([type, holds]) => ({
    type,
    status: holds ? 'True' : 'False',
    ...(!holds && { reason: phase === 'Pending' ? 'ContainersNotReady' : 'PodCompleted' }),
    lastTransitionTime: phase === 'Pending' ? startTime : now,
  }));
  const containerStatuses = asList(pod.spec?.containers).map((container) => {
    const { name, image } = asObject(container);
    return { name, image, imageID: '', ready, started: ready, restartCount: 0, state: STATES[phase] };
  });
  return { phase, startTime, conditions, containerStatuses };
}

export function kubeletChores(storage: Storage, pod: KubeObject, now: string): WorkloadChore[] {
  if (pod.metadata.deletionGracePeriodSeconds)
    return [{ object: pod, write: { verb: 'delete', body: { gracePeriodSeconds: 0 } } }];
  if (isTerminating(pod) || !pod.spec || (pod.status?.phase ?? 'Pending') !== 'Pending') return [];
  if (!canStart(storage, pod)) return pod.status?.startTime ? [] : withStatus(pod, statusIn('Pending', pod, now));
  return withStatus(pod, statusIn(isTask(pod) ? 'Succeeded' : 'Running', pod, now));
}
