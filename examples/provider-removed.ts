// crossplane/crossplane#4251: removing a provider removes the only controller that can finalize its resources.
import { defineController, defineKind, type Scenario } from 'stuckcheck';

const Provider = defineKind('pkg.crossplane.io/v1', 'Provider', { namespaced: false });
const Database = defineKind('cloud.example/v1', 'Database');

const labels = { app: 'provider' };
const deployment = {
  kind: 'Deployment',
  metadata: { name: 'provider' },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: 'provider', image: 'provider:1' }] } },
  },
};
const crd = {
  kind: 'CustomResourceDefinition',
  metadata: { name: 'databases.cloud.example' },
  spec: {
    group: 'cloud.example',
    scope: 'Namespaced',
    names: { kind: 'Database', plural: 'databases' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
};

/** No fix is known upstream. This one keeps the Provider, and so its Deployment, until the CRD has gone. */
const packageManager = (fixed: boolean) =>
  defineController({
    name: 'crossplane',
    for: Provider,
    owns: ['CustomResourceDefinition'],
    *reconcile(key, api) {
      const provider = yield* api.live.get(Provider, key);
      if (!provider) return;
      if (provider.metadata.deletionTimestamp) {
        const installed = yield* api.live.get('CustomResourceDefinition', crd.metadata);
        return yield* installed ? api.delete(installed) : api.removeFinalizer(provider, 'example.com/crds-first');
      }
      if (fixed) yield* api.addFinalizer(provider, 'example.com/crds-first');
      yield* api.apply(crd, { owner: provider });
      yield* api.apply(deployment, { owner: provider });
    },
  });

const databases = defineController({
  name: 'provider',
  for: Database,
  deployment: deployment.metadata,
  *reconcile(key, api) {
    const database = yield* api.get(Database, key);
    if (!database) return;
    const finalizer = 'finalizer.managedresource.crossplane.io';
    if (database.metadata.deletionTimestamp) yield* api.removeFinalizer(database, finalizer);
    else yield* api.addFinalizer(database, finalizer);
  },
});

export const scenario = (fixed: boolean): Scenario => ({
  controllers: [packageManager(fixed), databases],
  timeline: [
    { apply: [Provider.object({ metadata: { name: 'cloud' } })] },
    { at: '1m', apply: [Database.object({ metadata: { name: 'orders' } })] },
    { at: '5m', delete: 'Provider/cloud' },
  ],
});

export default scenario(false);
