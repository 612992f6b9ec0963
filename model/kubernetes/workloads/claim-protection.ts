// A claim outlasts its deletion for as long as a Pod uses it. Source: kubernetes v1.34.3,
// plugin/pkg/admission/storage/storageobjectinuseprotection and pkg/controller/volume/pvcprotection.
import { setup } from 'xstate';
import { procedure } from '../../../src/engine/effects.js';
import { valueAt } from '../../../src/engine/json.js';
import type { Cluster, Family } from '../../runtime/definition.js';
import type { FactOf } from '../../runtime/facts.js';
import { store } from '../cluster/server.js';
import { storedKeys, storedObject } from '../cluster/stored-object.js';
import { type KubeObject, type ObjectKey, objectKey, parseKey } from '../object.js';
import { asList } from '../plain-data.js';

const ACTOR = 'kube-controller-manager';
const CLAIM = 'PersistentVolumeClaim';
const PROTECTION = 'kubernetes.io/pvc-protection';

function claimsUsedBy(pod: KubeObject | null): ObjectKey[] {
  return asList(pod?.spec?.volumes).flatMap((volume) => {
    const name = valueAt(volume, 'persistentVolumeClaim', 'claimName');
    return typeof name === 'string' ? [objectKey(CLAIM, pod?.metadata.namespace, name)] : [];
  });
}

function setProtection(cluster: Cluster, key: ObjectKey, isProtected: boolean): void {
  const present = storedObject(cluster.tx, key)?.metadata.finalizers ?? [];
  if (present.includes(PROTECTION) === isProtected) return;
  const finalizers = isProtected ? [...present, PROTECTION] : present.filter((name) => name !== PROTECTION);
  store(cluster, { actor: ACTOR }, key, { verb: 'mergePatch', manager: ACTOR, body: { metadata: { finalizers } } });
}

const release = procedure((key: ObjectKey, cluster: Cluster): void => {
  const { tx } = cluster;
  if (!storedObject(tx, key)?.metadata.deletionTimestamp) return;
  const isUsed = storedKeys(tx, 'Pod').some((pod) => claimsUsedBy(storedObject(tx, pod)).includes(key));
  if (!isUsed) setProtection(cluster, key, false);
});

/** The release is a step of its own, so a claim of the same name can't always be made at once. */
const protectionMachine = setup({
  types: { context: {} as { key: ObjectKey }, input: {} as ObjectKey, events: {} as { type: 'wake' } },
  actors: { release },
}).createMachine({
  id: 'claimProtection',
  context: ({ input }) => ({ key: input }),
  initial: 'idle',
  states: {
    idle: { on: { wake: 'releasing' } },
    releasing: { invoke: { src: 'release', input: ({ context }) => context.key, onDone: 'idle' } },
  },
});

export const protections: Family = {
  component: (key, world) => ({ machine: protectionMachine, input: key, scope: (tx): Cluster => ({ tx, world }) }),
};

/** A claim with no spec stands for some object, and is left alone. */
export function protectClaims(cluster: Cluster, { object, before, after }: FactOf<'write'>): void {
  const { groupKind } = parseKey(object);
  const concerned = groupKind === CLAIM ? [object] : groupKind === 'Pod' && !after ? claimsUsedBy(before) : [];
  for (const key of concerned) {
    const claim = storedObject(cluster.tx, key);
    if (!claim?.spec?.accessModes) continue;
    if (claim.metadata.deletionTimestamp) cluster.tx.send(`protection ${key}`, { type: 'wake' });
    else setProtection(cluster, key, true);
  }
}
