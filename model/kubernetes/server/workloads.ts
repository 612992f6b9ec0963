// What the workload controllers and the kubelet do next. Here they take no time, and every container runs.
import { createHash } from 'node:crypto';
import { type JsonObject, jsonEqual, valueAt } from '../../../src/engine/json.js';
import { groupKindOf, type KubeObject, keyOf, type ObjectKey, objectKey } from '../object.js';
import { asList, asObject, entriesOf } from '../plain-data.js';
import { matchesLabels, requirementsOf } from '../selectors.js';
import { withMetadata } from '../store.js';
import { awaitsAddress, conditionField } from '../workloads/kstatus.js';
import { ADDRESS } from '../workloads/load-balancer.js';
import { allNeedsOf, hasKey, WORKLOAD_KINDS } from '../workloads/needs.js';
import { POD_MAKERS, referenceTo } from '../workloads/pod-makers.js';
import { statusPatch } from '../workloads/status.js';
import type { WriteRequest } from '../write-request.js';
import { generatedName } from './generated-name.js';
import type { Storage } from './storage.js';

/** A write to an object, which need not exist yet. */
export interface WorkloadChore {
  readonly object: KubeObject;
  readonly write: Pick<WriteRequest, 'verb' | 'subresource' | 'body'>;
}

const CLAIM = 'PersistentVolumeClaim';
const REVISION_LABEL = 'controller-revision-hash';
/** A larger workload gets its status, but no Pods. */
const MOST_PODS = 100;

const revisionOf = ({ spec }: KubeObject): string =>
  createHash('sha256')
    .update(JSON.stringify(spec?.template ?? null))
    .digest('hex')
    .slice(0, 10);

function withStatus(object: KubeObject, status: JsonObject): WorkloadChore[] {
  const isShown = entriesOf(status).every(([field, value]) =>
    jsonEqual(object.status?.[field] ?? (value === 0 ? 0 : null), value),
  );
  return isShown ? [] : [{ object, write: { verb: 'mergePatch', subresource: 'status', body: { status } } }];
}

/** What real clients read besides the fields that the checker keeps. */
function fullStatus(workload: KubeObject, isReady: boolean): JsonObject {
  const status = statusPatch(workload, isReady ? 'available' : 'progressing');
  const ready = Number(isReady);
  switch (workload.kind) {
    case 'StatefulSet': {
      const revision = `${workload.metadata.name}-${revisionOf(workload)}`;
      const counts = { currentReplicas: status.replicas, availableReplicas: status.readyReplicas };
      return { ...status, ...counts, currentRevision: revision, updateRevision: revision };
    }
    case 'DaemonSet':
      return { ...status, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberAvailable: ready };
    case 'Pod': {
      const conditions = ['ContainersReady', 'Ready'].map((type) => ({ type, status: isReady ? 'True' : 'False' }));
      const containerStatuses = asList(workload.spec?.containers).map((container) => {
        const { name, image } = asObject(container);
        const state = isReady ? { running: {} } : { waiting: { reason: 'ContainerCreating' } };
        return { name, image, imageID: '', ready: isReady, restartCount: 0, state };
      });
      return { ...status, conditions, containerStatuses };
    }
    default:
      return status;
  }
}

function podChores(storage: Storage, workload: KubeObject): WorkloadChore[] {
  const maker = POD_MAKERS[groupKindOf(workload)];
  const { namespace, uid } = workload.metadata;
  if (!maker || Number(workload.spec?.replicas) > MOST_PODS) return [];
  const near = storage.all('Pod').filter(({ metadata }) => metadata.namespace === namespace);
  const selector = requirementsOf(workload.spec?.selector);
  const orphan = near.find(
    ({ metadata }) =>
      metadata.labels?.[REVISION_LABEL] &&
      !metadata.ownerReferences?.length &&
      selector.length > 0 &&
      matchesLabels(selector, metadata.labels),
  );
  if (orphan) {
    const body = { metadata: { ownerReferences: [referenceTo(workload)] } };
    return [{ object: orphan, write: { verb: 'mergePatch', body } }];
  }
  const pods = near.filter(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.uid === uid));
  if (pods.length === 0 && conditionField(workload, 'Complete') === 'True') return [];
  const revision = revisionOf(workload);
  const current = pods.flatMap(({ metadata }) =>
    metadata.labels?.[REVISION_LABEL] === revision ? [metadata.name] : [],
  );
  const chore = maker({ workload, pods, current, claim: (name) => storage.get(objectKey(CLAIM, namespace, name)) });
  if (!chore) return [];
  if ('delete' in chore) return [{ object: chore.delete, write: { verb: 'delete' } }];
  if ('succeed' in chore)
    return withStatus(chore.succeed, {
      phase: 'Succeeded',
      conditions: [{ type: 'Ready', status: 'False', reason: 'PodCompleted' }],
    });
  const { kind, metadata } = chore.create;
  const name = metadata.name || generatedName(`${workload.metadata.name}-`, storage.revision);
  const labels = kind === 'Pod' ? { ...metadata.labels, [REVISION_LABEL]: revision } : metadata.labels;
  const object = withMetadata(chore.create, { name, labels });
  return storage.get(keyOf(object)) ? [] : [{ object, write: { verb: 'create', body: object } }];
}

function choresOf(storage: Storage, workload: KubeObject): WorkloadChore[] {
  const { deletionTimestamp, deletionGracePeriodSeconds } = workload.metadata;
  const isPod = workload.kind === 'Pod';
  if (isPod && deletionGracePeriodSeconds)
    return [{ object: workload, write: { verb: 'delete', body: { gracePeriodSeconds: 0 } } }];
  if (deletionTimestamp || !workload.spec || workload.spec.suspend) return [];
  if (isPod && (workload.status?.phase ?? 'Pending') !== 'Pending') return [];
  const pods = podChores(storage, workload);
  if (pods.length > 0) return pods;
  const isStarted =
    workload.status?.observedGeneration === workload.metadata.generation && workload.status?.readyReplicas;
  const isOver = ['Complete', 'Failed'].some((type) => conditionField(workload, type) === 'True');
  if (isStarted || isOver) return [];
  const isReady = allNeedsOf(workload).every((need) => {
    const holder = storage.get(need.object);
    return holder && (need.key === undefined || hasKey(holder, need));
  });
  return withStatus(workload, fullStatus(workload, isReady));
}

/** `untouched` has the generations of loaded objects, which keep their status until their spec changes. */
export function workloadChores(
  storage: Storage,
  untouched: ReadonlyMap<ObjectKey, number | undefined>,
): WorkloadChore[] {
  const all = (kind: string): KubeObject[] =>
    storage
      .all(kind)
      .filter((object) => !untouched.has(keyOf(object)) || untouched.get(keyOf(object)) !== object.metadata.generation);
  const bound = all(CLAIM).flatMap((claim) => {
    const size = valueAt(claim.spec, 'resources', 'requests', 'storage');
    return size ? withStatus(claim, { phase: 'Bound', capacity: { storage: size } }) : [];
  });
  const addressed = all('Service')
    .filter(awaitsAddress)
    .flatMap((service) => withStatus(service, { loadBalancer: { ingress: [{ ip: ADDRESS }] } }));
  return [
    ...bound,
    ...addressed,
    ...WORKLOAD_KINDS.toReversed()
      .flatMap(all)
      .flatMap((each) => choresOf(storage, each)),
  ];
}
