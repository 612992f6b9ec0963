import { apiCall, isApiError, never, requests } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { assign, setup } from 'xstate';
import 'stuckcheck/vitest';
import { checking, expecting, Widget, withReconciler } from './widgets.js';

const map = (name: string) => ({ kind: 'ConfigMap', metadata: { name } });
const status = (equals: unknown) => ({ object: 'Widget/a', field: 'status', equals });

describe('an async reconciler', () => {
  it('awaits calls and helpers, and catches an Error', async () => {
    const reasonOf = async (call) => call.catch((error) => error instanceof Error && isApiError(error) && error.reason);
    const reconcile = async (key, api) => {
      const widget = await api.get(Widget, key);
      await api.addFinalizer(widget, 'example.com/a');
      widget.status = { reason: await reasonOf(api.delete(map('absent'))) };
      await api.status.update(widget);
    };
    expect(await expecting(withReconciler(reconcile), status({ reason: 'NotFound' }))).toHold();
  });

  it('has the calls of a Promise.all end in any order', async () => {
    const isAlone = requests(
      'ConfigMap',
      ({ key }, cluster) => key.name === 'b' && !cluster.get('ConfigMap', { name: 'a' }),
    );
    const properties = [never('b-first', isAlone)];
    const together = async (_, api) => void (await Promise.all([api.apply(map('a')), api.apply(map('b'))]));
    const inTurn = async (_, api) => {
      for (const name of ['a', 'b']) await api.apply(map(name));
    };
    expect(await checking(together, {}, { properties, faults: { apiError: 1 } })).toViolate('b-first');
    expect(await checking(inTurn, {}, { properties, faults: { apiError: 1 } })).toHold();
  });

  it('fails by throwing an Error', async () => {
    const result = await checking(async () => Promise.reject(new Error('no licence')));
    expect(result.findings[0].explanation).toMatch(/fails to reconcile .* no licence/);
  });

  const touch = async (api) => void (await api.apply(map('a')));
  it.each([
    ['a call', async (_, api) => void api.apply(map('a')), /without await.*async\.test\.ts:\d+/],
    [
      'a call after a failure',
      async (_, api) => api.delete(map('a')).catch(() => void api.apply(map('a'))),
      /without await/,
    ],
    ['a read', async (key, api) => api.get(Widget, key).metadata.name, /without await/],
    ['a helper', async (_, api) => void touch(api), /await the async function/],
    ['a timer', async () => new Promise((wake) => setTimeout(wake, 1)), /calls setTimeout.*requeueAfter/],
    ['a promise of its own', async () => new Promise(() => {}), /awaits something that is no call/],
  ])('is told what is wrong with its wait for %s', async (_, reconcile, message) => {
    await expect(checking(reconcile)).rejects.toMatchObject({
      name: 'ModelMistake',
      message: expect.stringMatching(message),
    });
  });
});

describe('a helper that is a generator', () => {
  function* touch(api) {
    yield* api.apply(map('a'));
    return { isDone: true };
  }
  it.each([
    function* (key, api) {
      if (yield* api.get(Widget, key)) touch(api);
    },
    function* (key, api) {
      const outcome = touch(api);
      if (outcome.isDone) yield* api.get(Widget, key);
    },
    async (_, api) => void (await touch(api)),
  ])('needs yield* (%#)', async (reconcile) => {
    await expect(checking(reconcile)).rejects.toThrow(/calls the generator touch without yield\*/);
  });

  it('can be handed on first', async () => {
    const reconcile = function* (_, api) {
      const later = touch(api);
      yield* later;
      for (const call of [touch(api)]) yield* call;
    };
    expect(await checking(reconcile)).toHold();
  });
});

it("a machine's onError gets an Error, and can keep it", async () => {
  const machine = setup({ actors: { remove: apiCall((_, api) => api.delete(map('absent'))) } }).createMachine({
    context: {},
    initial: 'removing',
    output: ({ context }) => ({ error: context.isError ? context.error.reason : undefined }),
    states: {
      removing: {
        invoke: {
          src: 'remove',
          onError: {
            target: 'done',
            actions: assign(({ event: { error } }) => ({ error, isError: error instanceof Error })),
          },
        },
      },
      done: { type: 'final' },
    },
  });
  expect((await checking(machine)).findings[0].explanation).toMatch(/each time: NotFound/);
});
