import { always, check, defineController, defineKind, eventuallyAlways, objects, watch } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { checking, Widget, widget, withReconciler } from './widgets.js';

/** A reconciler that reads its Widget and writes what `statusOf` makes of it. */
const writing = (statusOf) =>
  function* (key, api) {
    const object = yield* api.get(Widget, key);
    if (object) yield* api.status.patch(object, { status: statusOf(object, key) });
  };

describe('a mistake in a reconciler is named, and is no verdict', () => {
  let calls = 0;
  it.each([
    ['performance.now()', () => ({ at: performance.now() }), /reads the clock.*mistakes\.test\.ts:\d+/],
    ['Math.random()', () => ({ id: Math.random() }), /draws a random number/],
    ['randomUUID()', () => ({ id: crypto.randomUUID() }), /draws a random number/],
    ['a changed key', (_, key) => Object.assign(key, { name: 'b' }), /mutates its input/],
    [
      'a TypeError',
      (object) => ({ size: object.spec.missing.size }),
      /throws by accident: TypeError.*mistakes\.test\.ts/,
    ],
    ['a sum', ({ metadata }) => ({ next: Number(metadata.resourceVersion) + 1 }), /arithmetic on a resourceVersion/],
    ['a remainder', ({ metadata }) => ({ odd: metadata.generation % 2 === 1 }), /arithmetic on a resourceVersion/],
    ['a constant', ({ metadata }) => ({ first: metadata.generation === 1 }), /compares one with a constant/],
    ['a variable outside', () => ({ calls: calls++ }), /keep no state outside the function/],
    ['a Map', () => ({ seen: new Map() }), /passes a Map where only plain JSON can go/],
  ])('%s', async (_, statusOf, message) => {
    await expect(checking(writing(statusOf))).rejects.toMatchObject({
      name: 'ModelMistake',
      message: expect.stringMatching(message),
    });
    expect(Date.now()).toBeGreaterThan(0);
  });

  it('a clock that is read inside a try', async () => {
    const swallowing = () => {
      try {
        return { at: performance.now() };
      } catch {
        return {};
      }
    };
    await expect(checking(writing(swallowing))).rejects.toThrow(/reads the clock/);
  });

  it('a loop that never yields', async () => {
    const spinning = () => {
      for (;;);
    };
    await expect(checking(writing(spinning))).rejects.toThrow(/loops for ever/);
    expect(Math.random()).toBeLessThan(1);
  });

  it('a loop that polls', async () => {
    const polling = function* (_, api) {
      while (!(yield* api.live.get('ConfigMap', { name: 'never' })));
    };
    await expect(checking(polling)).rejects.toThrow(/loops for ever: one reconcile made 200 calls/);
  });

  it('a call without yield*, with a plain yield, or in a plain function', async () => {
    const forgetful = function* (key, api) {
      api.delete(yield* api.get(Widget, key));
    };
    const starless = function* (key, api) {
      yield api.get(Widget, key);
    };
    await expect(checking(forgetful)).rejects.toThrow(/without yield\*/);
    await expect(checking(starless)).rejects.toThrow(/write yield\*/);
    await expect(checking(() => {})).rejects.toThrow(/must be an async function or a generator/);
  });

  it('a kind that nothing defines, and a result that is none', async () => {
    const misspelt = function* (key, api) {
      yield* api.get('Secrt', key);
    };
    const returning = function* (key, api) {
      return yield* api.get(Widget, key);
    };
    await expect(checking(misspelt)).rejects.toThrow(/names the kind Secrt/);
    await expect(checking(returning)).rejects.toThrow(/must return nothing/);
  });

  it.each([
    [(api) => api.live.list(Widget, { labels: 'tier=gold' }), /takes a map of texts as 'labels'/],
    [(api) => api.list(Widget, 'default'), /takes \{ namespace, labels, selector, fields \}/],
    [(api, own) => api.get(Widget, own.metadata, { live: true }), /get, which has no option 'live'/],
    [(api, own) => api.status.apply(own, { fieldManager: 'me' }), /no option 'fieldManager'/],
    [(api, own) => api.update(own, { dryRun: true }), /no option 'dryRun'/],
    [(api, own) => api.delete(own, { preconditions: { UID: 'a' } }), /no option 'UID'/],
    [(api, own) => api.delete(own, { propagationPolicy: 'orphan' }), /one of Background, Foreground, Orphan/],
  ])('an option that a call lacks, even inside a try (%#)', async (call, message) => {
    const reconcile = function* (key, api) {
      try {
        yield* call(api, yield* api.get(Widget, key));
      } catch {}
    };
    await expect(checking(reconcile)).rejects.toThrow(message);
  });

  it("a mapper that changes the informer's object", async () => {
    const watches = [watch(Widget, (object) => [Object.assign(object.metadata, { name: 'b' })])];
    await expect(
      checking(
        writing(() => ({})),
        { watches },
      ),
    ).rejects.toThrow(/a mapper of .* mutates its input/);
  });

  it('a property that throws', async () => {
    const properties = [
      always(
        'sized',
        objects(Widget, (object) => object.status.size === 1),
      ),
    ];
    await expect(
      checking(
        writing(() => ({})),
        {},
        { properties },
      ),
    ).rejects.toThrow(/property sized throws by accident/);
  });

  it('state that grows without bound, by component and field', async () => {
    const counting = function* (_, api) {
      yield* api.remember({ passes: (yield* api.recall()).passes + 1 });
      return { requeueAfter: '1m' };
    };
    const result = await checking(counting, { memory: { passes: 0 } });
    expect(result.verdict).toBe('inconclusive');
    expect(result.notes[0]).toMatch(/grow without bound: 'the memory of widget-controller'.*field passes/);
  });
});

describe('what is no mistake', () => {
  it('copying and comparing counters, and a fixed date', async () => {
    const observing = writing(({ metadata, status }) => ({
      observedGeneration: Math.max(metadata.generation, status?.observedGeneration ?? 0),
      text: `saw ${metadata.generation} of ${metadata.uid}`,
      since: new Date(0).toISOString(),
    }));
    const timeline = [{ apply: [widget()] }, { at: '1m', apply: [widget('a', 2)] }];
    expect(await checking(observing, {}, { timeline })).toHold();
  });
});

describe('bad input', () => {
  it.each([
    [() => defineController({ for: Widget, own: [], reconcile: writing(() => ({})) }), /has no option 'own'/],
    [() => defineController({ for: Widget, backoff: { base: '1s', max: '1m' } }), /in backoff, has no option 'max'/],
    [() => defineKind('example.com/v1', 'Zone', { scope: 'Cluster' }), /has no option 'scope'/],
    [() => eventuallyAlways('p', () => true, { within: '1m' }), /has no option 'within'/],
    [() => watch(Widget, () => [], { labels: {} }), /has no option 'labels'/],
    [() => always('two words', () => true), /a name without spaces/],
  ])('is refused where it is defined', (define, message) => expect(define).toThrow(message));

  it.each([
    [{ controllers: [() => {}] }, {}, /controllers\[0\] is not a controller/],
    [{ properties: [always('settles', () => true)] }, {}, /two properties are named settles/],
    [{ faults: { restarts: 1 } }, {}, /restart/],
    [{}, { seed: 1 }, /check has no option "seed"/],
    [{}, { timeout: '5s' }, /timeout must be a number/],
  ])('is refused by check', async (rest, options, message) => {
    await expect(
      check(
        withReconciler(
          writing(() => ({})),
          {},
          rest,
        ),
        options,
      ),
    ).rejects.toThrow(message);
  });
});
