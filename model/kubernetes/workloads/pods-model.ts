import { setup } from 'xstate';
import { MINUTE } from '../../../src/engine/duration.js';
import { procedure } from '../../../src/engine/effects.js';
import { LimitReached } from '../../../src/engine/errors.js';
import { cells, writeCell } from '../../runtime/cell.js';
import type { Cluster, Model } from '../../runtime/definition.js';
import { type FactOf, isFact, note } from '../../runtime/facts.js';
import { generateName, MOST_NAMES } from '../cluster/generated-names.js';
import { isSuccess, requestWrite, store, type Write } from '../cluster/server.js';
import { storedKeys, storedObject } from '../cluster/stored-object.js';
import { displayKey, groupKindOf, keyOf, type ObjectKey, objectKey, parseKey } from '../object.js';
import { withMetadata } from '../store.js';
import { protectClaims, protections } from './claim-protection.js';
import { fleetOf, podCounts, REVISION_LABEL, revisionOf } from './fleet.js';
import { type Fleet, POD_MAKERS, type PodChore } from './pod-makers.js';

const ACTOR = 'kube-controller-manager';
const CLAIM = 'PersistentVolumeClaim';
const ASSUMPTIONS: Readonly<Record<string, string>> = {
  Deployment: 'It owns its Pods with no ReplicaSet between, and its conditions follow its spec, not its single Pods.',
  Job: 'It has one Pod, and completes as soon as that can run.',
  ...Object.fromEntries(['DaemonSet', 'ReplicaSet', 'CronJob'].map((kind) => [kind, 'It makes no Pods.'])),
};

function carryOut(cluster: Cluster, { workload, pods }: Fleet, chore: PodChore): boolean {
  const write = (key: ObjectKey, request: Write): boolean =>
    isSuccess(requestWrite(cluster, { actor: ACTOR }, key, { ...request, manager: ACTOR }));
  if ('delete' in chore) return write(keyOf(chore.delete), { verb: 'delete' });
  if ('succeed' in chore) {
    const status = { phase: 'Succeeded', conditions: [{ type: 'Ready', status: 'False', reason: 'PodCompleted' }] };
    return write(keyOf(chore.succeed), { verb: 'mergePatch', subresource: 'status', body: { status } });
  }
  const create = (key: ObjectKey): boolean => {
    const { name, kind } = parseKey(key);
    const revision = revisionOf(cluster, workload);
    const isMarked = kind === 'Pod' && workload.kind === 'StatefulSet';
    const labels = { ...chore.create.metadata.labels, ...(isMarked && { [REVISION_LABEL]: revision.name }) };
    if (!write(key, { verb: 'create', body: withMetadata(chore.create, { name, labels }) })) return false;
    if (kind !== 'Pod' || isMarked) return true;
    const kept = revision.pods.filter((other) => pods.some(({ metadata }) => metadata.name === other));
    writeCell(cluster.tx, `revision ${keyOf(workload)}`, { ...revision, pods: [...kept, name].sort() });
    return true;
  };
  const { name, namespace } = chore.create.metadata;
  const key = name
    ? keyOf(chore.create)
    : generateName(cluster.tx, objectKey('Pod', namespace, `${workload.metadata.name}-`));
  if (key) return create(key);
  throw new LimitReached(
    'growth',
    `${displayKey(keyOf(workload))} needs more than ${MOST_NAMES} Pods: give it fewer replicas`,
  );
}

/** All that is due is done in one step. False if the server refused some of it. */
const manage = procedure((key: ObjectKey, cluster: Cluster): boolean => {
  for (;;) {
    const workload = storedObject(cluster.tx, key);
    if (!workload?.spec?.template || workload.metadata.deletionTimestamp) return true;
    const fleet = fleetOf(cluster, workload);
    const chore = POD_MAKERS[parseKey(key).groupKind]?.(fleet);
    if (chore && carryOut(cluster, fleet, chore)) continue;
    const status = podCounts(cluster, workload);
    if (status)
      store(cluster, { actor: ACTOR }, key, {
        verb: 'mergePatch',
        subresource: 'status',
        manager: ACTOR,
        body: { status },
      });
    return !chore;
  }
});

const podMakerMachine = setup({
  types: { context: {} as { key: ObjectKey }, input: {} as ObjectKey, events: {} as { type: 'wake' } },
  actors: { manage },
  // An assumption: one period stands for the controllers' backoff.
  delays: { retry: MINUTE },
}).createMachine({
  id: 'podMaker',
  context: ({ input }) => ({ key: input }),
  initial: 'idle',
  states: {
    idle: { on: { wake: 'managing' } },
    managing: {
      invoke: {
        src: 'manage',
        input: ({ context }) => context.key,
        onDone: [{ guard: ({ event }) => event.output, target: 'idle' }, { target: 'backingOff' }],
      },
    },
    backingOff: { after: { retry: 'managing' }, on: { wake: 'managing' } },
  },
});

/** The workloads whose Pods a write may concern. */
function concerned({ tx }: Cluster, { object: key, before, after }: FactOf<'write'>): ObjectKey[] {
  const { groupKind, namespace, name } = parseKey(key);
  if (Object.hasOwn(POD_MAKERS, groupKind)) return after ? [key] : [];
  if (groupKind === CLAIM && !after) {
    const hasMade = (set: ObjectKey): boolean =>
      parseKey(set).namespace === namespace && name.includes(`-${parseKey(set).name}-`);
    return storedKeys(tx, 'StatefulSet.apps').filter(hasMade);
  }
  const owners = groupKind === 'Pod' ? ((before ?? after)?.metadata.ownerReferences ?? []) : [];
  return owners
    .filter((owner) => Object.hasOwn(POD_MAKERS, groupKindOf(owner)))
    .map((owner) => objectKey(groupKindOf(owner), namespace, owner.name));
}

/** For a design that looks at Pods or claims: workloads make theirs, and a node runs each Pod. */
export const podsModel: Model = {
  runsPods: true,
  families: {
    revision: cells(),
    protection: protections,
    pods: {
      component: (key, world) => ({ machine: podMakerMachine, input: key, scope: (tx): Cluster => ({ tx, world }) }),
    },
  },
  onFact: (fact, cluster) => {
    if (!isFact(fact, 'write')) return;
    const text = fact.before || !fact.after?.spec ? undefined : ASSUMPTIONS[fact.after.kind];
    if (text) note(cluster.tx, { kind: 'assumption', text, object: fact.object });
    protectClaims(cluster, fact);
    if (!fact.after && Object.hasOwn(POD_MAKERS, parseKey(fact.object).groupKind))
      cluster.tx.reset(`revision ${fact.object}`);
    for (const key of concerned(cluster, fact)) cluster.tx.send(`pods ${key}`, { type: 'wake' });
  },
};
