import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Budget } from '../../src/engine/budget.js';
import { search } from '../../src/engine/search/search.js';
import { Runtime } from '../../src/engine/step/runtime.js';
import { step, variable } from './small-system.js';

const numRuns = Number(process.env.RANDOM_SYSTEMS ?? 150);
const seed = Number(process.env.RANDOM_SEED ?? 1);

const two = fc.nat(1);
const call = fc.record({
  does: fc.constantFrom('read', 'read cached', 'write', 'write quietly', 'count workers'),
  key: two,
});
/** Two controllers, each with a queue, a worker, and a cache of two stored values. */
const designs = fc.record({
  programs: fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 2 }),
  watches: fc.array(fc.tuple(two, two), { maxLength: 3 }),
  crashes: fc.uniqueArray(two),
});

function systemOf({ programs, watches, crashes }, judge) {
  const get = (view, at, otherwise = 0) => view.peek(at).context.value || otherwise;
  const set = (tx, at, value) => tx.send(at, { type: 'set', value });
  const EMPTY = { cached: 0, pending: [] };
  const watchers = (key) => [0, 1].filter((who) => watches.some((watch) => String(watch) === String([who, key])));
  const take = (tx, at, count) =>
    tx.atEnd('head', () => {
      const { pending } = get(tx, at, EMPTY);
      set(tx, at, { cached: pending[count - 1].value, pending: pending.slice(count) });
    });
  const readCached = (tx, at) => {
    const { cached, pending } = tx.atEnd('arrivals', () => get(tx, at, EMPTY));
    const quiet = pending.slice(0, pending.some(({ loud }) => loud) ? pending.findIndex(({ loud }) => loud) : 9);
    const count = Number(tx.choose([cached, ...quiet].map((_, index) => String(index))));
    if (count > 0) take(tx, at, count);
    return count > 0 ? quiet[count - 1].value : cached;
  };
  // Values only rise, and stop at 2, so that each instant ends.
  const store = (tx, key, value, loud) => {
    if (value <= get(tx, `stored ${key}`) || value > 2) return;
    set(tx, `stored ${key}`, value);
    for (const at of watchers(key).map((who) => `cache ${who} ${key}`)) {
      tx.atEnd('tail', () => {
        const { cached, pending } = get(tx, at, EMPTY);
        set(tx, at, { cached, pending: [...pending, { value, loud }] });
      });
    }
  };
  const work = (tx, who, { next, seen }) => {
    const { does, key } = programs[who][next] ?? {};
    if (!does) {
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
      const isBusy = () => ['busy', 'dirty'].includes(get(tx, `queue ${who}`));
      if (loud >= 0) tx.atEnd('tail', () => set(tx, `queue ${who}`, isBusy() ? 'dirty' : 'queued'));
    };
    return pending.length > 0 ? [step('sync', run, loud < 0 ? 'last' : 'fair')] : [];
  };
  const begin = (who) => (tx) => {
    set(tx, `queue ${who}`, 'busy');
    set(tx, `worker ${who}`, { next: 0, seen: 0 });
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
    queue: (_, who) => ({
      ...variable((state) => (state === 'queued' ? [{ ...step('begin', begin(who)), starts: `worker ${who}` }] : [])),
      isChannel: true,
    }),
    worker: (_, who) => variable((state) => (state ? [step('call', (tx) => work(tx, who, state))] : [])),
    cache: (at, who) => ({ ...variable((state) => deliveries(at, who, state)), isChannel: true }),
    faults: () => variable((state) => (state === 'left' ? crashes.map(crash) : [])),
  };
  const outcome = (view) => ['stored 0', 'stored 1', 'result 0', 'result 1', 'faults'].map((at) => get(view, at));
  const system = {
    component: (at) => families[at.split(' ')[0]]?.(at, Number(at.split(' ')[1])) ?? variable(),
    properties: [{ name: 'seen', mode: 'always', judge: (view) => judge(String(outcome(view))) ?? [] }],
    allowance: { at: 'faults', isSpent: ({ context }) => context.value === 'spent' },
  };
  const boot = (tx) => {
    set(tx, 'faults', crashes.length > 0 ? 'left' : 'spent');
    for (const who of [0, 1]) set(tx, `queue ${who}`, 'queued');
  };
  return { system, boot };
}

function explored(design, reduce) {
  const endings = new Set();
  const { system, boot } = systemOf(design, (ending) => void endings.add(ending));
  const budget = new Budget();
  search(new Runtime(system, { counters: 'ranks' }), boot, budget, { reduce });
  return { endings: [...endings].sort(), states: budget.states };
}

it('reaches every ending of controllers with caches and crashes, in fewer states', () => {
  const states = { reduced: 0, full: 0 };
  const agrees = (design) => {
    const [reduced, full] = [explored(design, true), explored(design, false)];
    expect(reduced.endings).toEqual(full.endings);
    states.reduced += reduced.states;
    states.full += full.states;
  };
  fc.assert(fc.property(designs, agrees), { seed, numRuns });
  expect(states.reduced).toBeLessThan(0.8 * states.full);
}, 600_000);
