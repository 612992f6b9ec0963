// What the search without reductions must see in one instant.
import { describe, expect, it } from 'vitest';
import { createMachine, raise } from 'xstate';
import { KEEPS_EARLIER } from '../../src/engine/effects.js';
import { searched, staged } from './searched.js';
import {
  alarm,
  assemble,
  begin,
  both,
  crashing,
  is,
  job,
  never,
  notes,
  nothing,
  oneFault,
  onFacts,
  optional,
  read,
  script,
  sets,
  spinning,
} from './small-system.js';

const unreduced = (parts, properties, options = {}) =>
  searched(assemble(parts, properties, { allowance: oneFault }), { reduce: false, ...options });
const waysTo = ({ suspects }) =>
  suspects.map((suspect) =>
    suspect
      .schedule()
      .prefix.flatMap(({ steps }) => steps)
      .join(),
  );
const last = (run = nothing) => ({ role: 'last', priority: 30, run });

describe('a property of every state', () => {
  const midway = (value) => ({ ...never((view) => read(view, 'a') === value), everyStep: true });

  it.each([begin(), last()])('sees each state within a chain that begins with %o', (first) => {
    const ways = (value) =>
      waysTo(unreduced({ a: script(first, nothing, nothing) }, [midway(value)], { interruptions: 0 }));
    expect([1, 2, 3, 4].map(ways)).toEqual([
      ['a: part 0'],
      ['a: part 0,a: part 1'],
      ['a: part 0,a: part 1,a: part 2'],
      [],
    ]);
  });

  it('is not broken by being busy', () => {
    const busy = { name: 'busy', mode: 'always', everyStep: true, judge: () => [{ subject: 'it', status: 'busy' }] };
    expect(unreduced({ a: script(nothing, nothing) }, [busy], { interruptions: 0 }).suspected).toEqual([]);
  });
});

it('a step that breaks an invariant is seen, whatever else it notes', () => {
  const properties = [onFacts('odd', 'always'), onFacts('live', 'eventually-always')];
  expect(unreduced({ a: script(both(notes('live'), notes('odd'))) }, properties).suspected).toEqual(['odd']);
});

describe('steps that come last', () => {
  it('come in the default order, whichever was met first', () => {
    const parts = { b: script(last(sets('x', 1))), c: script(sets('a')), a: job(last(sets('x', 2))) };
    const endsAs = (value) => ({ ...never((view) => read(view, 'x') === value), name: `${value}` });
    expect(unreduced(parts, [1, 2].map(endsAs)).suspected).toEqual(['1']);
  });

  it('begin chains that can be cut, and struck by a crash', () => {
    const a = script(last(both(sets('x'), sets('b'))), sets('x', 0));
    const torn = (tx) => read(tx, 'x') === 1 && tx.note({ kind: 'torn' });
    const suspected = (parts, interruptions) =>
      unreduced(parts, [onFacts('torn', 'always')], { interruptions }).suspected;
    expect([0, 1].map((level) => suspected({ a, b: job(begin(torn)) }, level))).toEqual([[], ['torn']]);
    expect(suspected({ a, faults: crashing('a', torn) }, 0)).toEqual(['torn']);
  });

  it('each get their turn beside a livelock, in any order', () => {
    const turn = (name) => script(last((tx) => read(tx, 'x') || both(sets('x'), notes(name))(tx)));
    const properties = ['b', 'c'].map((name) => onFacts(name, 'always'));
    for (const a of [spinning(), spinning(undefined, 'last')])
      expect(unreduced({ a, b: turn('b'), c: turn('c') }, properties).suspected).toEqual(['b', 'c']);
  });
});

it('what is optional at rest is left to the next instant', () => {
  const { instants, boot } = staged(assemble({ a: script(nothing, optional(), nothing) }), {
    reduce: false,
    interruptions: 1,
  });
  expect(instants.first(boot).endings).toHaveLength(1);
});

describe('a timer that is armed again, and keeps its earlier deadline,', () => {
  const arm = raise({ type: 'ring' }, { id: `${KEEPS_EARLIER}bell`, delay: 1000 });
  const machine = createMachine({ entry: arm, on: { ring: { actions: arm }, again: { actions: arm } } });
  const parts = {
    bell: { machine },
    time: alarm(5500, sets('caller')),
    caller: job((tx) => tx.send('bell', { type: 'again' })),
  };

  it.each([true, false])('is changed unless it is idle with that period, with reductions %s', (reduce) => {
    const { instants, boot } = staged(assemble(parts), { reduce, interruptions: 0 });
    const [{ settled }] = instants.first(boot).endings;
    const [bell, time] = settled.timers;
    const phases = (idle) => instants.of(settled, [time], idle).endings.map(({ timers }) => timers.get(bell)?.phase);
    const idle = instants.idleIn(settled);
    const slower = new Map([[bell, { ...idle.get(bell), id: 9, period: 2000 }]]);
    expect([phases(new Map()), phases(idle), phases(slower).includes('sooner')]).toEqual([
      ['sooner'],
      [undefined],
      true,
    ]);
  });
});

describe('a livelock', () => {
  it('ends each instant in the same state, wherever that began in it', () => {
    const parts = { a: spinning((value) => [(value + 1) % 3]), time: alarm(1000, sets('a', 2), true) };
    const { instants, boot } = staged(assemble(parts));
    const [{ settled }] = instants.first(boot).endings;
    const next = instants.of(settled, settled.timers, new Map()).endings;
    expect(next.map((ending) => ending.settled.state)).toEqual([settled.state]);
  });

  it('lets a timer run down only on a cycle that is fair to all', () => {
    const states = {
      watching: { after: { 1000: 'barking' }, on: { pat: { target: 'watching', reenter: true } } },
      barking: {},
    };
    const watchdog = { machine: createMachine({ initial: 'watching', states }) };
    const patting = (when) =>
      spinning((value, tx) => {
        if (when(value, tx)) tx.send('watchdog', { type: 'pat' });
        return [1 - value];
      });
    const barks = never((view) => is(view, 'watchdog', 'barking'));
    const suspected = (parts) => unreduced({ watchdog, ...parts }, [barks], { passesLivelocks: true }).suspected;
    expect(suspected({ a: patting(() => true), b: spinning() })).toEqual([]);
    expect(suspected({ a: patting((value, tx) => value === 1 && tx.choose(['pat', 'forget']) === 'pat') })).toEqual([
      'safe',
    ]);
  });
});
