// Source: fluxcd/cli-utils pkg/kstatus/status (generic.go, core.go); kustomize-controller v0.23.0 statusreaders/job.go.
import { valueAt } from '../../../src/engine/json.js';
import { groupKindOf, type KubeObject } from '../object.js';
import { asList } from '../plain-data.js';

export type Status = 'Current' | 'InProgress' | 'Failed' | 'Terminating' | 'NotFound';

export interface StatusOptions {
  /** Plain kstatus takes a running Job as Current. Flux's own reader waits for it to complete. */
  readonly waitsForJobs?: boolean;
  /** kstatus asks only for a cluster IP. Helm's own waiter also waits for a load balancer's address. */
  readonly waitsForAddress?: boolean;
}

/** How far an object has come towards its spec. One that reports nothing is Current. */
export function statusOf(
  object: KubeObject | undefined,
  { waitsForJobs = true, waitsForAddress }: StatusOptions = {},
): Status {
  if (!object) return 'NotFound';
  // Source: helm v3.12.3 and v4.2.2, pkg/kube/ready.go.
  if (waitsForAddress && awaitsAddress(object) && asList(object.spec?.externalIPs).length === 0) return 'InProgress';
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

export const isLoadBalancer = (object: KubeObject): boolean =>
  object.spec?.type === 'LoadBalancer' && groupKindOf(object) === 'Service';

export const awaitsAddress = (object: KubeObject): boolean =>
  isLoadBalancer(object) && asList(valueAt(object.status, 'loadBalancer', 'ingress')).length === 0;

export function conditionField(object: KubeObject, type: string, field = 'status'): unknown {
  const found = asList(object.status?.conditions).find((condition) => valueAt(condition, 'type') === type);
  return valueAt(found, field);
}
