import { SECOND } from '../../../src/engine/duration.js';
import { jsonEqual } from '../../../src/engine/json.js';
import type { Cluster, Model } from '../../runtime/definition.js';
import { type FactOf, isFact } from '../../runtime/facts.js';
import { store } from '../cluster/server.js';
import { storedObject } from '../cluster/stored-object.js';
import { type KubeObject, type ObjectKey, parseKey } from '../object.js';
import { statusOf } from './kstatus.js';
import { needsOf } from './needs.js';
import { isWorkload, missingNeeds, type RolloutEvent, rolloutMachine } from './rollout.js';
import { type RolloutPhase, statusPatch } from './status.js';

const ACTOR = 'kube-controller-manager';
const NEEDED_KINDS = ['Secret', 'ConfigMap', 'ServiceAccount'];
const UNMET_NEEDS = /"(?:secretKeyRef|configMapKeyRef|persistentVolumeClaim)":/;
const JOB_STAYS = 'spec.ttlSecondsAfterFinished is not modelled, so the Job stays once it is done.';
const TAKEN_AS_MET = 'The keys that pods take from Secrets and ConfigMaps exist, and their volume claims are bound.';

/** The namespace comes first, so that a new Secret looks at its own namespace's rollouts alone. */
const rolloutsIn = (namespace: string): string => `rollout ${namespace} `;

function tell({ tx }: Cluster, key: ObjectKey, event: RolloutEvent): void {
  tx.send(rolloutsIn(parseKey(key).namespace) + key, event);
}

function show(cluster: Cluster, key: ObjectKey, phase: RolloutPhase): void {
  const workload = storedObject(cluster.tx, key);
  if (!workload) return;
  const body = { status: statusPatch(workload, phase) };
  store(cluster, { actor: ACTOR }, key, { verb: 'mergePatch', subresource: 'status', manager: ACTOR, body });
}

function onWorkloadWritten(cluster: Cluster, { object: key, before, after }: FactOf<'write'>): void {
  if (!after) tell(cluster, key, { type: 'gone' });
  else if (before?.metadata.generation === after.metadata.generation && before) return;
  else if (before && statusOf(before) === 'Current' && keepsPods(before, after)) show(cluster, key, 'available');
  else {
    const seconds = after.kind === 'Deployment' ? after.spec?.progressDeadlineSeconds : undefined;
    const deadline = typeof seconds === 'number' ? seconds * SECOND : undefined;
    tell(cluster, key, { type: 'start', blocked: missingNeeds(cluster.tx, after).length > 0, deadline });
  }
}

function keepsPods(before: KubeObject, after: KubeObject): boolean {
  return ['template', 'replicas'].every((field) => jsonEqual(before.spec?.[field], after.spec?.[field]));
}

function onNeedCreated(cluster: Cluster, need: ObjectKey): void {
  const prefix = rolloutsIn(parseKey(need).namespace);
  for (const key of cluster.tx.list(prefix).map((address) => address.slice(prefix.length))) {
    const workload = storedObject(cluster.tx, key);
    if (workload && needsOf(workload).includes(need) && missingNeeds(cluster.tx, workload).length === 0) {
      tell(cluster, key, { type: 'unblocked' });
    }
  }
}

function unmodelled(manifest: KubeObject): string[] {
  if (manifest.kind.endsWith('WebhookConfiguration'))
    return ['Admission webhooks are not called, so they refuse nothing.'];
  const expires = manifest.kind === 'Job' && manifest.spec?.ttlSecondsAfterFinished !== undefined;
  return [
    ...(expires ? [JOB_STAYS] : []),
    ...(isWorkload(manifest) && UNMET_NEEDS.test(JSON.stringify(manifest.spec)) ? [TAKEN_AS_MET] : []),
  ];
}

/**
 * Stands for the workload controllers and the kubelet. It updates a workload's status in the same step as the write
 * to it. Separate steps would multiply the orders to explore, and change no verdict.
 */
export const workloadsModel: Model = {
  families: {
    rollout: {
      component: (name, world) => ({
        machine: rolloutMachine,
        input: { duration: world.scenario.cluster.rollout },
        route: (event, tx) => show({ tx, world }, name.slice(name.indexOf(' ') + 1), event.phase as RolloutPhase),
      }),
    },
  },
  unmodelled,
  onFact: (fact, cluster) => {
    if (!isFact(fact, 'write') || fact.subresource === 'status') return;
    const written = fact.after ?? fact.before;
    if (written && isWorkload(written)) onWorkloadWritten(cluster, fact);
    else if (!fact.before && NEEDED_KINDS.includes(parseKey(fact.object).groupKind))
      onNeedCreated(cluster, fact.object);
  },
};
