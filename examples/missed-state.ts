// instaclustr/cassandra-operator#398: no pass sees the pod while it terminates, and its volume leaks.
import { defineController, defineKind, eventuallyAlways, objects, type Scenario, watch } from 'stuckcheck';

export type Version = 'original' | 'first-fix' | 'fixed';

const DataCenter = defineKind<{ spec: { nodes: number } }>('cassandra.example/v1', 'DataCenter');
const FINALIZER = 'example.com/claim';

function statefulSet(name: string, replicas: number, finalizers: string[]) {
  const labels = { center: name };
  const template = { metadata: { labels, finalizers }, spec: { containers: [{ name: 'db', image: 'cassandra' }] } };
  const storage = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: storage }];
  const spec = { replicas, selector: { matchLabels: labels }, template, volumeClaimTemplates };
  const persistentVolumeClaimRetentionPolicy = { whenDeleted: 'Delete' };
  return { kind: 'StatefulSet', metadata: { name }, spec: { ...spec, persistentVolumeClaimRetentionPolicy } };
}

/** The first fix holds each pod with a finalizer. The second removes that even when the data centre has gone. */
const operator = (version: Version) =>
  defineController({
    for: DataCenter,
    watches: [watch('Pod', ({ metadata }) => (metadata.labels?.center ? [{ name: metadata.labels.center }] : []))],
    async reconcile(key, api) {
      const center = await api.get(DataCenter, key);
      if (!center && version !== 'fixed') return;
      const pods = await api.list('Pod', { labels: { center: key.name } });
      for (const pod of pods.filter(({ metadata }) => metadata.deletionTimestamp)) {
        const claim = await api.live.get('PersistentVolumeClaim', { name: `data-${pod.metadata.name}` });
        if (claim) await api.delete(claim);
        await api.removeFinalizer(pod, FINALIZER);
      }
      if (!center) return;
      const finalizers = version === 'original' ? [] : [FINALIZER];
      await api.apply(statefulSet(key.name, center.spec.nodes, finalizers), { owner: center });
    },
  });

const center = (nodes: number) => DataCenter.object({ metadata: { name: 'dc' }, spec: { nodes } });

const hasPod = objects(
  'PersistentVolumeClaim',
  ({ metadata }, cluster) => cluster.get('Pod', { name: metadata.name.replace('data-', '') }) !== undefined,
);

export const scenario = (version: Version): Scenario => ({
  controllers: [operator(version)],
  timeline: [{ apply: [center(2)] }, { at: '1m', apply: [center(1)] }],
  properties: [eventuallyAlways('no-leaked-claim', hasPod)],
});

/** The same, and then the whole data centre goes. */
export const teardown = (version: Version): Scenario => ({
  ...scenario(version),
  timeline: [...scenario(version).timeline, { at: '1h', delete: 'DataCenter/dc' }],
});

export default scenario('original');
