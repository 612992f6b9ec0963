// An operator on @kubernetes/client-node. Each Site gets a ConfigMap, a Service and a Secret with an API key.
// It has two bugs, which --fixed mends. It knows nothing of stuckcheck.
import { randomBytes } from 'node:crypto';
import * as k8s from '@kubernetes/client-node';

const isFixed = process.argv.includes('--fixed');
const SITES = { group: 'example.com', version: 'v1', plural: 'sites' };
const RETRY_MS = 200;

const config = new k8s.KubeConfig();
config.loadFromDefault();
const core = config.makeApiClient(k8s.CoreV1Api);
const custom = config.makeApiClient(k8s.CustomObjectsApi);
const sites = k8s.makeInformer(config, '/apis/example.com/v1/sites', () => custom.listClusterCustomObject(SITES));
const secrets = k8s.makeInformer(config, '/api/v1/secrets', () => core.listSecretForAllNamespaces());

const unless = (code) => (error) => {
  if (error.code !== code) throw error;
};

async function reconcile(site) {
  const { name, namespace, uid, generation } = site.metadata;
  const ownerReferences = [{ apiVersion: site.apiVersion, kind: site.kind, name, uid, controller: true }];
  const metadata = { name, ownerReferences };

  const page = await core.readNamespacedConfigMap({ name, namespace }).catch(unless(404));
  if (!page) {
    console.log(`creating the page of ${name}`);
    await core.createNamespacedConfigMap({ namespace, body: { metadata, data: { 'index.html': site.spec.text } } });
  }

  // The crash bug: it takes the ConfigMap as a sign that the Service was made too.
  const service = isFixed ? await core.readNamespacedService({ name, namespace }).catch(unless(404)) : page;
  if (!service) {
    console.log(`creating the service of ${name}`);
    await core.createNamespacedService({ namespace, body: { metadata, spec: { ports: [{ port: 80 }] } } });
  }

  // The stale-cache bug: the cache may not have the Secret yet, and with a new name the server can't refuse a second.
  if (!secrets.list(namespace).some((secret) => secret.metadata.ownerReferences?.[0]?.uid === uid)) {
    console.log(`issuing a key for ${name}`);
    const naming = isFixed ? { name: `${name}-key` } : { generateName: `${name}-key-` };
    const body = { metadata: { ...naming, ownerReferences }, stringData: { key: randomBytes(16).toString('hex') } };
    await core.createNamespacedSecret({ namespace, body }).catch(unless(409));
  }

  if (site.status?.observedGeneration !== generation) {
    const status = { observedGeneration: generation, conditions: [{ type: 'Ready', status: 'True' }] };
    await custom.replaceNamespacedCustomObjectStatus({ ...SITES, name, namespace, body: { ...site, status } });
    console.log(`${name} is ready`);
  }
}

let queue = Promise.resolve();

function enqueue(event) {
  const { name, namespace } = event.metadata;
  queue = queue.then(async () => {
    try {
      const site = sites.get(name, namespace);
      if (site) await reconcile(site);
    } catch (error) {
      console.error(`${name} failed with ${error.code ?? error.message}, and will be tried again`);
      setTimeout(enqueue, RETRY_MS, event);
    }
  });
}

sites.on('add', enqueue);
sites.on('update', enqueue);
for (const informer of [secrets, sites]) {
  informer.on('error', () => setTimeout(() => informer.start(), RETRY_MS));
  await informer.start();
}
