import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assign, createMachine } from 'xstate';
import { traceOf } from '../../src/analysis/findings/trace.js';
import { Budget } from '../../src/engine/budget.js';
import { simulation } from '../../src/engine/checker.js';
import { countOf, firstCounter, MAX_COUNT, nextCounter } from '../../src/engine/counters.js';
import { Runtime } from '../../src/engine/step/runtime.js';
import { compile, randomSystems } from './random-system.js';
import { build, clock, neverStuck } from './small-system.js';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const YEAR = 365 * DAY;

/** Counts its firings, and remembers the first count and the one before the last. */
function counting(every: number, family: string) {
  const first = firstCounter(family);
  const actions = assign(({ context }) => ({ before: context.count, count: nextCounter(context.count) }));
  const states = { on: { after: { [every]: { target: 'on', reenter: true, actions } } } };
  const machine = createMachine({ context: { first, before: first, count: first }, initial: 'on', states });
  return { machine, isEventful: true };
}

const countsAtEnd = ({ space, last }, at: string) =>
  Object.fromEntries(Object.entries(space.view(last.state).peek(at).context).map(([key, n]) => [key, countOf(n)]));

/** Each firing of a timer, with the jumps written out. */
const firingsIn = (instants, shift = 0): string[] =>
  instants.flatMap(({ at, timers, idle, laps }) => {
    const times = (count: number) => Array.from({ length: count }, (_, index) => index);
    if (laps) return times(laps.count).flatMap((lap) => firingsIn(laps.instants, shift + (lap + 1) * laps.every));
    return times(idle?.count ?? 1).flatMap((index) =>
      timers.map(({ label }) => `${at + shift + index * (idle?.every ?? 0)} ${label}`),
    );
  });

it('ends where a run of every instant does, after the same firings, on random systems', () => {
  let jumps = 0;
  const agrees = (spec, slow: number) => {
    const { system, boot } = compile(spec);
    const extra = { slow: clock(['a', slow * 500], ['b', 400 * SECOND]), count: counting(7 * SECOND, 'random') };
    const whole = { ...system, component: (at) => extra[at] ?? system.component(at) };
    const runtime = new Runtime(whole, { counters: 'real' });
    const [jumping, stepping] = [0, 1].map(() => {
      const simulated = simulation(runtime, new Budget());
      simulated.impose('boot', (tx) => {
        boot(tx);
        for (const at of slow % 2 ? ['slow', 'count'] : ['slow']) tx.start(at);
      });
      return simulated;
    });
    const end = 1200 * SECOND;
    jumping.runUntil(end);
    for (let next = stepping.nextEvent(); next <= end; next = stepping.nextEvent()) {
      stepping.skipTo(next);
      stepping.fire(stepping.settled.timers.filter((timer) => stepping.clocks.get(timer).due === next));
    }
    stepping.skipTo(end);
    const situation = ({ space, settled, clocks, instants }) => ({
      values: runtime.slots.all.map(({ index }) => space.read(settled.state, index)),
      due: settled.timers.map((timer) => clocks.get(timer).due),
      firings: firingsIn(instants).sort(),
    });
    expect(situation(jumping)).toEqual(situation(stepping));
    jumps += jumping.instants.filter(({ laps }) => laps).length;
  };
  const numRuns = Number(process.env.RANDOM_SYSTEMS ?? 25);
  fc.assert(fc.property(randomSystems({ timed: true }), fc.integer({ min: 1, max: 1500 }), agrees), {
    seed: 1,
    numRuns,
  });
  expect(jumps).toBeGreaterThan(numRuns / 2);
});

it('jumps within jumps to a deadline a year away, and tells how often each step came', () => {
  const parts = {
    fast: clock(['up', SECOND], ['down', 2 * SECOND]),
    slow: clock(['day', 12 * HOUR], ['night', 5 * HOUR]),
    token: clock(['valid', YEAR], ['stuck']),
  };
  const { checker, boot } = build(parts, [neverStuck('token')]);
  const { run, violations } = checker.confirm(boot);
  expect(violations).toHaveLength(1);
  expect(run.instants.length).toBeLessThan(300);
  expect(run.instants.find(({ timers }) => timers.some(({ label }) => label.startsWith('token'))).at).toBe(YEAR);
  const narrator = ({ label }) => [{ label, actor: label, kind: 'event', text: 'fires' }];
  const untilExpiry = run.instants.findIndex(({ at }) => at === YEAR);
  const { prefix } = traceOf(run, { ...violations[0], instant: untilExpiry }, narrator);
  const timesOf = (state: string) =>
    prefix.filter(({ label }) => label.endsWith(state)).reduce((sum, { repeats }) => sum + (repeats?.count ?? 1), 0);
  expect(['up', 'down', 'night'].map(timesOf)).toEqual([YEAR / 3000, YEAR / 3000, Math.floor(YEAR / (17 * HOUR))]);
});

it('gives counters the values that the skipped laps would have', () => {
  const { checker, boot } = build({ count: counting(MINUTE, 'exact'), token: clock(['valid', YEAR], ['gone']) }, []);
  const { run } = checker.confirm(boot);
  const { outcome } = run.instants.find(({ at }) => at === YEAR);
  const count = YEAR / MINUTE + 1;
  expect(countsAtEnd({ ...run, last: outcome.settled }, 'count')).toEqual({ first: 1, before: count - 1, count });
});

it('executes no more instants than it must while timers drift against each other, and still counts them all', () => {
  const parts = { a: counting(1009, 'a'), b: counting(1013, 'b'), token: clock(['valid', 10 * MINUTE], ['gone']) };
  const { checker, boot } = build(parts, []);
  const { run } = checker.confirm(boot);
  const { outcome } = run.instants.find(({ at }) => at === 10 * MINUTE);
  expect(run.instants.length).toBeGreaterThan(3000);
  expect(new Set(run.instants.map(({ steps }) => steps)).size).toBeLessThan(250);
  expect(['a', 'b'].map((at) => countsAtEnd({ ...run, last: outcome.settled }, at).count)).toEqual([595, 593]);
});

it('lets a counter saturate, and keeps its order', () => {
  const { checker, boot } = build({ count: counting(5, 'full'), token: clock(['valid', YEAR], ['gone']) }, []);
  const { first, before, count } = countsAtEnd(checker.confirm(boot).run, 'count');
  expect([first, count - before]).toEqual([1, 1]);
  expect(count).toBeGreaterThanOrEqual(MAX_COUNT / 2);
  expect(count).toBeLessThan(MAX_COUNT);
});

it('jumps between two instants of a schedule', () => {
  const parts = { fast: clock(['up', SECOND], ['down', 2 * SECOND]), token: clock(['valid', YEAR + 1], ['stuck']) };
  const { checker, boot } = build(parts, [neverStuck('token')]);
  const { timers } = checker.run(boot).run.instants.find(({ at }) => at === YEAR + 1);
  const expiry = { at: YEAR + 1, timers: timers.map(({ label }) => label), steps: [] };
  const { strayed, run } = checker.confirm(boot, { prefix: [{ at: 0, timers: [], steps: [] }, expiry] });
  expect([strayed, run.instants.length < 30]).toEqual([false, true]);
});
