import {
  check,
  defineController,
  defineService,
  eventuallyAlways,
  generationChanged,
  index,
  never,
  noDuplicateChild,
  noLeakedResource,
  noWriteWithoutLease,
  objects,
  statusFollowsGeneration,
} from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { assign, emit, setup } from 'xstate';
import 'stuckcheck/vitest';
import { checking, expecting, Widget, widget, withReconciler } from './widgets.js';

const map = (name: string, rest = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, ...rest });
const status = (equals: unknown) => ({ object: 'Widget/a', field: 'status', equals });
const told = (result): string =>
  result.findings[0].trace.prefix.flatMap(({ kind, text }) => (kind === 'detail' ? [] : text)).join('\n');
const fails = eventuallyAlways('fails', () => false);

describe('a list', () => {
  const labelled = (name, labels, data?) => map(name, { metadata: { name, labels }, data });
  const maps = [labelled('x', { tier: 'web' }, { for: 'a' }), labelled('y', { tier: 'db' }), labelled('z', {})];
  const timeline = [{ apply: maps }, { at: '1s', apply: [widget()] }];
  const listing = (list) => async (key, api) => {
    const names = await list(api).then(
      (found) => found.map(({ metadata }) => metadata.name).sort(),
      ({ message }) => message,
    );
    await api.status.patch(await api.get(Widget, key), { status: { names } });
  };
  const indexes = [index('ConfigMap', 'for', ({ data }) => data?.for)];
  it.each([
    [(api) => api.list('ConfigMap', { selector: 'tier in (web,db),tier!=db' }), ['x']],
    [
      (api) =>
        api.live.list('ConfigMap', { selector: { matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] } }),
      ['z'],
    ],
    [(api) => api.list('ConfigMap', { fields: { for: 'a' } }), ['x']],
    [
      (api) => api.list('ConfigMap', { fields: { 'metadata.name': 'y' } }),
      'Index with name field:metadata.name does not exist',
    ],
    [(api) => api.live.list('ConfigMap', { fields: { 'metadata.name': 'y' } }), ['y']],
    [
      (api) => api.live.list('ConfigMap', { fields: { for: 'a' } }),
      '"for" is not a known field selector: only "metadata.name", "metadata.namespace"',
    ],
  ])('selects by labels and fields (%#)', async (list, names) => {
    expect(await expecting(withReconciler(listing(list), { indexes }, { timeline }), status({ names }))).toHold();
  });

  it("lacks what the cache's selector leaves out", async () => {
    const cache = [{ kind: 'ConfigMap', selector: 'tier' }];
    const unlabel = { at: '1m', patch: { object: 'ConfigMap/y', merge: { metadata: { labels: null } } } };
    const scenario = withReconciler(
      listing((api) => api.list('ConfigMap')),
      { cache, resync: '10m' },
      { timeline: [...timeline, unlabel] },
    );
    expect(await expecting(scenario, status({ names: ['x'] }))).toHold();
  });

  it('comes in any order from the cache, and costs no states where that does not matter', async () => {
    const picking = (pick) => async (key, api) => {
      const found = await pick(api);
      await api.status.patch(await api.get(Widget, key), {
        status: { first: found.map(({ metadata }) => metadata.name).join('') },
      });
    };
    const properties = [
      never(
        'odd',
        objects(Widget, ({ status }) => status?.first === 'yxz'),
      ),
    ];
    const run = (pick) => checking(picking(pick), { predicate: generationChanged }, { timeline, properties });
    const byName = (found) => found.sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
    const [cached, live, sorted] = [
      await run((api) => api.list('ConfigMap')),
      await run((api) => api.live.list('ConfigMap')),
      await run((api) => api.list('ConfigMap').then(byName)),
    ];
    expect(told(cached)).toMatch(/in the order ConfigMap\/default\/y, ConfigMap\/default\/x/);
    expect([live.verdict, sorted.verdict]).toEqual(['holds', 'holds']);
    expect(sorted.stats.states).toBeLessThanOrEqual(live.stats.states + 2);
  });
});

describe('a generated name', () => {
  const child = { kind: 'ConfigMap', metadata: { generateName: 'a-' } };
  it('is new after its predecessor has gone', async () => {
    const reconcile = async (key, api) => {
      const first = await api.create(child);
      await api.delete(first);
      const { name } = (await api.create(child)).metadata;
      const isNew = name !== first.metadata.name && /^a-\w{5}$/.test(name);
      await api.status.patch(await api.get(Widget, key), { status: { isNew } });
    };
    expect(
      await expecting(withReconciler(reconcile, { predicate: generationChanged }), status({ isNew: true })),
    ).toHold();
  });

  it.each([true, false])(
    'that is made again and again is a duplicate, if its having an owner is %s',
    async (isOwned) => {
      const reconcile = async (key, api) => {
        await api.create(child, isOwned ? { owner: await api.get(Widget, key) } : {});
        return { requeueAfter: '1m' };
      };
      expect(await checking(reconcile, {}, { properties: [noDuplicateChild('ConfigMap')] })).toViolate(
        'no-duplicate-child',
      );
    },
  );
});

describe("a process's memory", () => {
  const counting = (count) => {
    const reconcile = async (key, api) => {
      await count(api);
      await api.apply(map(key.name, { kind: 'Secret', stringData: { count: String((await api.recall()).count) } }));
    };
    const shared = { name: 'operator', memory: { count: 0 }, predicate: (before) => !before, reconcile };
    return check(
      {
        controllers: [defineController({ ...shared, for: Widget }), defineController({ ...shared, for: 'ConfigMap' })],
        timeline: [{ apply: [widget('a'), map('b')] }],
        properties: [
          eventuallyAlways('two', (cluster) => cluster.list('Secret').some(({ data }) => atob(data.count) === '2')),
        ],
      },
      { remedies: false },
    );
  };
  it('is shared, and a function changes it in one step', async () => {
    expect(await counting((api) => api.remember(({ count }) => ({ count: count + 1 })))).toHold();
    expect(await counting(async (api) => api.remember({ count: (await api.recall()).count + 1 }))).toViolate('two');
  });

  it('is refused if two controllers start one field differently', async () => {
    const controllers = [0, 1].map((count) =>
      defineController({ for: Widget, memory: { count }, async reconcile() {} }),
    );
    await expect(check({ controllers, timeline: [{ apply: [widget()] }] })).rejects.toThrow(/share the field 'count'/);
  });
});

it('a resync mends what no watch sees, unless a predicate drops it', async () => {
  const reconcile = async (key, api) => void (await api.apply(map(key.name)));
  const rest = {
    timeline: [{ apply: [widget()] }, { at: '1m', delete: 'ConfigMap/a' }],
    properties: [eventuallyAlways('kept', (cluster) => cluster.list('ConfigMap').length === 1)],
  };
  expect(await checking(reconcile, {}, rest)).toViolate('kept');
  expect(await checking(reconcile, { resync: '10h' }, rest)).toHold();
  expect(await checking(reconcile, { resync: '10h', predicate: generationChanged }, rest)).toViolate('kept');
});

describe('leader election', () => {
  const copying = (write) => async (key, api) => {
    const object = await api.get(Widget, key);
    await write(api, object, { size: object.spec.size, observedGeneration: object.metadata.generation });
  };
  const patching = copying((api, object, status) => api.status.patch(object, { status }));
  const updating = copying((api, object, status) => api.status.update({ ...object, status }));
  const elected = { leaderElection: true, predicate: generationChanged };

  it('has nobody lead until the lease has expired', async () => {
    const size = (at, equals) => ({ at, expect: { object: 'Widget/a', field: 'status.size', equals } });
    const timeline = [
      { apply: [widget()] },
      { at: '1m', restart: 'widget-controller' },
      { apply: [widget('a', 2)] },
      size('1m14s', 1),
      size('1m16s', 2),
    ];
    expect(await checking(patching, elected, { timeline })).toHold();
  });

  it('is not said to be safe where no leader can lose its lease', async () => {
    const properties = [noWriteWithoutLease()];
    await expect(checking(patching, elected, { properties })).rejects.toThrow(/needs faults: \{ pause: 1/);
    await expect(checking(patching, {}, { properties, faults: { pause: 1 } })).rejects.toThrow(/with leaderElection/);
  });

  it('is no fence, but a resourceVersion is', async () => {
    const rest = {
      timeline: [{ apply: [widget()] }, { at: '10s', apply: [widget('a', 2)] }],
      faults: { pause: 1 },
      properties: [noWriteWithoutLease(), statusFollowsGeneration(Widget)],
    };
    const unfenced = await checking(patching, elected, rest);
    expect(unfenced).toViolate('no-write-without-lease');
    expect(unfenced).toViolate('status-follows-generation');
    expect(await checking(updating, elected, rest)).toHold();
  });
});

describe('a service', () => {
  const cloud = defineService(
    'cloud',
    setup({}).createMachine({
      context: { disks: [] },
      on: {
        create: {
          actions: [
            assign({
              disks: ({ context: { disks }, event }) =>
                event.once && disks.length > 0 ? disks : [...disks, event.name],
            }),
            emit({ type: 'ok' }),
          ],
        },
      },
    }),
  );

  it('can lose its reply, and so leak', async () => {
    const creating = (once) => async (key, api) =>
      void (await api.call(cloud, { type: 'create', name: key.name, once }));
    const leak = noLeakedResource(cloud, {
      resources: ({ disks }) => disks,
      owner: Widget,
      claims: ({ metadata }) => metadata.name,
    });
    const rest = { services: [cloud], faults: { apiError: 1 }, properties: [leak] };
    const leaking = await checking(creating(false), {}, rest);
    expect(leaking).toViolate('no-leaked-resource');
    expect(leaking.findings[0].explanation).toMatch(/accounts for: \S+\.$/);
    expect(await checking(creating(true), {}, rest)).toHold();
  });

  it("has its calls' arguments shown, but for secrets", async () => {
    const reconcile = async (key, api) => {
      const { data } = await api.apply({ kind: 'Secret', metadata: key, stringData: { a: 'made-up-1' } });
      await api.call(cloud, { type: 'create', name: 'data', url: `db://${atob(data.a)}`, password: 'made-up-2' });
    };
    const result = await checking(reconcile, {}, { services: [cloud], properties: [fails] });
    expect(told(result)).toMatch(/calls cloud with create \{ name: "data", password: /);
    expect(JSON.stringify(result)).not.toMatch(/made-up/);
  });
});

describe('a report', () => {
  it('shows an event that a predicate dropped, and a field that the server pruned', async () => {
    const reconcile = async (key, api) => {
      await api.create({ kind: 'Service', metadata: key, spec: { ports: [{ port: 80, prot: 'UDP' }] } });
      await api.patch(await api.get(Widget, key), { status: { size: 1 } });
    };
    const relabel = { at: '1m', patch: { object: 'Widget/a', merge: { metadata: { labels: { a: 'b' } } } } };
    const text = told(
      await checking(
        reconcile,
        { predicate: generationChanged },
        { timeline: [{ apply: [widget()] }, relabel], properties: [fails] },
      ),
    );
    expect(text).toMatch(/a predicate drops the update of Widget\/default\/a/);
    expect(text).toMatch(/drops spec\.ports\[\]\.prot from Service/);
    expect(text).toMatch(/ignores the status/);
  });

  it('tells long writes apart, and names a kind without a schema that only a controller writes', async () => {
    const reconcile = async (key, api) => {
      for (const end of 'abc')
        await api.apply({
          apiVersion: 'example.com/v1',
          kind: 'Note',
          metadata: key,
          spec: { text: end.padStart(99, '.') },
        });
    };
    const result = await checking(reconcile, {}, { properties: [fails] });
    expect(new Set(told(result).match(/sets spec\.text .*/g)).size).toBe(2);
    expect(JSON.stringify(result.assumptions)).toMatch(/No schema.*Note\.example\.com/);
  });

  it("tells the user's edits apart", async () => {
    const timeline = [2, 1, 2].map((size, index) => ({ at: `${index}m`, apply: [widget('a', size)] }));
    const text = told(
      await checking(async (key, api) => void (await api.get(Widget, key)), {}, { timeline, properties: [fails] }),
    );
    expect(text.match(/applies .*/g)).toEqual([
      'applies Widget/default/a',
      'applies Widget/default/a, which sets spec.size to 1',
      'applies Widget/default/a, which sets spec.size to 2',
    ]);
  });
});
