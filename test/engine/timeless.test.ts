// The breadth-first search of systems that start without timers.
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { Budget } from '../../src/engine/budget.js';
import { firstCounter, nextCounter } from '../../src/engine/counters.js';
import { search } from '../../src/engine/search/search.js';
import { Runtime } from '../../src/engine/step/runtime.js';
import { searched } from './searched.js';
import {
  alarm,
  assemble,
  both,
  is,
  job,
  lasting,
  never,
  notes,
  nothing,
  onFacts,
  optional,
  read,
  script,
  sets,
  spinning,
  step,
  variable,
  write,
} from './small-system.js';

const timeless = (parts, properties, more = {}, options = {}) =>
  searched(assemble(parts, properties, more), {
    startsTimeless: true,
    passesLivelocks: true,
    maxStates: 5000,
    ...options,
  });
const atEachStep = (isBad, name = 'safe') => ({ ...never(isBad), name, everyStep: true });
const sometimes = (happens) => ({
  name: 'happens',
  mode: 'sometimes',
  everyStep: true,
  judge: (view) => (happens(view) ? [{ subject: 'it', status: 'ok' }] : []),
});
const whenever = (holds, status) => lasting((view) => (holds(view) ? status : 'ok'));
const at =
  (name, ...values) =>
  (view) =>
    values.includes(read(view, name));
const steps = (count) => script(...Array(count).fill(optional()));
const stepsTo = ({ suspects }) => suspects[0].schedule().prefix.flatMap((instant) => instant.steps);
const fuse = {
  machine: createMachine({
    initial: 'cold',
    states: { cold: { on: { light: 'lit' } }, lit: { after: { 1000: 'out' } }, out: {} },
  }),
};
const light = (tx) => tx.send('fuse', { type: 'light' });

describe('without timers', () => {
  it('each state and step is counted once, and optional steps are taken at once', () => {
    expect(timeless({ a: steps(6), b: steps(6), c: steps(6) }, [])).toMatchObject({
      states: 343,
      transitions: 3 * 6 * 49,
      limit: undefined,
    });
  });

  it('the way to a violation is a shortest one, and it is suspected once', () => {
    const parts = { a: steps(6), b: steps(6), c: steps(6), d: steps(6) };
    const result = timeless(parts, [
      atEachStep((view) => read(view, 'b') > 3 && read(view, 'd') > 4),
      never(() => false),
    ]);
    expect([
      result.suspects.length,
      stepsTo(result)
        .map((label) => label[0])
        .sort()
        .join(''),
    ]).toEqual([1, 'bbbbddddd']);
  });

  it('the search stops once every property is broken, unless all that was asked is what can happen', () => {
    const stopped = (...properties) => timeless({ a: steps(9) }, properties).limit?.message;
    const [broken, happens] = [atEachStep(at('a', 2)), sometimes(at('a', 1))];
    expect([stopped(broken), stopped(broken, happens)]).toEqual(
      Array(2).fill('the search stopped once every property was broken'),
    );
    const twice = { ...broken, judge: () => ['x', 'y'].map((subject) => ({ subject, status: 'bad' })) };
    expect([
      stopped(happens),
      stopped(
        twice,
        atEachStep(() => false, 'other'),
      ),
      stopped(),
    ]).toEqual([undefined, undefined, undefined]);
  });

  it('an invariant of settled states is judged only at rest, and what happens anywhere', () => {
    const suspected = (property) => timeless({ a: script(nothing, nothing) }, [property]).suspected;
    expect([never(at('a', 1)), never(at('a', 2)), sometimes(at('a', 1)), sometimes(at('a', 3))].map(suspected)).toEqual(
      [[], ['safe'], ['happens'], []],
    );
  });

  it('only the properties that had something to say count as judged', () => {
    const [silent, content] = [sometimes(() => false), atEachStep(() => false)];
    expect([...timeless({ a: steps(1) }, [silent, content]).judged]).toEqual([content]);
  });

  it('a property is asked once for each value of what it reads, or of what it counts', () => {
    const asked = { reading: 0, counting: 0 };
    const tally = { addresses: ['a', 'b', 'c'], test: ({ context }) => context.value === 3 };
    const properties = [
      atEachStep((view) => ++asked.reading && read(view, 'a') > 3, 'reading'),
      atEachStep((view) => ++asked.counting && view.count(tally) === 3, 'counting'),
    ];
    const result = timeless({ a: steps(3), b: steps(3), c: steps(3) }, properties);
    expect([asked, result.suspected, stepsTo(result).length]).toEqual([{ reading: 4, counting: 4 }, ['counting'], 9]);
  });

  it('a listing sees the members that are made later', () => {
    const parts = {
      a: script(optional(), optional(), optional(sets('item a')), optional(), optional(sets('item b'))),
      b: script(optional((tx) => tx.list('item ').length === 2 && notes('seen')(tx))),
    };
    const properties = [
      atEachStep((view) => view.list('item ').length === 2),
      onFacts('seen', 'always'),
      atEachStep(() => false, 'other'),
    ];
    expect(timeless(parts, properties).suspected).toEqual(['safe', 'seen']);
  });

  it('a counter is renumbered in a holder that is met later', () => {
    const bump = (tx) => write(tx, 'version', nextCounter(read(tx, 'version') || firstCounter('timeless')));
    const parts = {
      a: variable(() => [step('bump', bump, 'optional')]),
      b: script(
        optional(),
        optional(),
        optional((tx) => write(tx, 'copy', read(tx, 'version'))),
      ),
    };
    const isStale = (view) => read(view, 'copy') > 0 && read(view, 'copy') < read(view, 'version');
    expect(
      timeless(parts, [atEachStep(isStale), atEachStep((view) => read(view, 'copy') > read(view, 'version'), 'ahead')]),
    ).toMatchObject({ suspected: ['safe'], states: 10, limit: undefined });
  });

  it('states that outgrow their word in the middle of a batch stay apart', () => {
    const wide = both(...Array.from({ length: 40 }, (_, index) => sets(`bit ${index}`)));
    const parts = { a: steps(3), b: script(optional(), optional(), optional(wide)), c: steps(3) };
    const result = timeless(parts, [
      atEachStep((view) => read(view, 'bit 39') && read(view, 'a') === 3),
      never(() => false),
    ]);
    expect([result.states, result.transitions, stepsTo(result).length]).toEqual([64, 3 * 3 * 16, 6]);
  });

  it('what lasts at rest is not looked for in livelocks as well', () => {
    const a = spinning((value) => [[1, 2], [], [3], [2]][value]);
    const { suspects } = timeless({ a }, [lasting(() => 'bad'), never(() => false)]);
    expect(suspects.map((suspect) => suspect.schedule().prefix[0].livelock)).toEqual([undefined]);
  });

  it('states have a limit of their own', () => {
    const { system, boot } = assemble({ a: steps(20) });
    const limitAt = (maxPackedStates) =>
      search(new Runtime(system, { counters: 'ranks' }), boot, new Budget({ maxStates: 5, maxPackedStates }), {
        startsTimeless: true,
      } as never).limit?.limit;
    expect([limitAt(21), limitAt(20)]).toEqual([undefined, 'states']);
  });
});

describe.each([
  ['packed states', { startsTimeless: true }],
  ['instants', { startsTimeless: false }],
  ['instants in every order', { startsTimeless: false, reduce: false }],
])('on %s', (_, options) => {
  /** The steps that then repeat, for each suspect. */
  const laps = (parts, property, more = {}) => [
    ...new Set(
      timeless(parts, [property], more, options).suspects.map(
        (each) => each.schedule().prefix.at(-1).livelock?.length ?? 0,
      ),
    ),
  ];
  const suspected = (parts, property, more = {}) => laps(parts, property, more).length > 0;
  const eight = spinning((value) => [[1], [0, 2], [3], [1]][value]);

  it('what is bad or busy at rest lasts, and what is passed through does not', () => {
    const parts = { a: script(nothing, nothing, optional()) };
    expect(
      ['bad', 'busy'].flatMap((status) => [1, 2].map((value) => laps(parts, whenever(at('a', value), status)))),
    ).toEqual([[], [0], [], [0]]);
  });

  it('a livelock must be bad somewhere, or have a cycle that is busy throughout', () => {
    expect(laps({ a: eight }, whenever(at('a', 3), 'bad'))).toEqual([3]);
    expect(laps({ a: eight }, whenever(at('a', 1, 2, 3), 'busy'))).toEqual([3]);
    expect(laps({ a: eight }, whenever(at('a', 0, 2, 3), 'busy'))).toEqual([]);
    expect(laps({ a: spinning((value) => [value === 1 ? 2 : 1]) }, whenever(at('a', 0), 'bad'))).toEqual([]);
  });

  it('a livelock is found beyond another that is well', () => {
    const a = spinning((value) => [[1], [2, 3], [1], [4], [3]][value]);
    const b = spinning((value) => [[1, 3], [2], [1], [4], [3]][value]);
    for (const each of [a, b])
      for (const bad of [2, 4]) expect(suspected({ a: each }, whenever(at('a', 0, bad), 'bad'))).toBe(true);
  });

  it('a livelock is fair to each step that must be taken throughout, and to no other', () => {
    const isOpen = whenever(at('job', 0), 'bad');
    const waitsFor = (value) => script((tx) => read(tx, 'a') !== value && tx.refuse());
    const jobs = [script(nothing), script(optional()), waitsFor(0), waitsFor(1)];
    expect(jobs.map((each) => suspected({ a: spinning(), job: each }, isOpen))).toEqual([false, true, true, true]);
    expect(
      laps(
        { a: spinning(), b: spinning(), c: spinning((value) => [value]) },
        lasting(() => 'bad'),
      ),
    ).toEqual([5]);
  });

  it('a circle of optional steps is no livelock', () => {
    const a = variable((value) => [value ? step('back', sets('a', 0)) : step('forth', sets('a'), 'optional')]);
    expect(suspected({ a }, whenever(at('a', 1), 'bad'))).toBe(false);
  });

  const suspectedByFuse = (parts) =>
    ['cold', 'lit', 'out'].map((state) =>
      suspected(
        parts,
        whenever((view) => is(view, 'fuse', state), 'bad'),
      ),
    );

  it('a timer that is first armed deep in the instant runs down', () => {
    const parts = { a: script(optional(), optional(), optional(light)), fuse };
    expect(suspectedByFuse(parts)).toEqual([true, false, true]);
    const [suspect] = timeless(parts, [atEachStep((view) => is(view, 'fuse', 'out'))], {}, options).suspects;
    expect(suspect.schedule().prefix.at(-1).at).toBe(1000);
  });

  it('a timer runs down beside a livelock, which is judged with it and without', () => {
    const parts = { a: spinning(), b: script(optional(light)), fuse };
    expect(suspectedByFuse(parts)).toEqual([true, false, true]);
  });

  it('a timer that the boot arms runs down', () => {
    const parts = { bell: alarm(1000, sets('x')), a: script(nothing) };
    expect([0, 1].map((value) => suspected(parts, whenever(at('x', value), 'bad')))).toEqual([false, true]);
  });

  describe('a monitor', () => {
    const monitors = [(view, tx) => read(view, 'a') % 2 === 1 && write(tx, 'owed', read(view, 'a') === 1 ? 1 : 0)];
    const owes = whenever(at('owed', 1), 'busy');

    it('looks at each state, and remembers what it saw', () => {
      expect(
        [2, 3].map((count) => suspected({ a: script(...Array(count).fill(nothing)) }, owes, { monitors })),
      ).toEqual([true, false]);
      expect(suspected({ a: spinning((value) => [(value + 1) % 3]) }, owes, { monitors })).toBe(true);
      expect(suspected({ a: spinning((value) => [(value + 1) % 4]) }, owes, { monitors })).toBe(false);
    });

    it('can note what counts in a livelock, and arm a timer', () => {
      const noting = { monitors: [(view, tx) => read(view, 'a') === 3 && both(notes('live'), light)(tx)] };
      expect(suspected({ a: eight, fuse }, onFacts('live', 'eventually-always'), noting)).toBe(true);
      expect(
        suspected(
          { a: steps(3), fuse },
          whenever((view) => is(view, 'fuse', 'out'), 'bad'),
          noting,
        ),
      ).toBe(true);
    });

    it('can keep a timer from running down in a livelock', () => {
      const patting = {
        monitors: [(view, tx) => read(view, 'a') === 1 && both((each) => each.start('fuse'), light)(tx)],
      };
      expect(
        suspected(
          { a: spinning(), fuse },
          whenever((view) => is(view, 'fuse', 'lit'), 'bad'),
          patting,
        ),
      ).toBe(true);
    });
  });
});

it('a step is worked out once, whatever the monitors read', () => {
  let runs = 0;
  const monitors = [(view, tx) => write(tx, 'sum', read(view, 'a') + read(view, 'b'))];
  const { states } = timeless({ a: steps(5), b: job(optional(() => runs++)), c: script(optional(sets('b'))) }, [], {
    monitors,
  });
  expect([runs, states > 12]).toEqual([1, true]);
});

it('a state at rest in which no timer runs is judged in the first instant, though others have timers', () => {
  const parts = {
    a: script(
      optional((tx) => tx.choose(['yes', 'no']) === 'yes' && light(tx)),
      optional(),
      optional(),
    ),
    fuse,
  };
  const [suspect] = timeless(parts, [
    whenever((view) => is(view, 'fuse', 'cold') && read(view, 'a') === 3, 'bad'),
    never(() => false),
  ]).suspects;
  expect(suspect.schedule().prefix).toHaveLength(1);
});
