import { defineService, eventuallyAlways, generationChanged, never, objects } from 'stuckcheck';
import { describe, expect, it } from 'vitest';
import { emit, setup } from 'xstate';
import 'stuckcheck/vitest';
import { checking, Widget, widget } from './widgets.js';

const MINUTE = 60_000;
const exists = (at: string, object: string, exists: boolean) => ({ at, expect: { object, exists } });

describe('a token that lasts an hour', () => {
  const vault = defineService(
    'vault',
    setup({}).createMachine({
      initial: 'none',
      on: { login: { target: '.valid', reenter: true, actions: emit({ type: 'ok' }) } },
      states: { none: {}, valid: { after: { [60 * MINUTE]: 'expired' } }, expired: {} },
    }),
  );
  const rest = {
    services: [vault],
    properties: [never('expires', (cluster) => cluster.service(vault).value === 'expired')],
  };

  /** Each keeps the token for so many minutes, in one of the ways in which people write that. */
  const designs = {
    'a deadline in memory, polled': (minutes) => async (_, api) => {
      if (Date.now() >= ((await api.recall()) ?? 0)) {
        await api.call(vault, { type: 'login' });
        await api.remember(Date.now() + minutes * MINUTE);
      }
      return { requeueAfter: '10m' };
    },
    'a date in the status, polled': (minutes) =>
      function* (key, api) {
        const object = yield* api.get(Widget, key);
        if (!object.status || api.now() - new Date(object.status.issued) > minutes * MINUTE) {
          yield* api.call(vault, { type: 'login' });
          yield* api.status.patch(object, { status: { issued: api.now() } });
        }
        return { requeueAfter: '10m' };
      },
    'seconds in an annotation, and a requeue for the time left': (minutes) => async (key, api) => {
      const object = await api.get(Widget, key);
      const now = Math.floor(Date.now() / 1000);
      const left = Number(object.metadata.annotations?.renew ?? 0) - now;
      if (left > 0) return { requeueAfter: `${left}s` };
      await api.call(vault, { type: 'login' });
      await api.patch(object, { metadata: { annotations: { renew: String(now + minutes * 60) } } });
    },
  };
  it.each(Object.entries(designs))('is renewed in time or not, by %s', async (_, design) => {
    expect(await checking(design(50), {}, rest)).toHold();
    expect(await checking(design(61), {}, rest)).toViolate('expires');
  });
});

describe('a time in the status', () => {
  const stamping = async (key, api) => {
    await api.status.patch(await api.get(Widget, key), { status: { seen: new Date().toISOString() } });
    return { requeueAfter: '1h' };
  };
  it('settles if its own write does not wake the controller', async () => {
    expect(await checking(stamping, { predicate: generationChanged })).toHold();
  });

  it.each([
    ['an age', ({ status }) => ({ at: status?.at ?? Date.now(), age: Date.now() - (status?.at ?? 0) })],
    ['an encoded time', () => ({ at: btoa(new Date().toISOString()) })],
    ['a fixed date', () => ({ isLate: Date.now() > Date.parse('2031-01-01') })],
  ])('is a mistake if it is %s', async (_, statusOf) => {
    const reconcile = async (key, api) => {
      const object = await api.get(Widget, key);
      await api.status.patch(object, { status: statusOf(object) });
    };
    await expect(checking(reconcile)).rejects.toThrow(/something with a time that no search can follow/);
  });
});

describe("the server's timestamps", () => {
  it('let an object live for a time', async () => {
    const reconcile = async (key, api) => {
      const object = await api.get(Widget, key);
      const left = object && Date.parse(object.metadata.creationTimestamp) + 10 * MINUTE - Date.now();
      if (left > 0) return { requeueAfter: `${left}ms` };
      if (object) await api.delete(object);
    };
    const timeline = [
      { apply: [widget('a')] },
      { at: '3m', apply: [widget('b')] },
      { at: '5m', restart: 'widget-controller' },
      exists('9m59s', 'Widget/a', true),
      exists('10m1s', 'Widget/a', false),
      exists('12m59s', 'Widget/b', true),
      exists('13m1s', 'Widget/b', false),
    ];
    const result = await checking(reconcile, {}, { timeline });
    expect(result).toHold();
    expect(result.expectations.passed).toBe(4);
  });

  it('let a finalizer give up', async () => {
    const reconcile = async (key, api) => {
      const object = await api.get(Widget, key);
      if (!object?.metadata.deletionTimestamp) return object && api.addFinalizer(object, 'example.com/a');
      if (Date.now() - Date.parse(object.metadata.deletionTimestamp) < 5 * MINUTE) return { requeueAfter: '1m' };
      await api.removeFinalizer(object, 'example.com/a');
    };
    const timeline = [
      { apply: [widget()] },
      { at: '1h', delete: 'Widget/a' },
      exists('1h4m30s', 'Widget/a', true),
      exists('1h5m1s', 'Widget/a', false),
    ];
    expect(await checking(reconcile, {}, { timeline })).toHold();
  });

  it('order objects, but for those of one second', async () => {
    const field = 'creationTimestamp';
    const age = ({ metadata }) => Date.parse(metadata[field]);
    const electing = async (_, api) => {
      const [oldest] = (await api.live.list(Widget)).sort((one, other) => age(one) - age(other));
      await api.apply({ kind: 'ConfigMap', metadata: { name: 'winner' }, data: { name: oldest.metadata.name } });
    };
    const properties = [
      eventuallyAlways(
        'oldest',
        objects('ConfigMap', ({ data }) => data.name === 'z'),
      ),
    ];
    const after = (at) =>
      checking(electing, {}, { properties, timeline: [{ apply: [widget('z')] }, { at, apply: [widget('a')] }] });
    expect(await after('1s')).toHold();
    expect(await after('500ms')).toViolate('oldest');
  });
});
