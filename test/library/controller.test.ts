import {
  apiCall,
  check,
  defineController,
  defineService,
  generationChanged,
  isApiError,
  leadsTo,
  never,
  objects,
  requests,
} from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { assign, emit, setup } from 'xstate';
import 'stuckcheck/vitest';
import { checking, expecting, Widget, widget, withReconciler } from './widgets.js';

const field = (path: string, equals: unknown, object = 'Widget/a') => ({ object, field: path, equals });

describe('the calls', () => {
  it('refresh an object in place, so that Go idioms carry over', async () => {
    const reconcile = function* (key, api) {
      const object = yield* api.get(Widget, key);
      if (object.status) return;
      yield* api.addFinalizer(object, 'example.com/a');
      object.metadata.labels = { tier: 'web' };
      yield* api.update(object);
      yield* api.patch(object, [{ op: 'replace', path: '/spec/size', value: 2 }]);
      object.status = { size: object.spec.size };
      yield* api.status.update(object);
    };
    const result = await expecting(
      withReconciler(reconcile),
      field('metadata.finalizers', ['example.com/a']),
      field('metadata.labels.tier', 'web'),
      field('status.size', 2),
    );
    expect(result).toHold();
    expect(result.expectations.passed).toBe(3);
    expect(result.flux).toBeNull();
  });

  it('throw what the server answers', async () => {
    const reconcile = function* (key, api) {
      const object = yield* api.get(Widget, key);
      const map = { kind: 'ConfigMap', metadata: key };
      if (object.status) return;
      yield* api.apply({ ...map, data: { a: '1' } }, { manager: 'other' });
      const reasons = [];
      for (const call of [
        () => api.create(map),
        () => api.apply({ ...map, data: { a: '2' } }),
        () => api.delete(map, { preconditions: { uid: object.metadata.uid } }),
        () => api.delete({ kind: 'Secret', metadata: key }),
      ]) {
        try {
          yield* call();
        } catch (error) {
          if (!isApiError(error)) throw error;
          reasons.push(error.reason);
        }
      }
      yield* api.status.patch(object, { status: { reasons } });
    };
    const reasons = ['AlreadyExists', 'Conflict', 'Conflict', 'NotFound'];
    expect(await expecting(withReconciler(reconcile), field('status.reasons', reasons))).toHold();
  });

  it('list by label, and an owned object is made again, then collected with its owner', async () => {
    const reconcile = function* (key, api) {
      const owner = yield* api.get(Widget, key);
      const labels = { widget: key.name };
      if (!owner || (yield* api.list('ConfigMap', { labels })).length > 0) return;
      yield* api.create({ kind: 'ConfigMap', metadata: { name: 'own', labels } }, { owner });
    };
    const timeline = [
      { apply: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'other' } }, widget()] },
      { at: '1m', delete: 'ConfigMap/own' },
      { at: '2m', expect: { object: 'ConfigMap/own', exists: true } },
      { at: '3m', delete: 'Widget/a' },
    ];
    const scenario = withReconciler(reconcile, { owns: ['ConfigMap'] }, { timeline });
    expect(await expecting(scenario, { object: 'ConfigMap/own', exists: false })).toHold();
  });

  it.each(['the timeline', 'a controller'])("meet the kind's CRD, if %s applies one", async (applier) => {
    const schema = {
      type: 'object',
      properties: { spec: { type: 'object', properties: { size: { type: 'integer', maximum: 3 } } } },
    };
    const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schema } }];
    const crd = {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'widgets.example.com' },
      spec: { group: 'example.com', scope: 'Namespaced', names: { kind: 'Widget', plural: 'widgets' }, versions },
    };
    const reconcile = function* (key, api) {
      if (applier === 'a controller') yield* api.apply(crd);
      yield* api.patch(yield* api.get('Widget', key), { spec: { size: 4 } });
    };
    const apply = applier === 'the timeline' ? [crd, widget()] : [widget()];
    const scenario = withReconciler(reconcile, {}, { timeline: [{ apply }] });
    const result = await expecting(scenario, field('spec.size', 1), { log: 'less than or equal to 3' });
    expect(result.expectations).toEqual({ passed: 2, failed: [] });
  });
});

describe('the work queue', () => {
  const untilThird = (result) =>
    function* (key, api) {
      const passes = Math.min((yield* api.recall()) + 1, 3);
      yield* api.remember(passes);
      yield* api.status.patch({ kind: 'Widget', metadata: key }, { status: { passes } });
      return passes < 3 ? result : undefined;
    };
  it.each([
    [{ requeueAfter: '40m' }, 2],
    [{ error: 'no' }, 3],
    [{ requeue: true }, 3],
    [{ error: 'no', terminal: true }, 1],
    [undefined, 1],
  ])('answers %j with %i passes in an hour', async (result, passes) => {
    const scenario = withReconciler(untilThird(result), { memory: 0, predicate: generationChanged });
    const { expectations, verdict } = await expecting(scenario, field('status.passes', passes));
    expect(expectations).toEqual({ passed: 1, failed: [] });
    expect(verdict).toBe(result?.terminal ? 'violated' : 'holds');
  });

  it('loses memory in a restart', async () => {
    const timeline = [
      { apply: [widget()] },
      { at: '1m', apply: [widget('a', 2)] },
      { at: '2m', restart: 'widget-controller' },
    ];
    const scenario = withReconciler(untilThird(undefined), { memory: 0, predicate: generationChanged }, { timeline });
    expect(await expecting(scenario, field('status.passes', 1))).toHold();
  });

  it('interleaves two keys only with two workers', async () => {
    const claiming = function* (_, api) {
      if (yield* api.recall()) return;
      yield* api.remember(true);
      yield* api.create({ kind: 'ConfigMap', metadata: { name: 'lock' } });
    };
    const rest = {
      timeline: [{ apply: [widget('a'), widget('b')] }],
      properties: [
        never(
          'twice',
          requests('ConfigMap', ({ code }) => code === 409),
        ),
      ],
    };
    expect(await checking(claiming, { memory: false }, rest)).toHold();
    expect(await checking(claiming, { memory: false, workers: 2 }, rest)).toViolate('twice');
  });
});

describe('faults', () => {
  const service = defineService(
    'cloud',
    setup({}).createMachine({ on: { ping: { actions: emit({ type: 'pong' }) } } }),
  );
  /** Marks the work as done, and then does it. */
  const hasty = function* (key, api) {
    const object = yield* api.get(Widget, key);
    if (object.status) return;
    yield* api.status.patch(object, { status: { conditions: [{ type: 'Ready', status: 'False' }] } });
    yield* api.call(service, { type: 'ping' });
    yield* api.status.patch(object, { status: { conditions: [{ type: 'Ready', status: 'True' }] } });
  };
  it.each(['restart', 'apiError', 'outage'])('%s strikes between two calls', async (kind) => {
    expect(await checking(hasty, {}, { services: [service], faults: { [kind]: 1 } })).toViolate('eventually-ready');
  });

  it('none strikes without a budget', async () => {
    expect(await checking(hasty, {}, { services: [service] })).toHold();
  });

  const copying = function* (key, api) {
    const { spec } = yield* api.get(Widget, key);
    yield* api.apply({ kind: 'ConfigMap', metadata: key, data: { size: String(spec.size) } });
    return { requeueAfter: '45s' };
  };
  it.each(['slowCall', 'stall'])('%s holds a controller back while time passes', async (kind) => {
    const isCopied = objects('ConfigMap', ({ data }) => data?.size === '2');
    const properties = [
      leadsTo(
        'prompt',
        objects(Widget, ({ spec }) => spec.size === 2),
        isCopied,
        { within: '30s' },
      ),
    ];
    const timeline = [{ apply: [widget()] }, { at: '1m', apply: [widget('a', 2)] }];
    const options = { predicate: generationChanged };
    const reconcile = function* (key, api) {
      if (yield* api.get(Widget, key)) yield* copying(key, api);
    };
    expect(await checking(reconcile, options, { timeline, properties })).toHold();
    expect(await checking(reconcile, options, { timeline, properties, faults: { [kind]: 1 } })).toViolate('prompt');
  });
});

describe('a reconciler that is a machine', () => {
  const machine = (onError) =>
    setup({
      actors: {
        read: apiCall((key, api) => api.get(Widget, key)),
        mark: apiCall((object, api) => api.status.update({ ...object, status: { size: object.spec.size } })),
      },
    }).createMachine({
      context: ({ input }) => ({ key: input }),
      initial: 'reading',
      output: ({ context }) => ({ error: context.error }),
      states: {
        reading: {
          invoke: {
            src: 'read',
            input: ({ context }) => context.key,
            onDone: { target: 'marking', actions: assign({ object: ({ event }) => event.output }) },
          },
        },
        marking: { invoke: { src: 'mark', input: ({ context }) => context.object, onDone: 'done', onError } },
        done: { type: 'final' },
      },
    });
  const reporting = { target: 'done', actions: assign({ error: ({ event }) => event.error.message }) };

  it('makes its calls, and backs off', async () => {
    expect(await expecting(withReconciler(machine(reporting)), field('status.size', 1))).toHold();
    expect(await checking(machine(reporting), {}, { faults: { apiError: 1 } })).toHold();
  });

  it('needs an onError for a call that fails', async () => {
    await expect(checking(machine(undefined), {}, { faults: { apiError: 1 } })).rejects.toThrow(/has no onError/);
  });
});

describe('beside Flux', () => {
  const repository = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'GitRepository',
    metadata: { name: 'app' },
    spec: { url: 'https://git.example/app', interval: '5m', secretRef: { name: 'a' } },
  };
  const credentials = defineController({
    for: Widget,
    *reconcile(key, api) {
      yield* api.apply({ kind: 'Secret', metadata: key, stringData: { username: 'robot', password: 'hunter2' } });
    },
  });

  it('gives a source the Secret that it waits for', async () => {
    const timeline = [{ apply: [repository, widget()] }];
    const result = await check({ controllers: [credentials], timeline });
    expect(result).toHold();
    expect(result.flux).not.toBeNull();
    expect(await check({ timeline }, { remedies: false })).toViolate('eventually-ready', 'GitRepository/default/app');
  });
});
