import { setup } from 'xstate';
import { MINUTE } from '../../../src/engine/duration.js';
import { procedure } from '../../../src/engine/effects.js';
import { LimitReached } from '../../../src/engine/errors.js';
import { type Json, jsonEqual } from '../../../src/engine/json.js';
import { cells, readCell, writeCell } from '../../runtime/cell.js';
import type { Cluster, Model } from '../../runtime/definition.js';
import { type FactOf, isFact, note } from '../../runtime/facts.js';
import { generateName, MOST_NAMES } from '../cluster/generated-names.js';
import { isSuccess, requestWrite, type Write } from '../cluster/server.js';
import { storedKeys, storedObject } from '../cluster/stored-object.js';
import { displayKey, groupKindOf, type KubeObject, keyOf, type ObjectKey, objectKey, parseKey } from '../object.js';
import { withMetadata } from '../store.js';
import { protectClaims, protections } from './claim-protection.js';
import { type Fleet, POD_MAKERS, type PodChore } from './pod-makers.js';

const ACTOR = 'kube-controller-manager';
const CLAIM = 'PersistentVolumeClaim';
const ASSUMPTION =
  'Its status follows its spec, and not its single Pods. A Deployment owns its Pods with no ReplicaSet between, and a Job has one Pod.';

/** The Pods that have been made from a template. A hash would do, but the template may hold counters. */
type Revision = { readonly uid?: string; readonly template?: Json; readonly pods: readonly string[] };

function revisionOf({ tx }: Cluster, workload: KubeObject): Revision {
  const known = readCell<Revision>(tx, `revision ${keyOf(workload)}`);
  const [uid, template] = [workload.metadata.uid, workload.spec?.template];
  return known && known.uid === uid && jsonEqual(known.template, template) ? known : { uid, template, pods: [] };
}

function fleetOf(cluster: Cluster, workload: KubeObject): Fleet {
  const { tx } = cluster;
  const { namespace, name, uid } = workload.metadata;
  const pods = storedKeys(tx, 'Pod')
    .filter((key) => key.startsWith(objectKey('Pod', namespace, `${name.slice(0, 57)}`)))
    .map((key) => storedObject(tx, key) as KubeObject)
    .filter(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.uid === uid));
  const claim = (claimName: string): KubeObject | null => storedObject(tx, objectKey(CLAIM, namespace, claimName));
  return { workload, pods, claim, current: revisionOf(cluster, workload).pods };
}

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
    if (!write(key, { verb: 'create', body: withMetadata(chore.create, { name }) })) return false;
    if (kind !== 'Pod') return true;
    const revision = revisionOf(cluster, workload);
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
    if (!chore) return true;
    note(cluster.tx, { kind: 'assumption', text: ASSUMPTION, object: key });
    if (!carryOut(cluster, fleet, chore)) return false;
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
    protectClaims(cluster, fact);
    if (!fact.after && Object.hasOwn(POD_MAKERS, parseKey(fact.object).groupKind))
      cluster.tx.reset(`revision ${fact.object}`);
    for (const key of concerned(cluster, fact)) cluster.tx.send(`pods ${key}`, { type: 'wake' });
  },
};
