// An operator of real size: three controllers, five kinds and a cloud API.
// A Database owns an Instance and a ConfigMap. An Instance is a server in the cloud. An Account gets a Secret.
import {
  defineController,
  defineKind,
  defineService,
  eventuallyAlways,
  generationChanged,
  index,
  noLeakedResource,
  objects,
  type Scenario,
  statusFollowsGeneration,
  watch,
} from 'stuckcheck';
import { assign, emit, setup } from 'xstate';

type Observed = { observedGeneration?: number; host?: string };
const Database = defineKind<{ spec: { size: string }; status?: Observed }>('example.com/v1', 'Database');
const Instance = defineKind<{ spec: { size: string }; status?: Observed }>('example.com/v1', 'Instance');
const Account = defineKind<{ spec: { database: string } }>('example.com/v1', 'Account');

const FINALIZER = 'example.com/server';
const byName = (one: { name: string }, other: { name: string }) => one.name.localeCompare(other.name);

/** Each `create` makes a server, unless it repeats an earlier one's token. `destroy` removes one of that name. */
const cloud = defineService(
  'cloud',
  setup({
    types: {
      context: {} as { servers: { name: string; token?: string }[] },
      events: {} as { type: 'create' | 'destroy'; name: string; token?: string },
      emitted: {} as { type: 'ok'; host: string },
    },
    actions: {
      add: assign(({ context: { servers }, event: { name, token } }) => {
        const isRepeat = token !== undefined && servers.some((server) => server.token === token);
        return { servers: isRepeat ? servers : [...servers, { name, token }].sort(byName) };
      }),
      remove: assign(({ context: { servers }, event }) => {
        const found = servers.findIndex(({ name }) => name === event.name);
        return { servers: servers.filter((_, index) => index !== found) };
      }),
      answer: emit(({ event }) => ({ type: 'ok' as const, host: `${event.name}.cloud.example` })),
    },
  }).createMachine({
    context: { servers: [] },
    on: { create: { actions: ['add', 'answer'] }, destroy: { actions: ['remove', 'answer'] } },
  }),
);

const databases = defineController({
  name: 'operator',
  for: Database,
  predicate: generationChanged,
  owns: [Instance],
  async reconcile(key, api) {
    const database = await api.get(Database, key);
    if (!database) return;
    const { spec, metadata } = database;
    const instance = await api.get(Instance, key);
    if (instance?.spec.size !== spec.size) {
      await api.apply(Instance.object({ metadata: key, spec }), { owner: database });
      return;
    }
    const { host, observedGeneration } = instance.status ?? {};
    if (!host || observedGeneration !== instance.metadata.generation) return;
    await api.apply({ kind: 'ConfigMap', metadata: key, data: { host } }, { owner: database });
    await api.status.patch(database, { status: { host, observedGeneration: metadata.generation } });
  },
});

/** The leak: without a token, a create that is tried again makes a second server. */
const instances = (fixed: boolean) =>
  defineController({
    name: 'operator',
    for: Instance,
    predicate: generationChanged,
    async reconcile(key, api) {
      const instance = await api.get(Instance, key);
      if (!instance) return;
      if (instance.metadata.deletionTimestamp) {
        await api.call(cloud, { type: 'destroy', name: key.name });
        return api.removeFinalizer(instance, FINALIZER);
      }
      await api.addFinalizer(instance, FINALIZER);
      const create = { type: 'create', name: key.name, token: fixed ? instance.metadata.uid : undefined } as const;
      const { host } = instance.status ?? (await api.call(cloud, create));
      await api.status.patch(instance, { status: { host, observedGeneration: instance.metadata.generation } });
    },
  });

const accounts = defineController({
  name: 'operator',
  for: Account,
  indexes: [index(Account, 'database', ({ spec }) => spec.database)],
  watches: [
    watch(
      Database,
      ({ metadata }, cache) => cache.list(Account, { fields: { database: metadata.name } }).map((it) => it.metadata),
      (before, after) => before?.status?.host !== after?.status?.host,
    ),
  ],
  async reconcile(key, api) {
    const account = await api.get(Account, key);
    const host = account && (await api.get(Database, { name: account.spec.database }))?.status?.host;
    if (host) await api.apply({ kind: 'Secret', metadata: key, stringData: { host } }, { owner: account });
  },
});

const database = (name: string) => Database.object({ metadata: { name }, spec: { size: 'small' } });
const account = Account.object({ metadata: { name: 'shop' }, spec: { database: 'orders' } });

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [databases, instances(fixed), accounts],
  services: [cloud],
  timeline: [{ apply: [database('orders'), database('trial'), account] }, { at: '30s', delete: 'Database/trial' }],
  faults: { any: 1 },
  properties: [
    noLeakedResource(cloud, {
      resources: ({ servers }) => servers.map(({ name }) => name),
      owner: Instance,
      claims: ({ metadata }) => metadata.name,
    }),
    statusFollowsGeneration(Database),
    eventuallyAlways(
      'account-has-secret',
      objects(Account, ({ metadata }, cluster) => cluster.get('Secret', metadata) !== undefined),
    ),
  ],
});

export default scenario(false);
