// instaclustr/cassandra-operator#398: no pass sees the pod while it terminates, and its volume leaks.
import { defineController, defineKind, eventuallyAlways, objects, type Scenario } from 'stuckcheck';

export type Version = 'original' | 'first-fix' | 'fixed';

const DataCenter = defineKind<{ spec: { nodes: number } }>('cassandra.example/v1', 'DataCenter');

/** A finalizer stands for the pod's grace period. */
const kubelet = defineController({
  name: 'kubelet',
  for: 'Pod',
  predicate: (_, pod) => pod?.metadata.deletionTimestamp !== undefined,
  *reconcile(key, api) {
    const pod = yield* api.live.get('Pod', key);
    if (pod?.metadata.deletionTimestamp) yield* api.removeFinalizer(pod, 'example.com/running');
  },
});

const operator = (version: Version) =>
  defineController({
    for: DataCenter,
    owns: ['Pod'],
    *reconcile(key, api) {
      const center = yield* api.get(DataCenter, key);
      if (!center && version !== 'fixed') return;
      const pods = yield* api.list('Pod', { labels: { center: key.name } });
      for (const pod of pods.filter(({ metadata }) => metadata.deletionTimestamp)) {
        const claim = yield* api.live.get('PersistentVolumeClaim', pod.metadata);
        if (claim) yield* api.delete(claim);
        yield* api.removeFinalizer(pod, 'example.com/claim');
      }
      if (!center) return;
      const last = pods.at(-1);
      if (pods.length > center.spec.nodes && last) yield* api.delete(last);
      if (pods.length >= center.spec.nodes) return;
      const name = `${key.name}-${pods.length}`;
      const finalizers = ['example.com/running', ...(version === 'original' ? [] : ['example.com/claim'])];
      yield* api.apply(
        { kind: 'Pod', metadata: { name, labels: { center: key.name }, finalizers } },
        { owner: center },
      );
      yield* api.apply({ kind: 'PersistentVolumeClaim', metadata: { name } }, { owner: center });
    },
  });

const center = (nodes: number) => DataCenter.object({ metadata: { name: 'dc' }, spec: { nodes } });

const hasPod = objects('PersistentVolumeClaim', ({ metadata }, cluster) => cluster.get('Pod', metadata) !== undefined);

export const scenario = (version: Version): Scenario => ({
  controllers: [operator(version), kubelet],
  timeline: [{ apply: [center(2)] }, { at: '1m', apply: [center(1)] }],
  properties: [eventuallyAlways('no-leaked-claim', hasPod)],
});

/** The same, and then the whole data centre goes. */
export const teardown = (version: Version): Scenario => ({
  ...scenario(version),
  timeline: [...scenario(version).timeline, { at: '1h', delete: 'DataCenter/dc' }],
});

export default scenario('original');
