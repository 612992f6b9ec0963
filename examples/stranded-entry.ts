// kubernetes-sigs/karpenter#3176: a NodeClaim comes and goes before its creator has noted it, and the note stays for good.
import { defineController, defineKind, defineService, eventuallyAlways, type Scenario } from 'stuckcheck';
import { emit, setup } from 'xstate';

const NodePool = defineKind('karpenter.sh/v1', 'NodePool', { namespaced: false });
const NodeClaim = defineKind<{ status?: { providerID: string } }>('karpenter.sh/v1', 'NodeClaim', {
  namespaced: false,
});

/** It has no capacity for the first launch. */
const cloud = defineService(
  'cloud',
  setup({ types: { emitted: {} as { type: 'launched' | 'no-capacity' } } }).createMachine({
    initial: 'short',
    states: {
      short: { on: { launch: { target: 'ample', actions: emit({ type: 'no-capacity' }) } } },
      ample: { on: { launch: { actions: emit({ type: 'launched' }) } } },
    },
  }),
);

/** The cluster state that all the controllers share: whether each claim has been launched. */
type State = Record<string, boolean | undefined>;
const process = { name: 'karpenter', memory: {} as State };

/** It waits until every claim that it knows of is launched. The fix forgets those that no longer exist. */
const provisioner = (fixed: boolean) =>
  defineController({
    ...process,
    for: NodePool,
    async reconcile(key, api) {
      const state = await api.recall();
      const waiting = Object.keys(state).find((name) => !state[name]);
      if (waiting && fixed && !(await api.live.get(NodeClaim, { name: waiting }))) {
        await api.remember((known) => ({ ...known, [waiting]: undefined }));
      } else if (Object.keys(state).length === 0) {
        const { metadata } = await api.create(NodeClaim.object({ metadata: { generateName: `${key.name}-` } }));
        await api.remember((known) => ({ ...known, [metadata.name]: known[metadata.name] ?? false }));
      }
      return { requeueAfter: '1m' };
    },
  });

const lifecycle = defineController({
  ...process,
  for: NodeClaim,
  async reconcile(key, api) {
    const claim = await api.live.get(NodeClaim, key);
    if (!claim || claim.status) return;
    if ((await api.call(cloud, { type: 'launch' })).type === 'no-capacity') await api.delete(claim);
    else await api.status.patch(claim, { status: { providerID: 'i-1' } });
  },
});

const stateInformer = defineController({
  ...process,
  for: NodeClaim,
  async reconcile(key, api) {
    const claim = await api.get(NodeClaim, key);
    await api.remember((known) => ({ ...known, [key.name]: claim && claim.status !== undefined }));
  },
});

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [provisioner(fixed), lifecycle, stateInformer],
  services: [cloud],
  timeline: [{ apply: [NodePool.object({ metadata: { name: 'gpu' } })] }],
  properties: [eventuallyAlways('has-a-node', (cluster) => cluster.list(NodeClaim).some(({ status }) => !!status))],
});

export default scenario(false);
