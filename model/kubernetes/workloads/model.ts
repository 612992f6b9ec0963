import { SECOND } from '../../../src/engine/duration.js';
import { jsonEqual } from '../../../src/engine/json.js';
import type { Cluster, Model } from '../../runtime/definition.js';
import { type FactOf, isFact, note } from '../../runtime/facts.js';
import { store } from '../cluster/server.js';
import { storedObject } from '../cluster/stored-object.js';
import { type KubeObject, keyOf, type ObjectKey, parseKey } from '../object.js';
import { asObject } from '../plain-data.js';
import { assumedOf } from './assumed.js';
import { bindClaim } from './claims.js';
import { podCounts } from './fleet.js';
import { statusOf } from './kstatus.js';
import { onPodWritten, runningStatus, terminations } from './kubelet.js';
import { giveAddress } from './load-balancer.js';
import { needsOf } from './needs.js';
import { isWorkload, type RolloutEvent, rolloutMachine, unmetNeeds } from './rollout.js';
import { type RolloutPhase, statusPatch } from './status.js';

const ACTOR = 'kube-controller-manager';
const NEEDED_KINDS = ['Secret', 'ConfigMap', 'ServiceAccount'];
const UNSEEN_KEYS = 'Their content is not seen, so the keys that pods take from them are taken to exist.';

/** The namespace comes first, so that a new Secret looks at its own namespace's rollouts alone. */
const rolloutsIn = (namespace: string): string => `rollout ${namespace} `;

function tell({ tx }: Cluster, key: ObjectKey, event: RolloutEvent): void {
  tx.send(rolloutsIn(parseKey(key).namespace) + key, event);
}

function show(cluster: Cluster, key: ObjectKey, phase: RolloutPhase): void {
  const workload = storedObject(cluster.tx, key);
  if (!workload) return;
  const ofPods =
    cluster.world.models.some(({ runsPods }) => runsPods) &&
    (workload.kind === 'Pod' ? runningStatus(key, phase === 'available') : podCounts(cluster, workload));
  const body = { status: { ...statusPatch(workload, phase), ...ofPods } };
  store(cluster, { actor: ACTOR }, key, { verb: 'mergePatch', subresource: 'status', manager: ACTOR, body });
}

function onWorkloadWritten(cluster: Cluster, { object: key, before, after }: FactOf<'write'>): void {
  if (!after) tell(cluster, key, { type: 'gone' });
  else if (after.kind === 'Pod' && after.metadata.deletionTimestamp) tell(cluster, key, { type: 'gone' });
  else if (before?.metadata.generation === after.metadata.generation && before) return;
  else if (before && statusOf(before) === 'Current' && keepsPods(before, after)) show(cluster, key, 'available');
  else {
    const seconds = after.kind === 'Deployment' ? after.spec?.progressDeadlineSeconds : undefined;
    const deadline = typeof seconds === 'number' ? seconds * SECOND : undefined;
    tell(cluster, key, { type: 'start', blocked: isBlocked(cluster, after), deadline });
  }
}

function keepsPods(before: KubeObject, after: KubeObject): boolean {
  return ['template', 'replicas'].every((field) => jsonEqual(before.spec?.[field], after.spec?.[field]));
}

/** Also tells the report of the keys that are only taken to exist. */
function isBlocked(cluster: Cluster, workload: KubeObject): boolean {
  const unmet = unmetNeeds(cluster, workload);
  for (const { object } of unmet.filter(({ isAssumed }) => isAssumed)) {
    note(cluster.tx, { kind: 'assumption', text: UNSEEN_KEYS, object });
  }
  return unmet.some(({ isAssumed }) => !isAssumed);
}

/** A new value under an old key starts no pod. */
function mayMeetNeeds({ object, before, after }: FactOf<'write'>): boolean {
  if (!after || !NEEDED_KINDS.includes(parseKey(object).groupKind)) return false;
  const names = ({ data, binaryData, metadata }: KubeObject): string[][] =>
    [data, binaryData, metadata.annotations, metadata.labels].map((map) => Object.keys(asObject(map)));
  return !before || !jsonEqual(names(before), names(after));
}

function onNeedWritten(cluster: Cluster, need: ObjectKey): void {
  const prefix = rolloutsIn(parseKey(need).namespace);
  const { tx } = cluster;
  // A rollout reads its needs when it starts, which is what makes it depend on their writers.
  const waiting = tx.aside(() =>
    tx
      .list(prefix)
      .flatMap((address) => storedObject(tx, address.slice(prefix.length)) ?? [])
      .filter((workload) => needsOf(workload).includes(need)),
  );
  for (const workload of waiting)
    if (!isBlocked(cluster, workload)) tell(cluster, keyOf(workload), { type: 'unblocked' });
}

/**
 * Stands for the workload controllers and the kubelet. It updates a workload's status in the same step as the write
 * to it. Separate steps would multiply the orders to explore, and change no verdict.
 */
export const workloadsModel: Model = {
  families: {
    termination: terminations,
    rollout: {
      component: (name, world) => ({
        machine: rolloutMachine,
        input: { duration: world.scenario.cluster.rollout },
        route: (event, tx) => show({ tx, world }, name.slice(name.indexOf(' ') + 1), event.phase as RolloutPhase),
      }),
    },
  },
  unmodelled: assumedOf,
  onFact: (fact, cluster) => {
    if (!isFact(fact, 'write') || fact.subresource === 'status') return;
    if (parseKey(fact.object).groupKind === 'Pod') onPodWritten(cluster, fact);
    if (fact.after) bindClaim(cluster, fact.after);
    const written = fact.after ?? fact.before;
    if (written && isWorkload(written)) onWorkloadWritten(cluster, fact);
    else if (mayMeetNeeds(fact)) onNeedWritten(cluster, fact.object);
    else if (fact.after) giveAddress(cluster, fact.after);
  },
};
