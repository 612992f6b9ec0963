import { describe, expect, it } from 'vitest';
import { Budget } from '../../src/engine/budget.js';
import {
  begin,
  build,
  clock,
  collecting,
  lasting,
  never,
  nothing,
  onFacts,
  poller,
  prove,
  read,
  script,
  step,
  variable,
  window,
  write,
} from './small-system.js';

const allowance = { at: 'left', isSpent: ({ context }) => context.value > 0 };

describe('interruptions', () => {
  // Each pass sees the other between two of its own steps only if it is cut into there.
  const passes = (length) => ({
    turn: variable(),
    ...Object.fromEntries(
      ['a', 'b'].map((name, own) => {
        const take = (tx) => read(tx, 'turn') % 2 === own && write(tx, 'turn', read(tx, 'turn') + 1);
        const once = (index) => (tx) => read(tx, 'turn') === 2 * index + own && take(tx);
        return [name, script(begin(), ...Array.from({ length }, (_, index) => once(index)))];
      }),
    ),
  });

  it.each([
    [3, 1],
    [4, 2],
    [5, 3],
  ])('let %i turns alternate from level %i on', (turns, level) => {
    const found = (interruptions) =>
      prove(passes(3), [never((view) => read(view, 'turn') >= turns)], { interruptions }).found;
    expect([level - 1, level, level + 1, undefined].map(found)).toEqual([[], ['safe'], ['safe'], ['safe']]);
  });

  it('are counted for each instant', () => {
    const isLate = (tx) => tx.peek('time').value === 'late' || tx.refuse();
    const pass = (name) => [
      begin(isLate),
      (tx) => write(tx, name, read(tx, 'total')),
      (tx) => write(tx, 'total', read(tx, name) + 1),
    ];
    const twice = (name) => script(begin(), ...pass(name).slice(1), ...pass(name));
    const parts = { time: clock(['early', 1000], ['late']), total: variable(), x: variable(), y: variable() };
    const losesTwo = never((view) => read(view, 'a') === 6 && read(view, 'total') === 2);
    expect(prove({ ...parts, a: twice('x'), b: twice('y') }, [losesTwo], { interruptions: 1 }).found).toEqual(['safe']);
  });

  it('are not needed for an idle timer that one pass wakes to come before the next pass', () => {
    const isLate = (tx) => tx.peek('time').value === 'late' || tx.refuse();
    const parts = {
      time: clock(['early', 3500], ['late']),
      x: variable(),
      y: variable(),
      poll: poller(1000, (tx) => void (read(tx, 'x') === 1 && write(tx, 'y', 1))),
      a: script(
        begin((tx) => isLate(tx) && write(tx, 'x', 1)),
        begin((tx) => read(tx, 'y') === 1 && tx.note({ kind: 'raced' })),
      ),
    };
    expect(prove(parts, [onFacts('raced', 'always')], { interruptions: 0 }).found).toEqual(['raced']);
  });

  it('are not needed for a choice within a chain, nor for a property of every state', () => {
    const odd = (tx) => tx.choose(['even', 'odd']) === 'odd' && tx.note({ kind: 'odd' });
    const parts = { a: script(begin(), nothing, odd, nothing) };
    const midway = { ...never((view) => read(view, 'a') === 2), everyStep: true };
    expect(prove(parts, [onFacts('odd', 'always'), midway], { interruptions: 0 }).found).toEqual(['odd', 'safe']);
  });
});

/** A worker that makes two lasting writes, of which the second can fail, and a crash that ends it. */
function fallible() {
  const second = (tx) => {
    const fails = tx.wantsOptional() && read(tx, 'left') === 0 && tx.choose(['works', 'fails']) === 'fails';
    if (!fails) return write(tx, 'second', 1);
    tx.markOptional();
    write(tx, 'left', 1);
    tx.note({ kind: 'failed' });
  };
  const crash = (tx) => {
    write(tx, 'left', 1);
    write(tx, 'work', 9);
    if (read(tx, 'first') !== read(tx, 'second')) tx.note({ kind: 'torn' });
  };
  return {
    first: variable(),
    second: variable(),
    work: script(begin(), (tx) => write(tx, 'first', 1), nothing, second),
    left: variable((spent) => (spent ? [] : [{ ...step('crash', crash, 'optional'), wipes: (at) => at === 'work' }])),
  };
}
const harms = [onFacts('failed', 'always'), onFacts('torn', 'always')];

describe('faults', () => {
  it.each([0, 1, undefined])('strike within a chain at level %s', (interruptions) => {
    const { found, byDefault } = prove(fallible(), harms, { interruptions, allowance });
    expect({ found, byDefault }).toEqual({ found: ['failed', 'torn'], byDefault: [] });
  });

  it('are left out of an undisturbed search', () => {
    expect(prove(fallible(), harms, { interruptions: 0, allowance, isUndisturbed: true }).found).toEqual([]);
  });

  it.each([
    ['outcomes', 'failed', ['work: part 0', 'work: part 1', 'work: part 2', 'work: part 3 (0:fails)']],
    ['steps', 'torn', ['work: part 0', 'work: part 1', 'left: crash']],
  ])('are swept through the default run: %s', (sort, harm, steps) => {
    const { checker, boot } = build(fallible(), harms, allowance);
    const { counterexamples, collector } = collecting();
    checker.sweep(boot, { sort }, { collector }, () => true);
    expect(counterexamples.map(({ violations }) => violations[0].property.name)).toEqual([harm]);
    expect(counterexamples[0].schedule.prefix[0].steps).toEqual(steps);
  });

  it('are as few in a counterexample as it needs', () => {
    const fault = () => script({ role: 'optional', run: nothing });
    const parts = { a: fault(), b: fault(), time: window(1000, 2000) };
    const hurt = lasting((view) => (read(view, 'b') === 1 ? 'bad' : 'ok'));
    const steps = prove(parts, [hurt]).schedule.prefix.flatMap((instant) => instant.steps);
    expect(steps.filter((label) => label.includes('part'))).toEqual(['b: part 0']);
  });
});

describe('zones', () => {
  const YEAR = 365 * 24 * 3600 * 1000;
  const ticking = clock(['on', 60_000], ['off', 60_000]);

  it('are few for a fast timer beside a far deadline', () => {
    const { states, inconclusiveReasons } = prove({ ticking, far: clock(['before', YEAR], ['after']) }, []);
    expect(inconclusiveReasons).toEqual([]);
    expect(states).toBeLessThan(200);
  });

  it('keep far deadlines in their order, and let none be put off for ever', () => {
    const parts = { ticking, renew: clock(['old', YEAR], ['new']), expire: clock(['valid', 2 * YEAR], ['expired']) };
    const isLate = never((view) => view.peek('expire').value === 'expired' && view.peek('renew').value === 'old');
    const staysOld = lasting((view) => (view.peek('renew').value === 'old' ? 'bad' : 'ok'));
    expect(prove(parts, [isLate, staysOld])).toMatchObject({ found: [], inconclusiveReasons: [] });
  });
});

it('finishes the runs that a limit cut short', () => {
  const phases = Array.from({ length: 30 }, (_, index) => [`phase ${index}`, 1000]);
  const parts = { time: clock(...phases, ['last']), fault: script({ role: 'optional', run: nothing }) };
  const hurt = lasting((view) => (read(view, 'fault') === 1 ? 'bad' : 'ok'));
  const { checker, boot } = build(parts, [hurt]);
  const { counterexamples, collector } = collecting();
  const { limit } = checker.prove(boot, { budget: new Budget({ maxStates: 12 }), collector, reduce: true });
  expect({ limit, findings: counterexamples.length }).toEqual({ limit: 'states', findings: 1 });
});
