// Source: fluxcd/cli-utils pkg/kstatus/status (generic.go, core.go); kustomize-controller v0.23.0 statusreaders/job.go.
import { valueAt } from '../../../src/engine/json.js';
import { groupKindOf, type KubeObject } from '../object.js';
import { asList } from '../plain-data.js';

export type Status = 'Current' | 'InProgress' | 'Failed' | 'Terminating' | 'NotFound';

export interface StatusOptions {
  /** Plain kstatus takes a running Job as Current. Flux's own reader waits for it to complete. */
  readonly waitsForJobs?: boolean;
}

/** How far an object has come towards its spec. One that reports nothing is Current. */
export function statusOf(object: KubeObject | undefined, { waitsForJobs = true }: StatusOptions = {}): Status {
  if (!object) return 'NotFound';
  if (object.metadata.deletionTimestamp) return 'Terminating';
  const observed = object.status?.observedGeneration;
  const { generation } = object.metadata;
  if (observed !== undefined && generation !== undefined && observed !== generation) return 'InProgress';
  if (conditionField(object, 'Reconciling') === 'True') return 'InProgress';
  if (conditionField(object, 'Stalled') === 'True') return 'Failed';
  return statusByKind(object, waitsForJobs);
}

function statusByKind(object: KubeObject, waitsForJobs: boolean): Status {
  const when = (ready: boolean): Status => (ready ? 'Current' : 'InProgress');
  const count = (field: string): number => Number(object.status?.[field] ?? 0);
  const replicas = Number(object.spec?.replicas ?? 1);
  switch (groupKindOf(object)) {
    case 'Deployment.apps':
      if (conditionField(object, 'Progressing', 'reason') === 'ProgressDeadlineExceeded') return 'Failed';
      return when(count('updatedReplicas') >= replicas && count('readyReplicas') >= replicas);
    case 'StatefulSet.apps':
      if (valueAt(object.spec, 'updateStrategy', 'type') === 'OnDelete') return 'Current';
      return when(count('readyReplicas') >= replicas);
    case 'DaemonSet.apps':
      return when(count('numberReady') >= Number(object.status?.desiredNumberScheduled ?? 1));
    case 'Job.batch':
      if (conditionField(object, 'Failed') === 'True') return 'Failed';
      return when(conditionField(object, 'Complete') === 'True' || (!waitsForJobs && count('active') > 0));
    case 'Pod':
      return when(object.status?.phase === 'Running' || object.status?.phase === 'Succeeded');
    default:
      return when((conditionField(object, 'Ready') ?? 'True') === 'True');
  }
}

export function conditionField(object: KubeObject, type: string, field = 'status'): unknown {
  const found = asList(object.status?.conditions).find((condition) => valueAt(condition, 'type') === type);
  return valueAt(found, field);
}
