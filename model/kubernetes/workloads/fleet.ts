// A workload with its Pods, and the status that follows from them. Source: kubernetes v1.34.3,
// pkg/controller/statefulset/stateful_set_{control,utils}.go and pkg/controller/deployment/sync.go (calculateStatus).
import { createHash } from 'node:crypto';
import { countersIn } from '../../../src/engine/counters.js';
import { isJsonObject, type Json, type JsonObject, jsonEqual } from '../../../src/engine/json.js';
import { readCell, writeCell } from '../../runtime/cell.js';
import type { Cluster } from '../../runtime/definition.js';
import { objectAddress, storedObject } from '../cluster/stored-object.js';
import { type KubeObject, keyOf, objectKey } from '../object.js';
import { type Fleet, isRunning, isTerminating } from './pod-makers.js';

export const REVISION_LABEL = 'controller-revision-hash';

/** A template, and the Pods that have been made from it. */
type Revision = {
  readonly uid?: string;
  readonly template?: Json;
  readonly name: string;
  readonly pods: readonly string[];
};

const withSortedFields = (_: string, value: Json): Json =>
  isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** A search renumbers counters, so a template that holds one has no hash. Its first generation stands in for that. */
function nameOf({ metadata, spec }: KubeObject): string {
  const text = JSON.stringify(spec?.template ?? null, withSortedFields);
  const hash =
    countersIn(text).length > 0 ? metadata.generation : createHash('sha1').update(text).digest('hex').slice(0, 10);
  return `${metadata.name.slice(0, 46)}-${hash}`;
}

export function revisionOf({ tx }: Cluster, workload: KubeObject): Revision {
  const at = `revision ${keyOf(workload)}`;
  const known = readCell<Revision>(tx, at);
  const [uid, template] = [workload.metadata.uid, workload.spec?.template];
  if (known && known.uid === uid && jsonEqual(known.template, template)) return known;
  const revision = { uid, template, name: nameOf(workload), pods: [] };
  writeCell(tx, at, revision);
  return revision;
}

const namesAt = (revision: unknown, pods: readonly KubeObject[]): string[] =>
  pods.filter(({ metadata }) => metadata.labels?.[REVISION_LABEL] === revision).map(({ metadata }) => metadata.name);

export function fleetOf(cluster: Cluster, workload: KubeObject): Fleet {
  const { tx } = cluster;
  const { namespace, name, uid } = workload.metadata;
  // The search orders a listing with new objects only by whole words. For slices, only the narrower one counts.
  tx.aside(() => tx.list(objectAddress(objectKey('Pod', namespace, ''))));
  const pods = tx
    .list(objectAddress(objectKey('Pod', namespace, name.slice(0, 57))))
    .flatMap((at) => storedObject(tx, at.slice(objectAddress('').length)) ?? [])
    .filter(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.uid === uid));
  const claim = (claimName: string): KubeObject | null =>
    storedObject(tx, objectKey('PersistentVolumeClaim', namespace, claimName));
  const revision = revisionOf(cluster, workload);
  const current = workload.kind === 'StatefulSet' ? namesAt(revision.name, pods) : revision.pods;
  return { workload, pods, claim, current };
}

/** The part of a StatefulSet's or a Deployment's status that counts its Pods. */
export function podCounts(cluster: Cluster, workload: KubeObject): JsonObject | undefined {
  if (!['StatefulSet', 'Deployment'].includes(workload.kind) || !workload.spec?.template) return undefined;
  const { pods, current } = fleetOf(cluster, workload);
  const live = pods.filter((pod) => !isTerminating(pod));
  const readyReplicas = pods.filter(isRunning).length;
  const updatedReplicas = live.filter(({ metadata }) => current.includes(metadata.name)).length;
  const counts = { readyReplicas, availableReplicas: readyReplicas, updatedReplicas };
  if (workload.kind === 'Deployment') return { ...counts, replicas: live.length };
  const updateRevision = revisionOf(cluster, workload).name;
  const isRolledOut = [pods.length, readyReplicas, updatedReplicas].every((count) => count === workload.spec?.replicas);
  const currentRevision = (isRolledOut ? undefined : workload.status?.currentRevision) ?? updateRevision;
  const currentReplicas = namesAt(currentRevision, live).length;
  return { ...counts, replicas: pods.length, currentReplicas, currentRevision, updateRevision };
}
