import { setup } from 'xstate';
import { MINUTE, SECOND } from '../../../src/engine/duration.js';
import { procedure } from '../../../src/engine/effects.js';
import { jsonEqual } from '../../../src/engine/json.js';
import type { View } from '../../../src/engine/system.js';
import { cells, readCell, writeCell } from '../../runtime/cell.js';
import type { Cluster, Model } from '../../runtime/definition.js';
import { type FactOf, isFact } from '../../runtime/facts.js';
import { unmodelledInCrd } from '../builtin/custom-resource-definition.js';
import { unmodelledInBuiltin } from '../builtin/kinds.js';
import { type Chore, type ClusterLookup, choresFor, isAwaitingDependents, ownerKey } from '../housekeeping.js';
import {
  CRD_KIND,
  groupKindOf,
  type KubeObject,
  keyOf,
  kindDefinedBy,
  type ObjectKey,
  type OwnerReference,
  objectKey,
  parseKey,
} from '../object.js';
import { requestWrite, resourceOfKey } from './server.js';
import { storedKeys, storedObject } from './stored-object.js';

const ACTOR = { actor: 'kube-controller-manager' };
/** Source: kubernetes v1.34.3, pkg/controller/namespace/namespace_controller.go (namespaceDeletionGracePeriod). */
const NAMESPACE_DELAY = 5 * SECOND;
/** An assumption: one period stands for the controllers' backoff after a refused write. */
const RETRY_DELAY = MINUTE;

/** Has the keys of the objects that name this owner, so that a deletion reads one cell and not the whole store. */
const dependentsCell = (owner: ObjectKey): string => `dependents ${owner}`;
const dependentKeys = (view: View, owner: ObjectKey): ObjectKey[] =>
  readCell<ObjectKey[]>(view, dependentsCell(owner)) ?? [];

function inventoryOf(cluster: Cluster): ClusterLookup {
  const { tx } = cluster;
  const objects = (keys: readonly ObjectKey[]): KubeObject[] => keys.flatMap((key) => storedObject(tx, key) ?? []);
  return {
    get: (key) => storedObject(tx, key),
    instancesOf: (kind) => objects(storedKeys(tx, kind)),
    contentsOf: (namespace) => objects(storedKeys(tx).filter((key) => parseKey(key).namespace === namespace)),
    candidateDependents: (owner) => objects(dependentKeys(tx, keyOf(owner))),
    isNamespaced: (reference) => isNamespaced(cluster, reference),
    resourceOf: (object) => resourceOfKey(cluster, keyOf(object)).replace(/^[^.]*$/, '$&.'),
  };
}

/** A uid that the model did not give out comes from a real cluster's manifest. Its owner is taken to exist. */
function isNamespaced({ tx }: Cluster, reference: OwnerReference): boolean | undefined {
  if (!reference.uid.startsWith('uid-')) return undefined;
  return !tx.isAwake(`object ${objectKey(groupKindOf(reference), '', reference.name)}`);
}

/**
 * An assumption: all that is due for one object is done in one step. For a namespace that is the worst order, in which
 * no controller gets to finalize anything before the Secrets and accounts go.
 */
const tidy = procedure((key: ObjectKey, cluster: Cluster): boolean => {
  // The machine ignores `wake` while this runs, so loop until nothing is due or a round makes no progress.
  for (let done: readonly Chore[] = []; ; ) {
    const object = storedObject(cluster.tx, key);
    const chores = object ? choresFor(inventoryOf(cluster), object) : [];
    if (chores.length === 0 || jsonEqual(chores, done)) return chores.length === 0;
    for (const chore of chores) requestWrite(cluster, ACTOR, chore.key, chore.write);
    done = chores;
  }
});

/** What the garbage collector, the namespace controller or the CRD finalizer has to do on account of one object. */
const housekeepingMachine = setup({
  types: { context: {} as { key: ObjectKey }, input: {} as ObjectKey, events: {} as { type: 'wake' | 'wakeLater' } },
  actors: { tidy },
  delays: { grace: NAMESPACE_DELAY, retry: RETRY_DELAY },
}).createMachine({
  id: 'housekeeping',
  context: ({ input }) => ({ key: input }),
  initial: 'idle',
  states: {
    idle: { on: { wake: 'tidying', wakeLater: 'waiting' } },
    waiting: { after: { grace: 'tidying' } },
    tidying: {
      invoke: {
        src: 'tidy',
        input: ({ context }) => context.key,
        onDone: [{ guard: ({ event }) => event.output, target: 'idle' }, { target: 'backingOff' }],
      },
    },
    backingOff: { after: { retry: 'tidying' }, on: { wake: 'tidying' } },
  },
});

function wake({ tx }: Cluster, key: ObjectKey, type: 'wake' | 'wakeLater' = 'wake'): void {
  tx.send(`housekeeping ${key}`, { type });
}

function ownersOf(cluster: Cluster, object: KubeObject | null): ObjectKey[] {
  return (object?.metadata.ownerReferences ?? []).flatMap(
    (reference) => (object && ownerKey(inventoryOf(cluster), object, reference)) ?? [],
  );
}

function followOwners(cluster: Cluster, { object: key, before, after }: FactOf<'write'>): void {
  const { tx } = cluster;
  const current = ownersOf(cluster, after);
  for (const owner of new Set([...ownersOf(cluster, before), ...current])) {
    const others = dependentKeys(tx, owner).filter((other) => other !== key);
    const dependents = current.includes(owner) ? [...others, key].sort() : others;
    writeCell(tx, dependentsCell(owner), dependents.length > 0 ? dependents : undefined);
    if (isAwaitingDependents(storedObject(tx, owner))) wake(cluster, owner);
  }
  if (after && current.length > 0 && choresFor(inventoryOf(cluster), after).length > 0) wake(cluster, key);
}

/** A namespace or a CRD that is being deleted looks again when one of its objects has gone. */
function wakeContainers(cluster: Cluster, key: ObjectKey): void {
  const { namespace, groupKind } = parseKey(key);
  const crd = readCell<ObjectKey>(cluster.tx, `emptying ${groupKind}`);
  for (const container of [namespace && objectKey('Namespace', '', namespace), crd]) {
    if (container && storedObject(cluster.tx, container)?.metadata.deletionTimestamp) wake(cluster, container);
  }
}

function onWrite(cluster: Cluster, fact: FactOf<'write'>): void {
  const { object: key, before, after } = fact;
  if (!jsonEqual(before?.metadata.ownerReferences, after?.metadata.ownerReferences)) followOwners(cluster, fact);
  if (after && !after.metadata.deletionTimestamp) return;
  const { groupKind } = parseKey(key);
  // A controller may have made the CRD, so the scenario's manifests can't say which one defines a kind.
  if (groupKind === CRD_KIND && before)
    writeCell(cluster.tx, `emptying ${kindDefinedBy(before)}`, after ? key : undefined);
  const awaits = isAwaitingDependents(after);
  if (!after || awaits) for (const dependent of dependentKeys(cluster.tx, key)) wake(cluster, dependent);
  if (!after) wakeContainers(cluster, key);
  else if (awaits || groupKind === CRD_KIND) wake(cluster, key);
  else if (groupKind === 'Namespace') wake(cluster, key, before?.metadata.deletionTimestamp ? 'wake' : 'wakeLater');
}

/** Owner garbage collection, namespace termination and CRD deletion. None of it runs until something is deleted. */
export const housekeepingModel: Model = {
  families: {
    dependents: cells(),
    emptying: cells(),
    housekeeping: {
      component: (key, world) => ({
        machine: housekeepingMachine,
        input: key,
        scope: (tx): Cluster => ({ tx, world }),
      }),
    },
  },
  unmodelled: (object) => [...unmodelledInCrd(object), ...unmodelledInBuiltin(object)],
  onFact(fact, cluster) {
    if (isFact(fact, 'write')) onWrite(cluster, fact);
  },
};
