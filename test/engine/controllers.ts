import fc from 'fast-check';
import { createMachine, emit } from 'xstate';
import { step, variable } from './small-system.js';

const two = fc.nat(1);
const call = fc.record({
  does: fc.constantFrom('read', 'read cached', 'write', 'write quietly', 'count workers', 'nothing', 'may fail'),
  key: two,
});

/** Controllers, each with a queue, a worker, a cache of two stored values, and perhaps a timer that queues it. */
export const designs = ({ count = 2, calls = 3, timed = false } = {}) =>
  fc.record({
    programs: fc.array(fc.array(call, { minLength: 1, maxLength: calls, size: 'max' }), {
      minLength: count,
      maxLength: count,
    }),
    watches: fc.array(fc.tuple(fc.nat(count - 1), two), { maxLength: 3 }),
    crashes: fc.uniqueArray(fc.nat(count - 1)),
    periods: fc.array(timed ? fc.constantFrom(0, 2000, 3000) : fc.constant(0), { minLength: count, maxLength: count }),
    /** The stored value that a user raises later on. */
    raised: timed ? two : fc.constant(undefined),
  });

const get = (view, at, otherwise = 0) => view.peek(at).context.value || otherwise;
const set = (tx, at, value) => tx.send(at, { type: 'set', value });
const EMPTY = { cached: 0, pending: [] };
const MOST = 2;

const alarm = (delay, repeats) =>
  createMachine({
    initial: 'waiting',
    states: {
      waiting: {
        after: { [delay]: { target: repeats ? 'waiting' : 'over', reenter: true, actions: emit({ type: 'due' }) } },
      },
      over: {},
    },
  });

/** `judge` gets each settled state in words. */
export function systemOf({ programs, watches, crashes, periods, raised }, judge) {
  const all = [...programs.keys()];
  const watchers = (key) => all.filter((who) => watches.some((watch) => String(watch) === String([who, key])));
  const enqueue = (tx, who) =>
    tx.atEnd('tail', () =>
      set(tx, `queue ${who}`, ['busy', 'dirty'].includes(get(tx, `queue ${who}`)) ? 'dirty' : 'queued'),
    );
  const take = (tx, at, count) =>
    tx.atEnd('head', () => {
      const { pending } = get(tx, at, EMPTY);
      set(tx, at, { cached: pending[count - 1].value, pending: pending.slice(count) });
    });
  const readCached = (tx, at) => {
    const { cached, pending } = tx.atEnd('arrivals', () => get(tx, at, EMPTY));
    const quiet = pending.slice(0, pending.some(({ loud }) => loud) ? pending.findIndex(({ loud }) => loud) : 9);
    const count = Number(tx.choose([cached, ...quiet].map((_, index) => String(index)).reverse()));
    if (count > 0) take(tx, at, count);
    return count > 0 ? quiet[count - 1].value : cached;
  };
  // Values only rise, and soon stop, so that each instant ends.
  const store = (tx, key, value, loud) => {
    if (value <= get(tx, `stored ${key}`) || value > MOST + Number(raised !== undefined)) return;
    set(tx, `stored ${key}`, value);
    for (const at of watchers(key).map((who) => `cache ${who} ${key}`)) {
      tx.atEnd('tail', () => {
        const { cached, pending } = get(tx, at, EMPTY);
        set(tx, at, { cached, pending: [...pending, { value, loud }] });
      });
    }
  };
  const fails = (tx) => {
    if (!tx.wantsOptional() || get(tx, 'faults') !== 'left' || tx.choose(['works', 'fails']) === 'works') return false;
    tx.markOptional();
    set(tx, 'faults', 'spent');
    return true;
  };
  const work = (tx, who, { next, seen }) => {
    const { does, key } = programs[who][next] ?? {};
    if (!does || (does === 'may fail' && fails(tx))) {
      set(tx, `result ${who}`, seen);
      tx.atEnd('head', () => set(tx, `queue ${who}`, get(tx, `queue ${who}`) === 'dirty' ? 'queued' : 0));
      return tx.reset(`worker ${who}`);
    }
    if (does.startsWith('write')) store(tx, key, seen + 1, does === 'write');
    const reads = {
      read: () => get(tx, `stored ${key}`),
      'read cached': () => readCached(tx, `cache ${who} ${key}`),
      'count workers': () => tx.list('worker ').length - 1,
    };
    set(tx, `worker ${who}`, { next: next + 1, seen: reads[does]?.() ?? seen });
  };
  const deliveries = (at, who, { pending = [] }) => {
    const loud = pending.findIndex((event) => event.loud);
    const run = (tx) => {
      take(tx, at, loud < 0 ? pending.length : loud + 1);
      if (loud >= 0) enqueue(tx, who);
    };
    return pending.length > 0 ? [{ ...step('sync', run, loud < 0 ? 'last' : 'fair', 10), isDelivery: true }] : [];
  };
  const begin = (who) => {
    const run = (tx) => {
      set(tx, `queue ${who}`, 'busy');
      set(tx, `worker ${who}`, { next: 0, seen: 0 });
    };
    return { ...step('begin', run, 'fair', 30), starts: `worker ${who}` };
  };
  const crash = (who) => {
    const wipes = (at) => /^(queue|worker|cache) /.test(at) && at.split(' ')[1] === String(who);
    const run = (tx) => {
      set(tx, 'faults', 'spent');
      tx.reset(`worker ${who}`);
      set(tx, `queue ${who}`, 'queued');
      for (const key of [0, 1].filter((each) => watchers(each).includes(who)))
        set(tx, `cache ${who} ${key}`, { cached: get(tx, `stored ${key}`), pending: [] });
    };
    return { ...step(`crash ${who}`, run, 'optional'), wipes };
  };
  const families = {
    queue: (_, who) => ({ ...variable((state) => (state === 'queued' ? [begin(who)] : [])), isChannel: true }),
    worker: (_, who) => variable((state) => (state ? [step('call', (tx) => work(tx, who, state))] : [])),
    cache: (at, who) => ({ ...variable((state) => deliveries(at, who, state)), isChannel: true }),
    faults: () => variable((state) => (state === 'left' ? crashes.filter((who) => who > 0).map(crash) : [])),
    timer: (_, who) => ({ machine: alarm(periods[who], true), route: (_event, tx) => enqueue(tx, who) }),
    user: () => ({
      machine: alarm(7000, false),
      route: (_event, tx) => store(tx, raised, get(tx, `stored ${raised}`) + 1, true),
    }),
  };
  const shown = ['stored 0', 'stored 1', ...all.map((who) => `result ${who}`), 'faults'];
  const system = {
    component: (at) => families[at.split(' ')[0]]?.(at, Number(at.split(' ')[1])) ?? variable(),
    properties: [
      { name: 'seen', mode: 'always', judge: (view) => judge(String(shown.map((at) => get(view, at)))) ?? [] },
    ],
    allowance: { at: 'faults', isSpent: ({ context }) => context.value === 'spent' },
  };
  const boot = (tx) => {
    set(tx, 'faults', crashes.length > 0 ? 'left' : 'spent');
    for (const who of all) set(tx, `queue ${who}`, 'queued');
    for (const who of all) if (periods[who]) tx.start(`timer ${who}`);
    if (raised !== undefined) tx.start('user');
  };
  return { system, boot };
}
