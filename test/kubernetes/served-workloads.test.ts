import { beforeEach, describe, expect, it } from 'vitest';
import { type ApiServer, createApiServer } from '../../src/api/kubernetes.js';
import { CONFIG_MAPS, configMap } from './server.js';

const GROUPS = { Pod: 'api/v1', PersistentVolumeClaim: 'api/v1', Job: 'apis/batch/v1' };
const labels = { app: 'web' };
const NEEDY = { envFrom: [{ configMapRef: { name: 'a' } }] };
let server: ApiServer;
beforeEach(() => {
  server = createApiServer({ controllers: true, workloads: true });
});

const pathOf = (kind) => `/${GROUPS[kind] ?? 'apis/apps/v1'}/namespaces/default/${kind.toLowerCase()}s`;
const all = (kind) => JSON.parse(JSON.stringify(server.request({ method: 'GET', path: pathOf(kind) }).body.items));
const names = (kind) => all(kind).map(({ metadata }) => metadata.name);
const statusOf = (kind) => all(kind)[0].status;
const remove = (kind, name) => server.request({ method: 'DELETE', path: `${pathOf(kind)}/${name}` });
const provide = () => server.request({ method: 'POST', path: CONFIG_MAPS, body: configMap('a') });
const podSpec = (image, more = {}) => ({ containers: [{ name: 'app', image, ...more }] });
const images = () => all('Pod').map(({ spec, status }) => `${spec.containers[0].image} ${status.phase}`);

function apply(kind, spec, metadata = {}) {
  const apiVersion = (GROUPS[kind] ?? 'apis/apps/v1').replace(/^apis?\//, '');
  const { body } = server.request({
    method: 'PATCH',
    path: `${pathOf(kind)}/web?fieldManager=test`,
    contentType: 'application/apply-patch+yaml',
    body: { apiVersion, kind, metadata: { name: 'web', ...metadata }, spec },
  });
  expect(body.kind, String(body.message)).toBe(kind);
}

const running = (image, container = {}) => ({
  replicas: 2,
  selector: { matchLabels: labels },
  template: { metadata: { labels }, spec: podSpec(image, container) },
});

describe('a Deployment', () => {
  const revisions = () =>
    all('ReplicaSet')
      .map(({ metadata, spec }) => `${metadata.annotations['deployment.kubernetes.io/revision']}: ${spec.replicas}`)
      .sort();

  it('has a ReplicaSet for each template, and takes an old one up again', () => {
    for (const image of ['one', 'two']) apply('Deployment', running(image));
    expect([revisions(), images()]).toEqual([
      ['1: 0', '2: 2'],
      ['two Running', 'two Running'],
    ]);
    apply('Deployment', running('one'));
    expect(revisions()).toEqual(['2: 0', '3: 2']);
    expect(statusOf('Deployment')).toMatchObject({ observedGeneration: 3, updatedReplicas: 2, availableReplicas: 2 });
    apply('Deployment', { ...running('one'), revisionHistoryLimit: 0 });
    expect(revisions()).toEqual(['3: 2']);
    remove('Deployment', 'web');
    expect([names('ReplicaSet'), names('Pod')]).toEqual([[], []]);
  });

  it.for([
    ['RollingUpdate', ['one Running', 'one Running', 'two Pending'], 'True'],
    ['Recreate', ['two Pending', 'two Pending'], 'False'],
  ])('with %s waits for what its new Pods need', ([type, waiting, available]) => {
    apply('Deployment', { ...running('one'), strategy: { type } });
    apply('Deployment', { ...running('two', NEEDY), strategy: { type } });
    expect(images().sort()).toEqual(waiting);
    expect(statusOf('Deployment').conditions).toMatchObject([{ status: available }, { reason: 'ReplicaSetUpdated' }]);
    provide();
    expect(images()).toEqual(['two Running', 'two Running']);
    expect(statusOf('Deployment').conditions).toMatchObject([{ status: 'True' }, { reason: 'NewReplicaSetAvailable' }]);
  });

  it('scales while it is paused, but does not roll', () => {
    apply('Deployment', running('one'));
    apply('Deployment', { ...running('two'), paused: true, replicas: 1 });
    expect(images()).toEqual(['one Running']);
  });

  it('of 5,000 replicas gets its status', () => {
    for (const image of ['one', 'two']) apply('Deployment', { ...running(image), replicas: 5000 });
    expect(statusOf('Deployment')).toMatchObject({ replicas: 5000, updatedReplicas: 5000, readyReplicas: 5000 });
    expect(names('Pod')).toEqual([]);
  });
});

describe('a StatefulSet', () => {
  it('runs once what it needs exists, and a new one adopts its Pods', () => {
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const spec = { ...running('db', NEEDY), volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] };
    apply('StatefulSet', spec);
    expect([images(), statusOf('StatefulSet').readyReplicas]).toEqual([['db Pending'], undefined]);
    provide();
    expect(statusOf('StatefulSet')).toMatchObject({ readyReplicas: 2, observedGeneration: 1 });
    const uids = () => all('Pod').map(({ metadata }) => metadata.uid);
    const before = uids();
    remove('StatefulSet', 'web?propagationPolicy=Orphan');
    apply('StatefulSet', spec);
    expect(uids()).toEqual(before);
    remove('StatefulSet', 'web');
    expect([names('Pod'), names('PersistentVolumeClaim')]).toEqual([[], ['data-web-0', 'data-web-1']]);
  });

  it('with OnDelete shows an operator which Pods are old', () => {
    for (const image of ['one', 'two'])
      apply('StatefulSet', { ...running(image), updateStrategy: { type: 'OnDelete' } });
    remove('Pod', 'web-1');
    const { currentRevision, updateRevision, ...counts } = statusOf('StatefulSet');
    expect(all('Pod').map(({ metadata }) => metadata.labels['controller-revision-hash'])).toEqual([
      currentRevision,
      updateRevision,
    ]);
    expect(counts).toMatchObject({ currentReplicas: 1, updatedReplicas: 1, readyReplicas: 2 });
  });
});

it('replaces the deleted Pod of a ReplicaSet', () => {
  apply('ReplicaSet', running('one'));
  const [gone] = names('Pod');
  remove('Pod', gone);
  expect(names('Pod')).not.toContain(gone);
  expect(statusOf('ReplicaSet')).toMatchObject({ fullyLabeledReplicas: 2, availableReplicas: 2 });
});

it('completes a Job once it is resumed and can start', () => {
  const spec = { completions: 3, template: { spec: { ...podSpec('task', NEEDY), restartPolicy: 'Never' } } };
  apply('Job', { ...spec, suspend: true });
  expect(images()).toEqual([]);
  apply('Job', spec);
  expect([images(), statusOf('Job').active]).toEqual([['task Pending'], 1]);
  provide();
  expect(images()).toEqual(['task Succeeded']);
  expect(statusOf('Job')).toMatchObject({ succeeded: 3, completionTime: expect.any(String) });
});

it.for([
  [{}, 'Running'],
  [{ 'helm.sh/hook': 'test' }, 'Succeeded'],
])('takes a bare Pod with the annotations %j to %s', ([annotations, phase]) => {
  apply('Pod', { ...podSpec('app'), restartPolicy: 'Never' }, { annotations });
  expect(statusOf('Pod').phase).toBe(phase);
});
