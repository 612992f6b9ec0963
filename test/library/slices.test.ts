import {
  always,
  check,
  defineController,
  defineService,
  eventuallyAlways,
  generationChanged,
  leadsTo,
  never,
  objects,
  requests,
  sometimes,
  watch,
} from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { assign, createMachine, emit } from 'xstate';
import 'stuckcheck/vitest';
import { Widget, widget } from './widgets.js';

const SLICED = /^each object with those that can affect it/;
const map = (name, data = {}, labels?) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, labels }, data });
const widgets = (names = 'abc') => [...names].map((name) => widget(name));
const run = (reconcile, options = {}, rest = {}) =>
  check(
    {
      controllers: [defineController({ for: Widget, reconcile, ...options })],
      timeline: [{ apply: widgets() }],
      ...rest,
    },
    { remedies: false },
  );

function* ownsAMap(key, api) {
  const own = yield* api.get(Widget, key);
  if (!own) return;
  const labels = { widget: key.name };
  if ((yield* api.list('ConfigMap', { labels })).length === 0)
    yield* api.apply(map(key.name, {}, labels), { owner: own });
  yield* api.status.patch(own, { status: { ready: true } });
}
const isReady = objects(Widget, ({ status }) => status?.ready === true);

describe('objects that do not touch each other', () => {
  it('cost the sum of their searches, with lists, owners, a deletion and properties', async () => {
    const properties = [
      eventuallyAlways(
        'mapped',
        objects(Widget, ({ metadata }, it) => it.get('ConfigMap', metadata) !== undefined),
      ),
      leadsTo(
        'soon',
        objects(Widget, () => true),
        isReady,
        { within: '1s' },
      ),
      sometimes('ready', isReady),
    ];
    const of = (names) =>
      run(
        ownsAMap,
        { owns: ['ConfigMap'] },
        { timeline: [{ apply: widgets(names) }, { at: '1m', delete: 'Widget/a' }], properties },
      );
    const [two, eight] = [await of('ab'), await of('abcdefgh')];
    expect(eight).toHold();
    expect(eight.bounds.plan).toMatch(SLICED);
    expect(Object.values(eight.depth.objects)).toEqual(Array(8).fill('all'));
    expect(eight.stats.states).toBeLessThan(8 * two.stats.states);
  });

  it('are sliced though each has a Deployment that needs its ConfigMap, and a time in its status', async () => {
    function* reconcile(key, api) {
      const own = yield* api.live.get(Widget, key);
      const labels = { app: key.name };
      const containers = [{ name: 'app', image: 'app', envFrom: [{ configMapRef: { name: key.name } }] }];
      const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
      yield* api.apply({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: key, spec }, { owner: own });
      yield* api.apply(map(key.name), { owner: own });
      if (!own.status) yield* api.status.patch(own, { status: { since: new Date().toISOString() } });
    }
    const result = await run(reconcile);
    expect(result).toHold();
    expect(result.bounds.plan).toMatch(SLICED);
  });
});

/** In the default order each widget finds the flag, which is applied last. So only a search sees what it does without. */
const early = [
  { apply: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team' } }, ...widgets(), map('flag')] },
];
const ifEarly = (acts) =>
  function* (key, api) {
    const own = yield* api.live.get(Widget, key);
    if (own && !(yield* api.live.get('ConfigMap', { name: 'flag' }))) yield* acts[key.name]?.(api, own) ?? [];
  };
const once = { predicate: generationChanged };
const mark = (api, own) => api.status.patch(own, { status: { marked: true } });
const isMarked = objects(Widget, ({ status }) => status?.marked === true);
const unmarked = { timeline: early, properties: [never('marked', isMarked)] };

describe('what one object does to another off the default order is found', () => {
  const marksIf = (isTrue) =>
    function* (api, own) {
      if (yield* isTrue(api)) yield* mark(api, own);
    };
  const tally = defineService(
    'tally',
    createMachine({
      context: { isSet: false },
      on: {
        set: { actions: [assign({ isSet: true }), emit({ type: 'yes' })] },
        ask: { actions: emit(({ context }) => ({ type: context.isSet ? 'yes' : 'no' })) },
      },
    }),
  );
  const channels = {
    'a cached object': [
      (api) => api.apply(map('x')),
      function* (api) {
        return yield* api.get('ConfigMap', { name: 'x' });
      },
    ],
    'a live object': [
      (api) => api.apply(map('x')),
      function* (api) {
        return yield* api.live.get('ConfigMap', { name: 'x' });
      },
    ],
    'a list by label': [
      (api) => api.apply(map('x', {}, { team: 'a' })),
      function* (api) {
        return (yield* api.list('ConfigMap', { labels: { team: 'a' } })).length;
      },
    ],
    'a live list': [
      (api) => api.create({ kind: 'Secret', metadata: { generateName: 'x-' } }),
      function* (api) {
        return (yield* api.live.list('Secret')).length;
      },
    ],
    'its status': [
      (api, own) => api.status.patch(own, { status: { size: 2 } }),
      function* (api) {
        return (yield* api.get(Widget, { name: 'b' }))?.status;
      },
    ],
    memory: [
      (api) => api.remember(true),
      function* (api) {
        return yield* api.recall();
      },
    ],
    'a service': [
      (api) => api.call(tally, { type: 'set' }),
      function* (api) {
        return (yield* api.call(tally, { type: 'ask' })).type === 'yes';
      },
    ],
    'a namespace': [
      (api) => api.delete({ kind: 'Namespace', metadata: { name: 'team' } }),
      function* (api) {
        try {
          yield* api.apply({ kind: 'Secret', metadata: { name: 'mine', namespace: 'team' } });
        } catch {
          return true;
        }
      },
    ],
  };
  it.each(Object.entries(channels))('through %s', async (_, [b, sees]) => {
    const result = await run(
      ifEarly({ a: marksIf(sees), b }),
      { ...once, memory: false },
      { ...unmarked, services: [tally] },
    );
    expect(result).toViolate('marked', 'Widget/default/a');
  });

  it('through a mapper, even for a key that has no object', async () => {
    const watches = [watch('Secret', () => [{ name: 'ghost' }])];
    function* reconcile(key, api) {
      if (key.name === 'ghost') yield* api.apply(map('haunted'));
      yield* ifEarly({ b: (api) => api.apply({ kind: 'Secret', metadata: key }) })(key, api);
    }
    const properties = [
      never(
        'haunted',
        objects('ConfigMap', ({ metadata }) => metadata.name === 'haunted'),
      ),
    ];
    expect(await run(reconcile, { ...once, watches }, { timeline: early, properties })).toViolate('haunted');
  });

  it('through a mapper that lists', async () => {
    const watches = [
      watch('Secret', (_, cache) => cache.list(Widget, { labels: { likes: 'secrets' } }).map((it) => it.metadata)),
    ];
    function* reconcile(key, api) {
      const own = yield* api.live.get(Widget, key);
      if (key.name !== 'a')
        return yield* ifEarly({ b: (api) => api.apply({ kind: 'Secret', metadata: key }) })(key, api);
      yield* api.status.patch(own, { status: { seen: true, marked: own.status?.seen } });
    }
    const a = Widget.object({ metadata: { name: 'a', labels: { likes: 'secrets' } }, spec: { size: 1 } });
    const timeline = [{ apply: [a] }, { at: '1m', apply: [...widgets('bc'), map('flag')] }];
    expect(await run(reconcile, { ...once, watches }, { ...unmarked, timeline })).toViolate('marked');
  });

  it('through a step that waits for it', async () => {
    const timeline = [
      ...early,
      { waitFor: { object: 'ConfigMap/x', exists: true } },
      { delete: 'ConfigMap/flag' },
      { apply: [widget('a', 2)] },
    ];
    const a = (api, own) => (own.spec.size === 2 ? mark(api, own) : undefined);
    const result = await run(ifEarly({ a, b: (api) => api.apply(map('x')) }), once, { ...unmarked, timeline });
    expect(result).toViolate('marked', 'Widget/default/a');
  });

  it('through a rollout that needs what it makes', async () => {
    const labels = { app: 'web' };
    const containers = [{ name: 'app', image: 'app', envFrom: [{ configMapRef: { name: 'x' } }] }];
    const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
    const a = (api) => api.apply({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec });
    const properties = [
      never(
        'runs',
        objects('Deployment', ({ status }) => status?.availableReplicas === 1),
      ),
    ];
    const result = await run(ifEarly({ a, b: (api) => api.apply(map('x')) }), once, { timeline: early, properties });
    expect(result).toViolate('runs');
  });

  it('through the garbage collector, which waits for both owners', async () => {
    function* reconcile(key, api) {
      const own = yield* api.live.get(Widget, key);
      yield* ifEarly({ a: (api) => api.delete(own), b: (api) => api.delete(own) })(key, api);
    }
    const adopter = defineController({
      name: 'adopter',
      for: 'Secret',
      predicate: (before) => !before,
      *reconcile(_, api) {
        const owners = [yield* api.live.get(Widget, { name: 'a' }), yield* api.live.get(Widget, { name: 'b' })];
        const ownerReferences = owners.flatMap((it) =>
          it ? { apiVersion: it.apiVersion, kind: it.kind, name: it.metadata.name, uid: it.metadata.uid } : [],
        );
        if (ownerReferences.length === 2)
          yield* api.apply({ kind: 'ConfigMap', metadata: { name: 'child', ownerReferences } });
      },
    });
    const timeline = [
      { apply: [map('flag'), ...widgets(), { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' } }] },
      { at: '1m', delete: 'ConfigMap/flag' },
      { at: '2m', apply: [widget('a', 2), widget('b', 2), map('flag')] },
    ];
    const properties = [
      never(
        'collected',
        requests('ConfigMap', ({ verb, key }) => verb === 'delete' && key.name === 'child'),
      ),
    ];
    const controllers = [defineController({ for: Widget, reconcile, ...once }), adopter];
    expect(await check({ controllers, timeline, properties }, { remedies: false })).toViolate('collected');
  });

  it.each([
    ['the cluster', (it) => ['a', 'b'].every((name) => it.get(Widget, { name })?.status?.marked === true)],
    ['a list', (it) => it.list(Widget).filter(({ status }) => status?.marked).length > 1],
    [
      'each object',
      objects(
        Widget,
        (own, it) => own.metadata.name === 'a' && Boolean(own.status && it.get(Widget, { name: 'b' })?.status),
      ),
    ],
  ])('by a property of %s that it takes two to break', async (_, condition) => {
    expect(
      await run(ifEarly({ a: mark, b: mark }), once, { timeline: early, properties: [never('both', condition)] }),
    ).toViolate('both');
  });
});

describe('objects that share only their process', () => {
  it('find a cache stale that another has started', async () => {
    function* reconcile(key, api) {
      const own = yield* api.live.get(Widget, key);
      if (!(yield* api.get('ConfigMap', key)) && key.name === 'a') yield* mark(api, own);
    }
    const of = (names) =>
      run(reconcile, once, { ...unmarked, timeline: [{ apply: [...widgets(names), map('a'), widget('a')] }] });
    expect(await of('')).toHold();
    expect(await of('b')).toViolate('marked');
  });

  it("miss an edit while another's slow call holds the worker", async () => {
    function* reconcile(key, api) {
      const own = yield* api.live.get(Widget, key);
      yield* api.status.patch(own, { status: { passes: Number(own.status?.passes ?? 0) + 1 } });
    }
    const properties = [
      eventuallyAlways(
        'each-edit',
        objects(Widget, (it) => it.status?.passes === it.spec.size),
      ),
    ];
    const edits = [
      { at: '2m', apply: [widget('a', 2)] },
      { at: '2m10s', apply: [widget('a', 3)] },
    ];
    const of = (at, workers) =>
      run(
        reconcile,
        { ...once, workers },
        {
          timeline: [{ apply: [widget()] }, { at, apply: [widget('b')] }, ...edits],
          properties,
          faults: { slowCall: 1 },
        },
      );
    expect(await of('1m50s', 2)).toHold();
    expect(await of('10s', 1)).toHold();
    expect(await of('1m50s', 1)).toViolate('each-edit', 'Widget/default/a');
  });

  it("skip a version when another's stall ends", async () => {
    const isSkip = (before, after) => before?.data?.step === '0' && after?.data?.step === '2';
    const watches = [watch('ConfigMap', () => [{ name: 'a' }], isSkip)];
    function* reconcile(key, api) {
      const own = yield* api.live.get(Widget, key);
      if (key.name === 'b') yield* api.apply(map('b'));
      else yield* api.status.patch(own, { status: { seen: true, marked: own.status?.seen } });
    }
    const steps = (...all) => all.map((step) => map('a', { step }));
    const of = (others) =>
      run(
        reconcile,
        { ...once, watches },
        {
          ...unmarked,
          timeline: [
            { apply: [widget()] },
            { at: '10m', apply: steps('0') },
            { at: '20m', apply: widgets(others) },
            { at: '21m', apply: steps('1', '2', '3') },
          ],
          faults: { stall: 1 },
        },
      );
    expect(await of('a')).toHold();
    expect(await of('b')).toViolate('marked');
  });

  it('wait for a machine that keeps the worker', async () => {
    const reconcile = createMachine({
      initial: 'working',
      states: { working: { after: { 1000: 'done' } }, done: { type: 'final' } },
    });
    expect((await run(reconcile)).bounds.plan).toMatch(/^all objects together, because .* is a machine/);
    expect((await run(reconcile, { workers: 3 })).bounds.plan).toMatch(SLICED);
  });
});

describe('what shows only because others are left out', () => {
  it('is no violation', async () => {
    const follows = objects('ConfigMap', ({ metadata }, it) => it.get(Widget, metadata)?.status?.ready === true);
    const timeline = [{ apply: [...widgets(), map('a', {}, { widget: 'a' }), map('b', {}, { widget: 'b' })] }];
    const result = await run(
      ownsAMap,
      { owns: ['ConfigMap'] },
      { timeline, properties: [eventuallyAlways('follows', follows)] },
    );
    expect(result).toHold();
    expect(result.bounds.plan).toMatch(SLICED);
  });

  it('is no mistake', async () => {
    function* a(api) {
      void (yield* api.get(Widget, { name: 'b' })).spec;
    }
    const timeline = [{ apply: widgets('bc') }, { at: '1m', apply: [widget('a'), map('flag')] }];
    expect(await run(ifEarly({ a }), once, { timeline, properties: [always('any', () => true)] })).toHold();
  });

  it('does not count as having happened', async () => {
    const isBehind = (it) =>
      it.get('ConfigMap', { name: 'late' }) !== undefined && !it.get(Widget, { name: 'b' }).status;
    const timeline = [{ apply: widgets('ab') }, { at: '1m', apply: [map('late')] }];
    const result = await run(ownsAMap, {}, { timeline, properties: [sometimes('behind', isBehind)] });
    expect(result).toViolate('behind');
    expect(result.bounds.plan).toMatch(/because the default order does not show behind/);
  });
});
