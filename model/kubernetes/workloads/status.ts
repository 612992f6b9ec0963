// Source: kubernetes v1.34.3, pkg/controller/{deployment,statefulset,daemon,job}. Only what kstatus and Helm read.
import type { JsonObject } from '../../../src/engine/json.js';
import type { KubeObject } from '../object.js';

export type RolloutPhase = 'progressing' | 'overdue' | 'available';

const PROGRESS_REASONS: Readonly<Record<RolloutPhase, string>> = {
  progressing: 'ReplicaSetUpdated',
  overdue: 'ProgressDeadlineExceeded',
  available: 'NewReplicaSetAvailable',
};

const condition = (type: string, holds: boolean, reason: string): JsonObject => ({
  type,
  status: holds ? 'True' : 'False',
  reason,
});

/** The merge patch of a workload's status in a phase of its rollout. A Job completes as soon as it can run. */
export function statusPatch(workload: KubeObject, phase: RolloutPhase): JsonObject {
  const ready = phase === 'available';
  const observedGeneration = workload.metadata.generation;
  const replicas = Number(workload.spec?.replicas ?? 1);
  const readyReplicas = ready ? replicas : 0;
  const counts = { observedGeneration, replicas, updatedReplicas: replicas, readyReplicas };
  switch (workload.kind) {
    case 'Deployment': {
      const conditions = [
        condition('Available', ready, ready ? 'MinimumReplicasAvailable' : 'MinimumReplicasUnavailable'),
        condition('Progressing', phase !== 'overdue', PROGRESS_REASONS[phase]),
      ];
      return { ...counts, availableReplicas: readyReplicas, conditions };
    }
    case 'StatefulSet':
      return counts;
    case 'DaemonSet':
      return { observedGeneration, desiredNumberScheduled: 1, numberReady: Number(ready) };
    case 'Job':
      if (!ready) return { active: 1, conditions: null };
      return { active: null, succeeded: 1, conditions: [condition('Complete', true, 'CompletionsReached')] };
    default:
      return { phase: ready ? 'Running' : 'Pending' };
  }
}
