import type { KubeObject } from '../../../model/kubernetes/object.js';
import type { JsonObject } from '../../../src/engine/json.js';

export type Phase = 'progressing' | 'overdue' | 'available';

const REASONS = {
  progressing: 'ReplicaSetUpdated',
  overdue: 'ProgressDeadlineExceeded',
  available: 'NewReplicaSetAvailable',
};
const condition = (type: string, holds: boolean, reason: string): JsonObject => ({
  type,
  status: holds ? 'True' : 'False',
  reason,
});

/** The status that Kubernetes' own controllers would write, in full enough for the server, kstatus and Helm. */
export function statusOf({ kind, metadata, spec }: KubeObject, phase: Phase): JsonObject {
  const isReady = phase === 'available';
  const observedGeneration = metadata.generation;
  const replicas = Number(spec?.replicas ?? 1);
  const ready = isReady ? replicas : 0;
  const counts = { observedGeneration, replicas, readyReplicas: ready, availableReplicas: ready };
  const startTime = metadata.creationTimestamp;
  switch (kind) {
    case 'Deployment': {
      const available = condition(
        'Available',
        isReady,
        isReady ? 'MinimumReplicasAvailable' : 'MinimumReplicasUnavailable',
      );
      const conditions = [available, condition('Progressing', phase !== 'overdue', REASONS[phase])];
      return { ...counts, updatedReplicas: replicas, conditions };
    }
    case 'ReplicaSet':
      return { ...counts, fullyLabeledReplicas: replicas };
    case 'StatefulSet':
      return {
        ...counts,
        updatedReplicas: replicas,
        currentReplicas: replicas,
        currentRevision: 'a',
        updateRevision: 'a',
      };
    case 'DaemonSet': {
      const scheduled = { desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1 };
      return { observedGeneration, ...scheduled, numberReady: ready, numberAvailable: ready };
    }
    case 'Job': {
      if (!isReady) return { startTime, active: 1 };
      const lastTransitionTime = `${new Date().toISOString().slice(0, 19)}Z`;
      const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({
        ...condition(type, true, 'CompletionsReached'),
        lastTransitionTime,
      }));
      return {
        startTime,
        completionTime: lastTransitionTime,
        active: 0,
        succeeded: spec?.completions ?? 1,
        conditions,
      };
    }
    default: {
      const isHook = metadata.annotations?.['helm.sh/hook'] !== undefined;
      return {
        phase: isReady ? (isHook ? 'Succeeded' : 'Running') : 'Pending',
        conditions: [condition('Ready', isReady, '')],
      };
    }
  }
}
