import { describe, expect, it } from 'vitest';
import { firstCounter } from '../../src/engine/counters.js';
import { isChain } from '../../src/engine/search/reductions/chains.js';
import { searched } from './searched.js';
import {
  alarm,
  assemble,
  both,
  clock,
  is,
  lasting,
  never,
  notes,
  nothing,
  onFacts,
  optional,
  poller,
  prove,
  read,
  script,
  sets,
  settles,
  spinning,
  window,
  write,
} from './small-system.js';

const once = (at, value, run) => script((tx) => (is(tx, at, value) ? run(tx) : tx.refuse()));
const search = (parts, properties, options = {}) => searched(assemble(parts, properties), options);

describe('suspects', () => {
  it('come with the fewest faults first, wherever in the run those are', () => {
    const late = (run) => optional((tx) => (is(tx, 'time', 'late') ? run(tx) : tx.refuse()));
    const early = optional((tx) => is(tx, 'time', 'late') && tx.refuse());
    const parts = {
      time: clock(['early', 1000], ['late', 1000], ['over']),
      a: script(early, late(nothing), late(notes('thrice'))),
    };
    const after = (name, faults, judged = never) => ({
      ...judged((view) => read(view, 'a') === faults && is(view, 'time', 'over')),
      name,
    });
    const stays = (isBad) => lasting((view) => isBad(view) && 'bad');
    const properties = [onFacts('thrice', 'always'), after('twice', 2), after('once', 1, stays), after('unaided', 0)];
    const found = search(parts, properties).suspects.map(({ property, faults }) => `${property.name} ${faults}`);
    expect([...new Set(found)]).toEqual(['unaided 0', 'once 1', 'twice 2', 'thrice 3']);
  });

  it('count an idle timer that joins an instant as no fault', () => {
    const parts = {
      time: alarm(5500, sets('open')),
      close: (at) => script((tx) => (read(tx, 'open') ? write(tx, 'open', 0) : tx.refuse()))(at),
      poll: poller(1000, (tx) => void (read(tx, 'open') && tx.note({ kind: 'seen' }))),
    };
    const [suspect] = search(parts, [onFacts('seen', 'always')]).suspects;
    expect([suspect.faults, suspect.setting, suspect.schedule().prefix[1].timers.length]).toEqual([0, '', 2]);
  });

  it.each(['always', 'eventually-always'])(
    'of the mode %s have as their setting all that is not well by it',
    (mode) => {
      const judge = () => [
        { subject: 'x', status: 'bad', detail: firstCounter('setting') },
        { subject: 'y', status: 'ok' },
        { subject: 'z', status: 'busy', detail: 'waits' },
      ];
      const other = { name: 'other', mode, judge: () => [{ subject: 'w', status: 'bad' }] };
      const { suspects } = search({ a: script(nothing) }, [{ name: 'one', mode, judge }, other]);
      expect(suspects.find(({ subject }) => subject === 'x').setting).toBe('[["x",1],["z","waits"]]');
    },
  );

  it('are not doubled for a property of every state', () => {
    const { suspects } = search({ a: script(nothing) }, [
      { ...never((view) => read(view, 'a') === 1), everyStep: true },
    ]);
    expect(suspects.map((suspect) => suspect.schedule())).toEqual([
      { prefix: [{ at: 0, timers: [], steps: ['a: part 0'] }] },
    ]);
  });

  it('have no loop in their schedule where nothing happens any more', () => {
    const [suspect] = search({ time: clock(['early', 1000], ['late']) }, [lasting(() => 'bad')]).suspects;
    expect([suspect.schedule().prefix.length, suspect.schedule().loop]).toEqual([2, undefined]);
  });

  it('are met once for an instant that many zones lead to', () => {
    const parts = { a: clock(['on', 1000], ['off', 1000]), b: poller(300, notes('stale')), c: window(0, 5000) };
    const { suspects, states } = search(parts, [onFacts('stale', 'always')]);
    expect(suspects.length).toBeLessThan(8);
    expect(states).toBeGreaterThan(8);
  });
});

describe('a search', () => {
  it('gives the single steps that it tried, also those within chains', () => {
    const { attempted } = search({ a: script(nothing, nothing) }, [], { interruptions: 0 });
    expect([...attempted].map(({ offer }) => offer.label).sort()).toEqual(['a: part 0', 'a: part 1', 'boot']);
    expect([...attempted].some(isChain)).toBe(false);
  });

  it('throws a mistake, and does not take it for a limit', () => {
    const mistaken = () => {
      throw new TypeError('a mistake');
    };
    expect(() => search({ a: script(mistaken) }, [], { maxStates: 100 })).toThrow('a mistake');
  });

  it('stops at a livelock, unless it is told to go on in time', () => {
    const system = assemble({ a: spinning(), time: clock(['early', 1000], ['late']) }, [
      settles,
      never((view) => is(view, 'time', 'late')),
    ]);
    expect(searched(system)).toMatchObject({ stoppedAtLivelock: true, suspected: ['settles'] });
    expect(searched(system, { passesLivelocks: true })).toMatchObject({
      stoppedAtLivelock: false,
      suspected: ['safe', 'settles'],
    });
  });

  it('has at a limit the way to each settled state that it has yet to go on from', () => {
    const phases = Array.from({ length: 30 }, (_, index) => [`phase ${index}`, 1000]);
    const ends = (maxStates) =>
      search({ time: clock(...phases) }, [], { maxStates }).frontier.map((way) => way().prefix.at(-1).at);
    // The first instant takes two states, and each further one three.
    expect([ends(13), ends(1000)]).toEqual([[3000], []]);
  });

  it('goes no further once an instant has met the limit', () => {
    const parts = {
      a: script(
        (tx) => write(tx, 'x', Number(tx.choose(['1', '2']))),
        (tx) => read(tx, 'x') === 2 && write(tx, 'b', 1),
      ),
      b: spinning((value) => (value ? [value + 1] : [])),
      time: alarm(1000, notes('late')),
    };
    const { limit, suspected } = search(parts, [onFacts('late', 'always')], { maxStates: 40 });
    expect([limit.limit, suspected]).toEqual(['states', []]);
  });

  it.each([{}, { reduce: false }, { startsTimeless: true }])(
    'keeps what it found before a limit in the first instant: %o',
    (options) => {
      const parts = { a: script(nothing, notes('early'), ...Array(20).fill(nothing)), b: spinning() };
      const { limit, suspects } = search(parts, [onFacts('early', 'always'), never(() => false)], {
        maxStates: 16,
        ...options,
      });
      expect([limit.limit, suspects[0].schedule().prefix[0].steps.at(-1)]).toEqual(['states', 'a: part 1']);
    },
  );
});

describe('a broken invariant is inevitable', () => {
  const isInevitable = (parts, property) => {
    const { searched, counterexamples } = prove(parts, [property]);
    return searched.isInevitable(counterexamples[0].violations[0]);
  };
  const odd = onFacts('odd', 'always');
  const start = clock(['before', 1000], ['after']);

  it('if every order notes it', () => {
    expect(isInevitable({ a: script((tx) => tx.note({ kind: 'odd' })) }, odd)).toBe(true);
    expect(isInevitable({ start, a: once('start', 'after', (tx) => tx.note({ kind: 'odd' })) }, odd)).toBe(true);
    expect(isInevitable({ a: poller(1000, (tx) => tx.note({ kind: 'odd' })) }, odd)).toBe(true);
  });

  it('not if another order ends in the same state without it', () => {
    const a = once('start', 'after', (tx) => tx.choose(['this', 'that']) === 'this' && tx.note({ kind: 'odd' }));
    expect(isInevitable({ start, a }, odd)).toBe(false);
  });

  it('if every run passes through a bad state', () => {
    const passing = { a: clock(['one', 1000], ['two', 1000], ['three']) };
    expect(
      isInevitable(
        passing,
        never((view) => is(view, 'a', 'two')),
      ),
    ).toBe(true);
    expect(
      isInevitable(
        { start, b: window(0, 2000) },
        never((view) => is(view, 'start', 'after') && is(view, 'b', 'before')),
      ),
    ).toBe(false);
  });

  it('not if some loop can be reached without it, or only another subject is spared', () => {
    const pick = (tx) => tx.choose(['this', 'that']) === 'this' && both(notes('odd'), sets('x'))(tx);
    expect(isInevitable({ a: script(pick) }, odd)).toBe(false);
    expect(
      isInevitable({ a: poller(1000, (tx) => void (tx.choose(['this', 'that']) === 'this' && notes('odd')(tx))) }, odd),
    ).toBe(false);
    const each = { name: 'each', mode: 'always', judgeFact: ({ kind }) => [{ subject: kind, status: 'bad' }] };
    const either = script((tx) => tx.note({ kind: tx.choose(['this', 'that']) }));
    expect(isInevitable({ a: either }, each)).toBe(false);
  });

  it('if every loop has it, though one could pass by the first', () => {
    const pick = script((tx) => write(tx, 'x', Number(tx.choose(['0', '1']))));
    expect(
      isInevitable(
        { pick },
        lasting(() => 'bad'),
      ),
    ).toBe(true);
    expect(
      isInevitable(
        { pick },
        lasting((view) => (read(view, 'x') ? 'bad' : 'ok')),
      ),
    ).toBe(false);
    expect(
      isInevitable(
        {
          a: alarm(
            1000,
            both(notes('live'), (tx) => write(tx, 'x', 1 - read(tx, 'x'))),
            true,
          ),
        },
        onFacts('live', 'eventually-always'),
      ),
    ).toBe(true);
    const broken = { start, fault: script(optional()) };
    expect(
      isInevitable(
        broken,
        lasting((view) => (read(view, 'fault') ? 'ok' : 'bad')),
      ),
    ).toBe(false);
  });
});
