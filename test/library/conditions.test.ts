import { always, check, defineController, eventuallyAlways, never, objects, requests, watch } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { checking, Widget, widget } from './widgets.js';

const idle = function* () {};
const edits = (count) => Array.from({ length: count }, (_, at) => ({ at: `${at}m`, apply: [widget('a', at + 1)] }));
const judging = (property, count = 2) => checking(idle, {}, { timeline: edits(count), properties: [property] });
const failureOf = (result) => {
  try {
    expect(result).toHold();
  } catch (error) {
    return error.message;
  }
};

describe('a condition that would hold whatever the case is a mistake', () => {
  it.each([2, 6])('if it compares a generation with %i', async (generation) => {
    const reaches = objects(Widget, ({ metadata }) => metadata.generation === generation);
    await expect(judging(never('p', reaches), generation)).rejects.toThrow(/property p .*with a constant/);
  });

  it.each([
    [() => 'False', /returns text/],
    [(cluster) => cluster.list(Widget), /returns a list/],
    [(cluster) => cluster.list(Widget).length, /returns a number/],
    [() => ({ status: 'False' }), /returns an object/],
    [(cluster) => cluster.list(Widget, { label: {} }).length >= 0, /list, which has no option 'label'/],
    [async () => false, /returns a promise/],
    [() => objects(Widget, () => false), /returns a function or a condition/],
    [
      (cluster) => {
        cluster.list(Widget);
      },
      /returns nothing/,
    ],
  ])('if it gives no answer (%#)', async (condition, message) => {
    await expect(judging(always('p', condition))).rejects.toThrow(message);
  });

  it('and so is such a predicate or mapper', async () => {
    const predicate = (_, after) => after?.metadata.generation < 4;
    await expect(checking(idle, { predicate })).rejects.toThrow(/predicate .*with a constant/);
    const watches = [watch(Widget, ({ metadata }) => (metadata.generation === 1 ? [metadata] : []))];
    await expect(checking(idle, { watches })).rejects.toThrow(/mapper .*with a constant/);
  });
});

it('a condition may be undefined, and compare counters that were copied into text', async () => {
  const reconcile = function* (key, api) {
    const own = yield* api.get(Widget, key);
    yield* api.apply({ kind: 'ConfigMap', metadata: key, data: { seen: String(own.metadata.generation) } });
  };
  const isSeen = objects(
    Widget,
    (own, cluster) => cluster.get('ConfigMap', own.metadata)?.data.seen === String(own.metadata.generation),
  );
  const isFlagged = objects(Widget, ({ status }) => status?.flag);
  const properties = [eventuallyAlways('seen', isSeen), never('flagged', isFlagged)];
  expect(await checking(reconcile, {}, { timeline: edits(2), properties })).toHold();
});

describe('toViolate', () => {
  const failing = () =>
    judging(
      never(
        'exists',
        objects(Widget, () => true),
      ),
    );

  it('takes an object by any of its names', async () => {
    const result = await failing();
    for (const name of ['Widget/a', 'Widget/default/a', 'Widget.example.com/default/a']) {
      expect(result).toViolate('exists', name);
    }
    expect(result).not.toViolate('exists', 'Widget/b');
  });

  it('refuses a property that was not checked', async () => {
    const result = await failing();
    expect(() => expect(result).not.toViolate('exsits')).toThrow(/No property named exsits/);
    expect(() => expect(result).not.toViolate('recovers-within')).toThrow(/No property named/);
  });
});

describe('a trace', () => {
  const marking = defineController({
    for: Widget,
    *reconcile(key, api) {
      const own = yield* api.live.get(Widget, key);
      if (own.status?.done) return;
      yield* api.status.patch(own, { status: { done: true } });
      yield* api.apply({ kind: 'ConfigMap', metadata: key });
    },
  });
  const hasChild = objects(Widget, ({ metadata }, cluster) => cluster.get('ConfigMap', metadata) !== undefined);

  it("shows each write of users' code, and tells a run that differs from the one above", async () => {
    const isUndone = objects(Widget, ({ status }) => !status);
    const text = failureOf(
      await check({
        controllers: [marking],
        timeline: edits(1),
        faults: { restart: 1 },
        properties: [eventuallyAlways('undone', isUndone), eventuallyAlways('child', hasChild)],
      }),
    );
    expect(text.match(/sets status\.done to true in Widget\/default\/a/g)).toHaveLength(2);
    expect(text).not.toContain('The run above');
    // It does not expect its Widget to be gone, which only a remedy brings about.
    expect(text).toMatch(/inconclusive +recreate/);
  });

  it('shows a request that changes nothing, if that is the violation', async () => {
    const reconcile = function* (key, api) {
      yield* api.status.patch(yield* api.live.get(Widget, key), {});
    };
    const patches = requests(Widget, ({ verb }) => verb === 'patch');
    const result = await checking(reconcile, {}, { properties: [never('patches', patches)] });
    expect(failureOf(result)).toContain('patch of Widget/default/a changes nothing');
  });
});
