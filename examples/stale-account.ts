// cert-manager/cert-manager#5948: an issuer keeps reporting the old account after its key is replaced.
import {
  defineController,
  defineKind,
  defineService,
  eventuallyAlways,
  objects,
  type Scenario,
  watch,
} from 'stuckcheck';
import { emit, setup } from 'xstate';

type Status = { uri?: string; key?: string; conditions?: { type: string; status: string }[] };
const ClusterIssuer = defineKind<{ spec: { secret: string }; status?: Status }>('cert-manager.io/v1', 'ClusterIssuer', {
  namespaced: false,
});

const accountOf = (key: string | undefined) => `https://acme.example/accounts/${key && atob(key)}`;

const acme = defineService(
  'acme',
  setup({
    types: { events: {} as { type: 'lookUp'; key: string }, emitted: {} as { type: 'account'; uri: string } },
  }).createMachine({
    on: { lookUp: { actions: emit(({ event }) => ({ type: 'account', uri: accountOf(event.key) })) } },
  }),
);

const issuers = (fixed: boolean) =>
  defineController({
    for: ClusterIssuer,
    watches: [
      watch('Secret', (secret, cache) =>
        cache
          .list(ClusterIssuer)
          .flatMap(({ spec, metadata }) => (spec.secret === secret.metadata.name ? metadata : [])),
      ),
    ],
    *reconcile(name, api) {
      const issuer = yield* api.get(ClusterIssuer, name);
      if (!issuer) return;
      const key = (yield* api.get('Secret', { name: issuer.spec.secret }))?.data?.key;
      if (!key) return;
      // The real fix compares a hash of the key.
      if (issuer.status?.uri && (!fixed || issuer.status.key === key)) return;
      const { uri } = yield* api.call(acme, { type: 'lookUp', key });
      issuer.status = { uri, key, conditions: [{ type: 'Ready', status: 'True' }] };
      yield* api.status.update(issuer);
    },
  });

const secret = (key: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'acme-key' },
  stringData: { key },
});
const issuer = ClusterIssuer.object({ metadata: { name: 'acme' }, spec: { secret: 'acme-key' } });

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [issuers(fixed)],
  services: [acme],
  timeline: [{ apply: [secret('A'), issuer] }, { at: '0s..10m', apply: [secret('B')] }],
  faults: { outage: 1 },
  properties: [
    eventuallyAlways(
      'account-matches-key',
      objects(ClusterIssuer, ({ spec, status }, cluster) => {
        return status?.uri === accountOf(cluster.get('Secret', { name: spec.secret })?.data?.key);
      }),
    ),
  ],
});

export default scenario(false);
