// rabbitmq/cluster-operator#648: a restarted operator reads the past, and deletes a live StatefulSet.
import { defineController, never, requests, type Scenario } from 'stuckcheck';

const queue = { apiVersion: 'example.com/v1', kind: 'Queue', metadata: { name: 'mq' } };

const operator = (fixed: boolean) =>
  defineController({
    for: 'Queue',
    owns: ['StatefulSet'],
    *reconcile(key, api) {
      const queue = yield* api.get('Queue', key);
      if (!queue) return;
      const set = yield* api.get('StatefulSet', key);
      if (queue.metadata.deletionTimestamp) {
        const isOurs = set?.metadata.ownerReferences?.[0]?.uid === queue.metadata.uid;
        if (set && !fixed) yield* api.delete(set);
        if (set && fixed && isOurs) yield* api.delete(set, { preconditions: { uid: set.metadata.uid } });
        return yield* api.removeFinalizer(queue, 'queue');
      }
      yield* api.addFinalizer(queue, 'queue');
      if (!set) yield* api.create({ kind: 'StatefulSet', metadata: key }, { owner: queue });
    },
  });

const losesLiveSet = requests('StatefulSet', ({ before, after, key }, cluster) => {
  const { uid, deletionTimestamp } = cluster.get('Queue', key)?.metadata ?? {};
  return !!before && !after && !deletionTimestamp && before.metadata.ownerReferences?.[0]?.uid === uid;
});

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [operator(fixed)],
  timeline: [{ apply: [queue] }, { at: '1m', delete: 'Queue/mq' }, { at: '2m', apply: [queue] }],
  faults: { restart: 1, staleList: 1 },
  properties: [never('loses-live-set', losesLiveSet)],
});

export default scenario(false);
