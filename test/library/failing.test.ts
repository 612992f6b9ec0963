import { apiCall, check, defineController, fuzz, generationChanged, replay } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { assign, setup } from 'xstate';
import 'stuckcheck/vitest';
import { checking, Widget, widget, withReconciler } from './widgets.js';

const BAD = { kind: 'ConfigMap', metadata: { name: 'Bad_Name' } };
const GOOD = { kind: 'ConfigMap', metadata: { name: 'good' } };
const READY = { status: { conditions: [{ type: 'Ready', status: 'True' }] } };

/** A machine that applies the object, and goes on as `onDone` and `onError` say. */
const applying = (object, { onDone = 'done', onError = 'done' } = {}) =>
  setup({ actors: { apply: apiCall((_, api) => api.apply(object)) } }).createMachine({
    context: { result: {} },
    initial: 'applying',
    output: ({ context }) => context.result,
    states: {
      applying: { invoke: { src: 'apply', onDone, onError } },
      requeuing: { entry: assign({ result: { requeue: true } }), always: 'done' },
      pausing: { after: { 30000: 'applying' } },
      lingering: { after: { 30000: 'done' } },
      lost: {},
      done: { type: 'final' },
    },
  });

const returning = (result) =>
  function* (key, api) {
    if (yield* api.get(Widget, key)) return result;
  };

describe('a reconciler that fails or hangs for good is stuck, and its error is shown', () => {
  it.each([
    ['a returned error', returning({ error: 'no quota' }), /each time: no quota/],
    ['a terminal error', returning({ error: 'no quota', terminal: true }), /terminal error: no quota/],
    [
      'an error after Ready',
      function* (key, api) {
        yield* api.status.patch(yield* api.get(Widget, key), READY);
        yield* api.apply(BAD);
      },
      /Bad_Name/,
    ],
    ['a requeue after each failed call', applying(BAD, { onError: 'requeuing' }), /Bad_Name/],
    ['a machine that tries for ever', applying(BAD, { onError: 'pausing' }), /never finishes.*Bad_Name/],
    ['a machine with no way on', applying(GOOD, { onDone: 'lost' }), /never finishes.*'lost'/],
  ])('%s', async (_, reconcile, explanation) => {
    const scenario = withReconciler(reconcile);
    for (const result of [await check(scenario), await replay(scenario), await fuzz(scenario, { seed: 1, runs: 3 })]) {
      expect(result).toViolate('eventually-ready', 'Widget/a');
      expect(result.findings[0].explanation).toMatch(explanation);
    }
  });

  it('once its object is gone', async () => {
    const reconcile = function* (key, api) {
      if (!(yield* api.get(Widget, key))) yield* api.delete(GOOD);
    };
    const timeline = [{ apply: [widget()] }, { at: '1m', delete: 'Widget/a' }];
    expect(await checking(reconcile, {}, { timeline })).toViolate('eventually-ready', 'Widget/a');
  });

  it('though another controller of its process ends well', async () => {
    const [failing, polling] = [returning({ error: 'no', terminal: true }), returning({ requeueAfter: '1m' })];
    const controllers = [failing, polling, applying(GOOD, { onDone: 'lingering' })].map((reconcile) =>
      defineController({ for: Widget, reconcile }),
    );
    expect(await check({ controllers, timeline: [{ apply: [widget()] }] })).toViolate('eventually-ready');
  });

  it('while its object is being deleted', async () => {
    const reconcile = function* (key, api) {
      const own = yield* api.get(Widget, key);
      if (own.metadata.deletionTimestamp) return { error: 'still in use', terminal: true };
      yield* api.addFinalizer(own, 'example.com/keep');
    };
    const timeline = [{ apply: [widget()] }, { at: '1m', delete: 'Widget/a' }];
    const { findings } = await checking(reconcile, {}, { timeline });
    expect(findings).toMatchObject([{ property: 'deletion-completes' }]);
    expect(findings[0].explanation).toContain('still in use');
  });
});

describe('what is not stuck', () => {
  it('errors from faults', async () => {
    const faults = { apiError: 1, restart: 1 };
    expect(await checking(applying(GOOD, { onError: 'requeuing' }), {}, { faults })).toHold();
  });

  it('a terminal error that an edit or a deletion ends', async () => {
    const reconcile = function* (key, api) {
      if ((yield* api.get(Widget, key))?.spec.size !== 2) return { error: 'too small', terminal: true };
    };
    for (const step of [{ apply: [widget('a', 2)] }, { delete: 'Widget/a' }]) {
      const timeline = [{ apply: [widget()] }, { at: '1m', ...step }];
      expect(await checking(reconcile, { predicate: generationChanged }, { timeline })).toHold();
    }
  });

  it('an error on every other reconcile', async () => {
    const reconcile = function* (_, api) {
      const failed = yield* api.recall();
      yield* api.remember(!failed);
      return failed ? { requeueAfter: '1m' } : { error: 'token expired' };
    };
    expect(await checking(reconcile, { memory: false })).toHold();
  });

  it('a failed call that is expected', async () => {
    const reconcile = function* (_, api) {
      try {
        yield* api.create(GOOD);
      } catch {}
      return { requeueAfter: '1m' };
    };
    expect(await checking(reconcile)).toHold();
  });

  it('a slow machine that is queued again before it ends', async () => {
    const touching = defineController({
      name: 'toucher',
      for: Widget,
      predicate: generationChanged,
      *reconcile(key, api) {
        const own = yield* api.live.get(Widget, key);
        yield* api.status.patch(own, { status: { tick: !own.status?.tick } });
        return { requeueAfter: '10s' };
      },
    });
    const slow = defineController({ for: Widget, reconcile: applying(GOOD, { onDone: 'lingering' }) });
    expect(await check({ controllers: [slow, touching], timeline: [{ apply: [widget()] }] })).toHold();
  });
});
