import { always, eventuallyAlways, never, watch } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { checking, widget } from './widgets.js';

describe('for a design that looks at Pods', () => {
  const template = (image = 'a') => ({
    metadata: { labels: { app: 'a' } },
    spec: { containers: [{ name: 'a', image }] },
  });
  const workload = (kind, spec) => ({
    apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1',
    kind,
    metadata: { name: 'w' },
    spec: { selector: kind === 'Job' ? undefined : { matchLabels: { app: 'a' } }, template: template(), ...spec },
  });
  const storage = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const idle = async () => {};
  const images = (cluster) =>
    cluster
      .list('Pod')
      .map(({ spec }) => spec.containers[0].image)
      .join();
  const ending = (timeline, test, ...others) =>
    checking(idle, {}, { timeline, properties: [eventuallyAlways('ends', test), ...others] });

  it.each([
    ['Retain', 'data-w-0,data-w-1'],
    ['Delete', 'data-w-0'],
  ])('a StatefulSet makes Pods and claims, and scales down with %s', async (whenScaled, claims) => {
    const claim = {
      metadata: { name: 'data' },
      spec: storage,
    };
    const set = (replicas, image) =>
      workload('StatefulSet', {
        replicas,
        template: template(image),
        volumeClaimTemplates: [claim],
        persistentVolumeClaimRetentionPolicy: { whenScaled },
      });
    const names = (cluster) =>
      cluster
        .list('PersistentVolumeClaim')
        .map(({ metadata }) => metadata.name)
        .join();
    const timeline = [{ apply: [set(2, 'a')] }, { at: '1m', apply: [set(1, 'b')] }];
    expect(await ending(timeline, (cluster) => images(cluster) === 'b' && names(cluster) === claims)).toHold();
  });

  it.each([
    ['RollingUpdate', 'violated'],
    ['Recreate', 'holds'],
  ])('a Deployment replaces its Pod by %s', async (type, verdict) => {
    const timeline = ['a', 'b'].map((image, index) => ({
      at: `${index}m`,
      apply: [workload('Deployment', { strategy: { type }, template: template(image) })],
    }));
    const result = await ending(
      timeline,
      (cluster) => images(cluster) === 'b',
      always('one', (cluster) => cluster.list('Pod').length < 2),
    );
    expect(result.findings.map(({ property }) => property)).toEqual(verdict === 'holds' ? [] : ['one']);
  });

  it("an operator rolls a StatefulSet's Pods by their revision, and its status counts them", async () => {
    const set = (image) => workload('StatefulSet', { updateStrategy: { type: 'OnDelete' }, template: template(image) });
    const rolling = async (key, api) => {
      const { status } = await api.live.get('StatefulSet', key);
      for (const pod of await api.live.list('Pod'))
        if (pod.status.podIP && pod.metadata.labels['controller-revision-hash'] !== status.updateRevision)
          await api.delete(pod);
    };
    const isRolledOut = (cluster) => {
      const { updatedReplicas, readyReplicas, currentRevision, updateRevision } =
        cluster.list('StatefulSet')[0]?.status ?? {};
      return (
        images(cluster) === 'b' && updatedReplicas === 1 && readyReplicas === 1 && currentRevision === updateRevision
      );
    };
    const rest = {
      timeline: [{ apply: [set('a')] }, { at: '1m', apply: [set('b')] }],
      properties: [eventuallyAlways('rolled-out', isRolledOut)],
    };
    expect(await checking(rolling, { for: 'StatefulSet' }, rest)).toHold();
    expect(await checking(idle, {}, rest)).toViolate('rolled-out');
  });

  it('a Job that is deleted without a policy leaves its Pod', async () => {
    const job = workload('Job', { template: { spec: { ...template().spec, restartPolicy: 'Never' } } });
    const rest = {
      timeline: [{ apply: [job] }, { at: '1m', apply: [widget()] }],
      properties: [eventuallyAlways('clean', (cluster) => images(cluster) === '')],
    };
    const removing = (options) => async (_, api) => api.delete(job, options);
    expect(await checking(removing({}), {}, rest)).toViolate('clean');
    expect(await checking(removing({ propagationPolicy: 'Background' }), {}, rest)).toHold();
  });

  it('a Pod that is deleted stays for its grace period', async () => {
    const pod = { apiVersion: 'v1', kind: 'Pod', ...template(), metadata: { name: 'p' } };
    const replacing = (options) => async (_, api) => {
      await api.delete(pod, options);
      await api.create(pod).catch(() => api.apply({ kind: 'ConfigMap', metadata: { name: 'refused' } }));
    };
    const rest = {
      timeline: [{ apply: [pod, widget()] }],
      properties: [never('refused', (cluster) => cluster.list('ConfigMap').length > 0)],
    };
    expect(await checking(replacing({}), {}, rest)).toViolate('refused');
    expect(await checking(replacing({ gracePeriodSeconds: 0 }), {}, rest)).toHold();
  });

  it('a claim that is deleted stays while a Pod uses it', async () => {
    const claim = { metadata: { name: 'data' }, spec: storage };
    const timeline = [
      { apply: [workload('StatefulSet', { volumeClaimTemplates: [claim] })] },
      { at: '1m', delete: 'PersistentVolumeClaim/data-w-0' },
    ];
    const isGone = (cluster) => cluster.list('PersistentVolumeClaim').length === 0;
    expect(await ending(timeline, isGone)).toViolate('deletion-completes', 'PersistentVolumeClaim/default/data-w-0');
    expect(await ending([...timeline, { at: '2m', delete: 'StatefulSet/w' }], isGone)).toHold();
  });

  it("a trace shows a Pod come and go, in order, and only a reconciler's own steps have its line", async () => {
    const pod = { apiVersion: 'v1', kind: 'Pod', ...template(), metadata: { name: 'p' } };
    const reconcile = async (_, api) => api.delete(await api.create(pod));
    const watches = [
      watch(
        'Pod',
        () => [],
        () => false,
      ),
    ];
    const result = await checking(reconcile, { watches }, { properties: [eventuallyAlways('fails', () => false)] });
    const steps = result.findings[0].trace.prefix.filter(({ object }) => object === 'Pod/default/p');
    expect(steps.slice(0, 4).map(({ text, location }) => [text, location !== undefined])).toEqual([
      ['creates Pod/default/p', true],
      ['a predicate drops the creation of Pod/default/p', false],
      ['Pod/default/p is Ready=True', false],
      ['a predicate drops the update of Pod/default/p', false],
    ]);
    expect(steps).toContainEqual(
      expect.objectContaining({ actor: 'kubelet', kind: 'event', text: 'Pod/default/p is gone' }),
    );
  });
});
