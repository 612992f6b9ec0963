// Runs the same calls as a reconciler in the model, and against a real server with the real workload controllers.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { defineController, eventuallyAlways, replay } from '../../src/api/index.js';
import { realApi } from './real-api.js';
import { eventually, kubeconfigOf, requireProgram, startRealServer } from './real-server.js';

const CONTROLLERS = 'garbagecollector,serviceaccount,pvc-protection,statefulset,deployment,replicaset,job';
const folder = mkdtempSync(join(tmpdir(), 'stuckcheck-controllers-'));
let real: Awaited<ReturnType<typeof startRealServer>>;
let manager: ChildProcess;

beforeAll(async () => {
  const program = requireProgram('kube-controller-manager');
  real = await startRealServer();
  writeFileSync(join(folder, 'kubeconfig'), kubeconfigOf(real));
  const flags = ['--bind-address=127.0.0.1', '--secure-port=0', '--leader-elect=false', '--kubeconfig=kubeconfig'];
  manager = spawn(program, [...flags, `--controllers=${CONTROLLERS}`], { cwd: folder, env: {}, stdio: 'ignore' });
});
afterAll(async () => {
  manager?.kill('SIGKILL');
  await real?.stop();
  rmSync(folder, { recursive: true });
});

const map = (metadata) => ({ kind: 'ConfigMap', metadata });
const names = (objects) => objects.map(({ metadata }) => metadata.name);
const failure = (call) =>
  call.then(
    () => 'none',
    ({ code, reason, message }) => ({ code, reason, message }),
  );
const labels = { app: 'a' };
const template = (image, rest = {}) => ({
  metadata: { labels },
  spec: { containers: [{ name: 'a', image }], ...rest },
});
const storage = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const claim = { kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec: storage };
/** The real Pod has no kubelet, so it stays on its node until it is deleted by force. */
const pod = (rest = {}) => ({ kind: 'Pod', ...template('a', { nodeName: 'n', ...rest }), metadata: { name: 'p' } });
const workload = (kind, spec) => ({
  kind,
  metadata: { name: 'w' },
  spec: { selector: { matchLabels: labels }, template: template('a'), ...spec },
});
const job = workload('Job', { selector: undefined, template: template('a', { restartPolicy: 'Never' }) });
/** Without a kubelet no real Pod becomes ready, so the set must not wait for that. */
const set = (replicas, image) =>
  workload('StatefulSet', {
    replicas,
    template: template(image),
    podManagementPolicy: 'Parallel',
    updateStrategy: { type: 'OnDelete' },
    volumeClaimTemplates: [{ metadata: claim.metadata, spec: storage }],
  });

async function fleet(api) {
  const { status } = await api.live.get('StatefulSet', { name: 'w' });
  const pods = (await api.live.list('Pod')).map(({ metadata: { name, labels }, spec }) => ({
    name,
    labels: Object.keys(labels).sort(),
    isUpdated: labels['controller-revision-hash'] === status.updateRevision,
    claim: spec.volumes[0].persistentVolumeClaim.claimName,
  }));
  const claims = (await api.live.list('PersistentVolumeClaim')).map(({ metadata }) => [metadata.name, metadata.labels]);
  const isRolledOut = status.currentRevision === status.updateRevision;
  return { pods, claims, isRolledOut, replicas: status.replicas, updated: status.updatedReplicas ?? 0 };
}
const countOf = (kind) => async (api) => (await api.live.list(kind)).length;
const look = (kind, name) => async (api) => {
  const { finalizers = [], deletionTimestamp } = (await api.live.get(kind, { name }))?.metadata ?? { finalizers: null };
  return { finalizers, isDeleted: deletionTimestamp !== undefined };
};

/** The cluster settles between two stages, and what each gives is compared. */
const PROBES = {
  'generated names': [
    async (api) => {
      const made = [];
      for (const generateName of ['a-', 'a-', 'b'.repeat(70)]) made.push(await api.create(map({ generateName })));
      const shapes = names(made).map((name) => name.replace(/[bcdfghjklmnpqrstvwxz2456789]{5}$/, '*'));
      return { shapes, distinct: new Set(names(made)).size, kept: made[0].metadata.generateName };
    },
  ],
  'the order and the form of creation times': [
    async (api) => (await api.create(map({ name: 'z' }))).metadata.creationTimestamp.replace(/\d/g, '0'),
    async (api) => {
      const [later, first] = [await api.create(map({ name: 'a' })), await api.live.get('ConfigMap', { name: 'z' })];
      return first.metadata.creationTimestamp < later.metadata.creationTimestamp;
    },
  ],
  "the server's lists and selectors": [
    async (api) => {
      for (const [name, tier] of [
        ['c', 'web'],
        ['a', 'db'],
        ['b', 'web'],
      ])
        await api.create(map({ name, labels: { tier } }));
      const list = async (options) => names(await api.live.list('ConfigMap', options));
      return [
        await list({ selector: 'tier' }),
        await list({ selector: 'tier notin (db),tier' }),
        await list({ fields: { 'metadata.name': 'c' } }),
        await failure(list({ fields: { 'data.size': '1' } })),
      ];
    },
  ],
  'failed calls': [
    async (api) => {
      const first = await api.create(map({ name: 'a' }));
      await api.update({ ...first, data: { a: '1' } });
      return [
        await failure(api.update({ ...first, data: { a: '2' } })),
        await failure(api.create(map({ name: 'a' }))),
        await failure(api.delete(map({ name: 'b' }))),
      ];
    },
  ],
  'defaults, pruning and generations of built-in kinds': [
    async (api) => {
      const metadata = { name: 'a' };
      const service = await api.create({ kind: 'Service', metadata, spec: { ports: [{ port: 80, prot: 'UDP' }] } });
      const secret = await api.create({ kind: 'Secret', metadata, stringData: { a: 'b' } });
      const { ports, type, clusterIP } = service.spec;
      const hasGeneration = [service, secret].map((object) => 'generation' in object.metadata);
      return {
        ports,
        type,
        hasAddress: Boolean(clusterIP),
        secret: [secret.type, Object.keys(secret.data)],
        hasGeneration,
      };
    },
  ],
  "a Pod's grace period": [
    async (api) => {
      await api.delete(await api.create(pod({ terminationGracePeriodSeconds: 20 })));
      const { metadata } = await api.live.get('Pod', { name: 'p' });
      const refused = await failure(api.create(pod()));
      await api.delete(pod(), { gracePeriodSeconds: 0 });
      return [metadata.deletionGracePeriodSeconds, refused, await countOf('Pod')(api)];
    },
  ],
  'a claim that a Pod uses': [
    async (api) => {
      await api.create(claim);
      await api.create(pod({ volumes: [{ name: 'd', persistentVolumeClaim: { claimName: 'data' } }] }));
    },
    (api) => api.delete(claim),
    look(claim.kind, 'data'),
    (api) => api.delete(pod(), { gracePeriodSeconds: 0 }),
    look(claim.kind, 'data'),
  ],
  "a StatefulSet's Pods, claims and revisions": [
    async (api) => void (await api.apply(set(2, 'a'))),
    fleet,
    async (api) => void (await api.apply(set(1, 'b'))),
    fleet,
  ],
  "a Deployment's Pods": [
    async (api) => void (await api.apply(workload('Deployment', { replicas: 2 }))),
    countOf('Pod'),
  ],
  'the Pod of a Job that is deleted with no policy': [
    async (api) => void (await api.create(job)),
    (api) => api.delete(job),
    countOf('Job'),
    countOf('Pod'),
  ],
};

/** A ServiceAccount starts each stage, and the stage leaves its answer in that. */
async function inTheModel(stages): Promise<unknown[]> {
  const controller = defineController({
    for: 'ServiceAccount',
    predicate: (before) => !before,
    async reconcile(key, api) {
      const answer = JSON.stringify((await stages[Number(key.name)](api)) ?? null);
      await api.patch({ kind: 'ServiceAccount', metadata: key }, { metadata: { annotations: { answer } } });
    },
  });
  const timeline = stages.map((_, index) => ({
    at: `${index}m`,
    apply: [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: String(index) } }],
  }));
  // A property that fails brings the run's trace, which has each write.
  const properties = [eventuallyAlways('fails', () => false)];
  const { findings } = await replay({ controllers: [controller], timeline, properties }, { remedies: false });
  return findings[0].trace.prefix
    .flatMap(({ changes = [] }) => changes.flatMap(({ fields }) => fields))
    .flatMap(({ path, after }) => (path === 'metadata.annotations.answer' ? [JSON.parse(String(after))] : []));
}

it.for(Object.entries(PROBES).map(([name, stages], index) => ({ name, stages, namespace: `probe-${index}` })))(
  'agrees with a real cluster on $name',
  async ({ stages, namespace }) => {
    const api = realApi(real, namespace);
    await real.request({ method: 'POST', path: '/api/v1/namespaces', body: { metadata: { name: namespace } } });
    await eventually(
      'an account',
      async () => (await api.live.get('ServiceAccount', { name: 'default' })) !== undefined,
    );
    const answers = [];
    for (const stage of stages) {
      answers.push((await stage(api)) ?? null);
      await api.settled();
    }
    expect(await inTheModel(stages)).toEqual(answers);
  },
);
