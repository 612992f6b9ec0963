// What the controllers of StatefulSets, Deployments and Jobs do next about their Pods and claims.
// Source: kubernetes v1.34.3, pkg/controller/statefulset/stateful_set_{control,utils}.go, pkg/controller/deployment/
// {rolling,recreate}.go and pkg/controller/job/job_controller.go.
import { type Json, type JsonObject, valueAt } from '../../../src/engine/json.js';
import type { KubeObject, OwnerReference } from '../object.js';
import { asList, asObject } from '../plain-data.js';
import { conditionField } from './kstatus.js';

export type PodChore =
  { readonly create: KubeObject } | { readonly delete: KubeObject } | { readonly succeed: KubeObject };

export interface Fleet {
  readonly workload: KubeObject;
  readonly pods: readonly KubeObject[];
  /** The names of the Pods that were made from the present template, even those that have gone. */
  readonly current: readonly string[];
  claim(name: string): KubeObject | null;
}

export const isTerminating = ({ metadata }: KubeObject): boolean => metadata.deletionTimestamp !== undefined;
export const isRunning = (pod: KubeObject | undefined): boolean =>
  pod?.status?.phase === 'Running' && !isTerminating(pod);
const replicasOf = ({ spec }: KubeObject): number => Number(spec?.replicas ?? 1);
const removal = (pod: KubeObject | undefined): PodChore | undefined =>
  pod && !isTerminating(pod) ? { delete: pod } : undefined;

export function referenceTo({ apiVersion, kind, metadata: { name, uid = '' } }: KubeObject): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

/** Without a name, the Pod gets a generated one. */
export function podOf(workload: KubeObject, name = '', labels: JsonObject = {}, spec: JsonObject = {}): KubeObject {
  const template = asObject(workload.spec?.template);
  const { labels: given, annotations, finalizers } = asObject(template.metadata);
  const metadata = {
    name,
    generateName: `${workload.metadata.name}-`,
    namespace: workload.metadata.namespace,
    labels: { ...asObject(given), ...labels },
    annotations,
    finalizers,
    ownerReferences: [referenceTo(workload)],
  };
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: { ...asObject(template.spec), ...spec } } as KubeObject;
}

const retention = (set: KubeObject, when: string): Json | undefined =>
  valueAt(set.spec, 'persistentVolumeClaimRetentionPolicy', when);

/** The claims of a StatefulSet's Pod, by the name of their volume. They outlive the set unless it says otherwise. */
function claimsOf(set: KubeObject, pod: string): [string, KubeObject][] {
  return asList(set.spec?.volumeClaimTemplates).map((template) => {
    const { name, labels, annotations } = asObject(valueAt(template, 'metadata'));
    const metadata = {
      name: `${name}-${pod}`,
      namespace: set.metadata.namespace,
      labels: { ...asObject(labels), ...asObject(valueAt(set.spec, 'selector', 'matchLabels')) },
      annotations,
      ownerReferences: retention(set, 'whenDeleted') === 'Delete' ? [referenceTo(set)] : undefined,
    };
    const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: valueAt(template, 'spec') };
    return [String(name), claim as KubeObject];
  });
}

/** A claim that is being deleted holds its Pod up. */
function creation({ workload, claim }: Fleet, ordinal: number): PodChore | undefined {
  const name = `${workload.metadata.name}-${ordinal}`;
  const claims = claimsOf(workload, name);
  const absent = claims.find(([, { metadata }]) => !claim(metadata.name));
  if (absent) return { create: absent[1] };
  if (claims.some(([, { metadata }]) => isTerminating(claim(metadata.name) as KubeObject))) return undefined;
  const volumes = [
    ...claims.map(([volume, { metadata }]) => ({ name: volume, persistentVolumeClaim: { claimName: metadata.name } })),
    ...asList(valueAt(workload.spec, 'template', 'spec', 'volumes')),
  ];
  const labels = { 'statefulset.kubernetes.io/pod-name': name, 'apps.kubernetes.io/pod-index': String(ordinal) };
  return { create: podOf(workload, name, labels, { hostname: name, subdomain: workload.spec?.serviceName, volumes }) };
}

const ordinalOf = (pod: string): number => Number(pod.slice(pod.lastIndexOf('-') + 1));

/** The claims of Pods that have been scaled away. */
function scaledAway({ workload, pods, claim }: Fleet): PodChore | undefined {
  if (retention(workload, 'whenScaled') !== 'Delete') return undefined;
  for (let ordinal = replicasOf(workload); ; ordinal++) {
    const name = `${workload.metadata.name}-${ordinal}`;
    const claims = claimsOf(workload, name).flatMap(([, { metadata }]) => claim(metadata.name) ?? []);
    if (claims.length === 0) return undefined;
    const live = claims.find((each) => !isTerminating(each));
    if (live && !pods.some(({ metadata }) => metadata.name === name)) return { delete: live };
  }
}

/** Pods come one by one from the lowest, and go or are replaced from the highest. */
function ofStatefulSet(fleet: Fleet): PodChore | undefined {
  const { workload, current } = fleet;
  const pods = fleet.pods.toSorted((a, b) => ordinalOf(b.metadata.name) - ordinalOf(a.metadata.name));
  const isOrdered = workload.spec?.podManagementPolicy !== 'Parallel';
  const unused = scaledAway(fleet);
  if (unused) return unused;
  for (let ordinal = 0; ordinal < replicasOf(workload); ordinal++) {
    const pod = pods.find(({ metadata }) => ordinalOf(metadata.name) === ordinal);
    const chore = pod ? undefined : creation(fleet, ordinal);
    if (chore || (isOrdered && !isRunning(pod))) return chore;
  }
  const condemned = pods.filter(({ metadata }) => ordinalOf(metadata.name) >= replicasOf(workload));
  if (condemned.length > 0) return removal(isOrdered ? condemned[0] : condemned.find((pod) => !isTerminating(pod)));
  const strategy = workload.spec?.updateStrategy;
  if (valueAt(strategy, 'type') === 'OnDelete') return undefined;
  const partition = Number(valueAt(strategy, 'rollingUpdate', 'partition') ?? 0);
  const isOld = ({ metadata }: KubeObject): boolean => !current.includes(metadata.name);
  const next = pods.find((pod) => ordinalOf(pod.metadata.name) >= partition && (isOld(pod) || !isRunning(pod)));
  return next && isOld(next) ? removal(next) : undefined;
}

/** An old Pod goes once a new one runs in its place, or with `Recreate` before any new one comes. */
function ofDeployment({ workload, pods, current }: Fleet): PodChore | undefined {
  const replicas = replicasOf(workload);
  const old = pods.filter(({ metadata }) => !current.includes(metadata.name));
  const [stale, fresh] = [old, pods.filter((pod) => !old.includes(pod))].map((some) =>
    some.filter((pod) => !isTerminating(pod)),
  ) as [KubeObject[], KubeObject[]];
  if (old.length > 0 && valueAt(workload.spec, 'strategy', 'type') === 'Recreate') return removal(stale[0]);
  if (fresh.length > replicas) return removal(fresh.at(-1));
  const broken = stale.find((pod) => !isRunning(pod));
  if (broken) return removal(broken);
  if (stale.length > 0 && stale.length + fresh.filter(isRunning).length > replicas) return removal(stale[0]);
  return fresh.length < replicas && fresh.length + stale.length <= replicas ? { create: podOf(workload) } : undefined;
}

function ofJob({ workload, pods: [pod], current }: Fleet): PodChore | undefined {
  const isComplete = conditionField(workload, 'Complete') === 'True';
  if (pod) return isComplete && isRunning(pod) ? { succeed: pod } : undefined;
  if (workload.spec?.suspend || (isComplete && current.length > 0)) return undefined;
  return { create: podOf(workload) };
}

export const POD_MAKERS: Readonly<Record<string, (fleet: Fleet) => PodChore | undefined>> = {
  'StatefulSet.apps': ofStatefulSet,
  'Deployment.apps': ofDeployment,
  'Job.batch': ofJob,
};
