// linkerd/linkerd2#12021: what changes while nobody holds the lease is seen by every replica, and written by none.
import { defineController, defineKind, eventuallyAlways, objects, type Scenario } from 'stuckcheck';

const Workload = defineKind<{ spec: { ip: string } }>('workload.linkerd.io/v1alpha1', 'ExternalWorkload');
const Slice = defineKind<{ addresses: string[] }>('discovery.example/v1', 'EndpointSlice');

/** Each replica handles every event, and asks whether it leads before it writes. The fix starts the handlers with the lease. */
const endpoints = (fixed: boolean) =>
  defineController({
    name: 'destination',
    for: Workload,
    leaderElection: { leaseDuration: '30s' },
    needLeaderElection: fixed,
    async reconcile(key, api) {
      const workload = await api.get(Workload, key);
      if (!workload || !(await api.isLeader())) return;
      await api.apply(Slice.object({ metadata: key, addresses: [workload.spec.ip] }), { owner: workload });
    },
  });

const workload = (ip: string) => Workload.object({ metadata: { name: 'vm' }, spec: { ip } });

const isPublished = objects(
  Workload,
  ({ metadata, spec }, cluster) => cluster.get(Slice, metadata)?.addresses[0] === spec.ip,
);

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [endpoints(fixed)],
  timeline: [{ apply: [workload('192.0.2.1')] }, { at: '5m', apply: [workload('192.0.2.2')] }],
  faults: { restart: 1 },
  properties: [eventuallyAlways('published', isPublished)],
});

export default scenario(false);
