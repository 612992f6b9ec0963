import { describe, expect, it } from 'vitest';
import {
  clock,
  lasting,
  never,
  nothing,
  onFacts,
  poller,
  prove,
  read,
  script,
  settles,
  step,
  variable,
  write,
} from './small-system.js';

const increment = (name) =>
  script(
    (tx) => write(tx, name, read(tx, 'total')),
    (tx) => write(tx, 'total', read(tx, name) + 1),
  );
const racers = { total: variable(), x: variable(), y: variable(), a: increment('x'), b: increment('y') };
const lostUpdate = never((view) => read(view, 'total') !== 2);
const toggling = (role) => (at) => variable((value) => [step('flip', (tx) => write(tx, at, 1 - value), role)]);

describe('the orders of an instant', () => {
  it.each([true, false])('include the one that loses an update, with reductions %s', (reduce) => {
    const { found, byDefault, schedule, inconclusiveReasons } = prove(racers, [lostUpdate], { reduce });
    expect({ found, byDefault, inconclusiveReasons }).toEqual({
      found: ['safe'],
      byDefault: [],
      inconclusiveReasons: [],
    });
    expect(schedule.prefix[0].steps.slice(0, 2).sort()).toEqual(['a: part 0', 'b: part 0']);
  });

  it('are one, for steps that share nothing', () => {
    const parts = Object.fromEntries(['a', 'b', 'c', 'd'].map((at) => [at, script(nothing, nothing)]));
    expect(prove(parts, [])).toMatchObject({ states: 9 + 1, transitions: 8 + 1 });
    expect(prove(parts, [], { reduce: false }).states).toBe(81 + 1);
  });

  it('finish one race before the next, so that independent races add up', () => {
    const race = (name) => {
      const add = (to) => (tx) => write(tx, name, Math.max(read(tx, name), to));
      const steps = (...values) => script(...values.map(add));
      return [
        [name, variable()],
        ...[steps(1, 4), steps(2, 4), steps(3, 4)].map((part, at) => [`${name} ${at}`, part]),
      ];
    };
    const statesFor = (...names) => prove(Object.fromEntries(names.flatMap(race)), []).states;
    expect(statesFor('a', 'b', 'c', 'd')).toBeLessThan(6 * statesFor('a'));
  });

  it('include a race that only shows several steps later, in another component', () => {
    const parts = {
      flag: variable(),
      seen: variable(),
      a: script((tx) => write(tx, 'flag', 1)),
      b: script(nothing, nothing, (tx) => write(tx, 'c', 1)),
      c: variable((value) => (value === 1 ? [step('look', (tx) => write(tx, 'c', read(tx, 'flag') ? 2 : 3))] : [])),
    };
    expect(prove(parts, [never((view) => read(view, 'c') === 3)]).found).toEqual(['safe']);
  });

  it('are all kept for a property of every state', () => {
    const between = { ...never((view) => read(view, 'a') === 0 && read(view, 'b') === 1), everyStep: true };
    expect(prove({ a: script(nothing), b: script(nothing) }, [between]).found).toEqual(['safe']);
  });

  it('try each choice within a step', () => {
    const parts = {
      a: script(
        (tx) => tx.choose(['one', 'two']) === 'two' && tx.choose(['x', 'y']) === 'y' && tx.note({ kind: 'odd' }),
      ),
    };
    expect(prove(parts, [onFacts('odd', 'always')]).schedule.prefix[0].steps).toEqual(['a: part 0 (0:two, 1:y)']);
  });

  it('take a last step only when nothing else is left, and one that is refused never', () => {
    const parts = {
      a: script({ role: 'last', run: (tx) => tx.refuse() }),
      b: script({ role: 'last', run: (tx) => tx.note({ kind: read(tx, 'c') === 2 ? 'after' : 'early' }) }),
      c: script(nothing, nothing),
    };
    for (const reduce of [true, false]) {
      expect(prove(parts, [onFacts('early', 'always'), onFacts('after', 'always')], { reduce }).found).toEqual([
        'after',
      ]);
    }
  });

  it('put a step from outside between any two others, and use no more of them than it needs', () => {
    const parts = {
      a: script(nothing, nothing, nothing),
      fault: script({ role: 'optional', run: nothing }, (tx) => read(tx, 'a') === 1 && tx.note({ kind: 'hit' })),
      other: script({ role: 'optional', run: nothing }),
    };
    const { found, schedule } = prove(parts, [onFacts('hit', 'always')]);
    expect(found).toEqual(['hit']);
    expect(schedule.prefix.flatMap(({ steps }) => steps).sort()).toEqual([
      'a: part 0',
      'fault: part 0',
      'fault: part 1',
    ]);
  });

  it('let a reader of one projection ignore writes to the rest', () => {
    const parts = (last) => ({
      cell: { ...variable(), projections: { large: ({ context }) => context.value > 5 } },
      reader: script((tx) => tx.through('large', () => read(tx, 'cell') > 5) && tx.note({ kind: 'saw' })),
      writer: script(...[1, 2, last].map((value) => (tx) => write(tx, 'cell', value))),
    });
    expect(prove(parts(3), [onFacts('saw', 'always')])).toMatchObject({ found: [], states: 5 + 1 });
    expect(prove(parts(9), [onFacts('saw', 'always')]).found).toEqual(['saw']);
  });
});

describe('chains of steps', () => {
  const pass = (name) =>
    script({ priority: 30, run: (tx) => write(tx, name, read(tx, 'total')) }, (tx) =>
      write(tx, 'total', read(tx, name) + 1),
    );
  const passes = { ...racers, a: pass('x'), b: pass('y') };

  it('let nothing in between a step and its calls', () => {
    expect(prove(passes, [lostUpdate]).found).toEqual(['safe']);
    expect(prove(passes, [lostUpdate], { interruptions: 0 })).toMatchObject({ found: [], inconclusiveReasons: [] });
  });

  it('take along the steps that are hurried', () => {
    const chain = {
      x: variable(),
      y: variable(),
      a: script(...[1, 2].map((to) => ({ priority: 30, run: (tx) => write(tx, 'x', to) }))),
      b: script({ priority: 30, run: (tx) => write(tx, 'y', read(tx, 'x')) }),
    };
    const between = never((view) => read(view, 'y') === 1);
    expect(prove(chain, [between], { interruptions: 0 }).found).toEqual(['safe']);
    expect(prove(chain, [between], { interruptions: 0, hurries: ({ label }) => label === 'a: part 1' }).found).toEqual(
      [],
    );
  });

  it('still come in every order, and are confirmed step by step', () => {
    const { schedule } = prove(passes, [never((view) => read(view, 'x') === 1)], { interruptions: 0 });
    expect(schedule.prefix[0].steps).toEqual(['b: part 0', 'b: part 1', 'a: part 0', 'a: part 1']);
  });

  it('keep what their calls note, and can come between the other passes of an instant', () => {
    const parts = {
      stage: variable(),
      start: clock(['before', 10_000], ['after']),
      work: script(
        { priority: 30, run: (tx) => (tx.peek('start').value === 'after' ? write(tx, 'stage', 1) : tx.refuse()) },
        { priority: 30, run: (tx) => write(tx, 'stage', 2) },
      ),
      poll: poller(3000, (tx) => void (read(tx, 'stage') === 1 && tx.note({ kind: 'between' }))),
    };
    expect(prove(parts, [onFacts('between', 'always')], { interruptions: 0 })).toMatchObject({
      found: ['between'],
      byDefault: [],
    });
  });
});

describe('a loop within one instant', () => {
  it.each([{ reduce: true }, { reduce: false }, { interruptions: 0 }])('is a finding with %o', (options) => {
    const { found, inconclusiveReasons, way } = prove({ a: toggling('fair') }, [settles], options);
    expect({ found, inconclusiveReasons }).toEqual({ found: ['settles'], inconclusiveReasons: [] });
    expect(way.prefix.at(-1).livelock.length).toBeGreaterThan(1);
  });

  it('does not stop the clock', () => {
    const parts = { a: toggling('fair'), clock: clock(['early', 1000], ['late']) };
    const isLate = never((view) => view.peek('clock').value === 'late');
    expect(prove(parts, [isLate])).toMatchObject({ found: ['safe'], byDefault: ['safe'], inconclusiveReasons: [] });
  });

  it('is none if a timer ends it', () => {
    const spin = (at, value) => (tx) => (tx.peek('clock').value === 'late' ? tx.refuse() : write(tx, at, 1 - value));
    const parts = {
      a: (at) => variable((value) => [step('spin', spin(at, value))]),
      clock: clock(['early', 1000], ['late']),
    };
    expect(prove(parts, [settles])).toMatchObject({ found: [], byDefault: [], inconclusiveReasons: [] });
  });

  it('is none if it only lasts while another step is kept waiting', () => {
    const spinning = (at) =>
      variable((value) => [step('spin', (tx) => (read(tx, 'stop') ? tx.refuse() : write(tx, at, 1 - value)))]);
    const result = prove({ a: spinning, stop: script(nothing) }, [settles]);
    expect(result).toMatchObject({ found: [], byDefault: [], inconclusiveReasons: [] });
  });

  it('is one if that other step is enabled only now and then', () => {
    const parts = {
      a: (at) =>
        variable((value) => [step('spin', (tx) => (read(tx, 'stop') ? tx.refuse() : write(tx, at, 1 - value)))]),
      stop: script((tx) => read(tx, 'a') === 0 && tx.refuse()),
    };
    expect(prove(parts, [settles]).found).toEqual(['settles']);
  });

  it('is none if it needs steps from outside', () => {
    expect(prove({ a: toggling('optional') }, [settles])).toMatchObject({ found: [], inconclusiveReasons: [] });
  });

  it('is judged by the other properties where settles is off', () => {
    const isZero = lasting((view) => (read(view, 'a') === 0 ? 'ok' : 'bad'));
    expect(prove({ a: toggling('fair') }, [isZero]).found).toEqual(['live']);
    expect(prove({ a: toggling('fair') }, [lasting(() => 'ok')]).found).toEqual([]);
  });
});

describe('a limit', () => {
  it('is inconclusive, and keeps what was found before it', () => {
    const parts = { a: script((tx) => tx.note({ kind: 'early' }), ...Array(50).fill(nothing)) };
    const { found, inconclusiveReasons, states } = prove(parts, [onFacts('early', 'always')], {
      maxStates: 10,
      reduce: false,
    });
    expect({ found, states }).toEqual({ found: ['early'], states: 10 });
    expect(inconclusiveReasons).toEqual([expect.stringMatching(/limit of 10 states; the largest component, 'a' has/)]);
  });

  it.each([1, 2, 3, 5, 8])('of %i states never lets a timed system hold', (maxStates) => {
    const parts = { a: clock(['one', 1000], ['two', 2000], ['three', 3000]), b: clock(['on', 7000], ['off', 1000]) };
    expect(prove(parts, [], { maxStates }).inconclusiveReasons).toHaveLength(1);
  });
});
