import { describe, expect, it } from 'vitest';
import { firstCounter, nextCounter, withPlainCounters } from '../../src/engine/counters.js';
import { searched, staged, told } from './searched.js';
import {
  alarm,
  assemble,
  both,
  crashing,
  job,
  mayFail,
  never,
  notes,
  nothing,
  oneFault,
  onFacts,
  poller,
  read,
  reads,
  script,
  sets,
  spinning,
  step,
  variable,
  window,
  write,
} from './small-system.js';

const picks = (at) => (tx) => write(tx, at, Number(tx.choose(['0', '1'])));

function settledIn(parts, options = {}, properties = []) {
  const stage = staged(assemble(parts, properties, { allowance: oneFault }), options);
  const { endings, violations } = stage.instants.first(stage.boot);
  return { ...stage, endings, violations, states: endings.map(({ settled }) => settled) };
}

describe('an instant ends', () => {
  const routes = (parts, options) =>
    settledIn(parts, options).endings.map(
      ({ moves, disturbed }) => `${moves.map(told).join(' ')}${disturbed ? '!' : ''}`,
    );

  it.each([true, false])('by the way with the least help, and then the fewest steps, with reductions %s', (reduce) => {
    const jump = (to) => step(`jump to ${to}`, sets('a', to), 'optional');
    const steps = [
      [jump(2), jump(5), step('part 0', sets('a'))],
      [step('part 1', sets('a', 2))],
      [],
      [],
      [],
      [jump(6), step('part 5', sets('a', 7))],
      [],
      [],
    ];
    expect(routes({ a: variable((at) => steps[at]) }, { reduce })).toEqual([
      'a0 a1',
      'a: jump to 5 a5!',
      'a: jump to 5 a: jump to 6!',
    ]);
    expect(routes({ a: variable((at) => steps[at]) }, { reduce, isUndisturbed: true })).toEqual(['a0 a1']);
  });

  it.each([true, false])('once for each set of facts that a loop could repeat, with reductions %s', (reduce) => {
    const a = script((tx) => tx.note({ kind: tx.choose(['one', 'two', 'odd', 'none']) }));
    const properties = [
      onFacts('one', 'eventually-always'),
      onFacts('two', 'eventually-always'),
      onFacts('odd', 'always'),
    ];
    const { endings, violations } = settledIn({ a }, { reduce }, properties);
    expect(endings.map(({ marks }) => marks.map(({ property }) => property.name))).toEqual([['one'], ['two'], []]);
    expect(violations.map(({ moves }) => moves.map(told))).toEqual([['a0 (0:odd)']]);
  });

  it('disturbed if a fault strikes anywhere in a chain', () => {
    expect(routes({ a: script(nothing, mayFail(nothing)) }, { interruptions: 0 })).toEqual([
      'a0 a1',
      'a0 a1 (0:fails)!',
    ]);
  });

  it('and has the shortest way to each violation', () => {
    const { violations, endings } = settledIn({ a: script(notes('odd'), notes('odd')) }, {}, [
      onFacts('odd', 'always'),
    ]);
    expect([violations.map(({ moves }) => moves.length), endings[0].unavoidable.length]).toEqual([[1], 1]);
  });
});

describe('a timer is idle', () => {
  const idle = (parts, options = {}) => {
    const { instants, states } = settledIn(parts, options);
    return [...instants.idleIn(states[0])].map(
      ([{ owner }, { period, isOpen }]) => `${owner.address} ${period}${isOpen ? ' open' : ''}`,
    );
  };
  const passes = (...runs) => ({ a: alarm(1000, sets('pass'), true), pass: job(...runs) });
  const undoing = passes(sets('x'), sets('x', 0));
  const watching = { b: poller(2000, reads('x')) };

  describe.each([{}, { reduce: false }, { interruptions: 1 }, { reduce: false, interruptions: 1 }])(
    'with %o',
    (options) => {
      it.each([
        ['if its pass leaves all as it was', { ...undoing, b: poller(2000, nothing) }, ['a 1000', 'b 2000']],
        ['not if the pass changes something', passes(sets('x')), []],
        ['not if another order does', passes(picks('x')), []],
        [
          'not if another order goes on for ever',
          {
            ...passes(picks('b'), sets('b', 0)),
            b: spinning((value) => (value ? [3 - value] : [])),
            pass: job(picks('b')),
          },
          [],
        ],
        ['not if it fires within a window', { a: window(1000, 2000) }, []],
        ['not in a livelock', { ...undoing, b: spinning() }, []],
        [
          'not beside one that reads what it undoes, nor is that one',
          { ...undoing, ...watching, c: poller(3000, reads('y')) },
          ['c 3000'],
        ],
        ['beside one that reads the same', { ...passes(reads('x')), ...watching }, ['a 1000', 'b 2000']],
        ['and open, if a fault can strike its pass', passes(nothing, mayFail(sets('x'))), ['a 1000 open']],
        [
          'and open, if an outcome of its pass is optional',
          passes((tx) => tx.choose(['works', 'fails']) === 'fails' && both(sets('x'), () => tx.markOptional())(tx)),
          ['a 1000 open'],
        ],
        ['and open, if a crash is on offer', { ...passes(nothing), faults: crashing('pass') }, ['a 1000 open']],
      ])('%s', (_, parts, expected) => {
        expect(idle(parts, options)).toEqual(expected);
      });
    },
  );

  it('beside one that could see what it undoes only if its chain were cut', () => {
    expect(idle({ ...undoing, ...watching }, { interruptions: 0 })).toEqual(['a 1000', 'b 2000']);
  });

  it('in no state beside one that reads what it undoes, though its steps were learnt in another', () => {
    const { instants, states } = settledIn({ pick: script(picks('y')), ...undoing, ...watching }, { reduce: false });
    expect(states.map((each) => instants.idleIn(each).size)).toEqual([0, 0]);
  });

  it('and not open if its pass is spared', () => {
    expect(idle(passes(mayFail(nothing)), { interruptions: 0, isSpared: () => true })).toEqual(['a 1000']);
  });

  it('not if it is punctual, once phases are kept', () => {
    const parts = { a: { ...alarm(1000, nothing, true), isPunctual: () => true }, ...watching };
    expect([idle(parts), idle(parts, { keepPhases: true })]).toEqual([['a 1000', 'b 2000'], ['b 2000']]);
  });

  it('in two states for the price of one, if they agree on what it reads', () => {
    const { instants, states, budget } = settledIn({
      pick: script(picks('x'), picks('y')),
      a: poller(1000, reads('x')),
    });
    const found = states.map((each) => [...instants.idleIn(each).values()][0]);
    const spent = budget.states;
    expect([states.length, new Set(found).size, new Set(found.map(({ id }) => id)).size]).toEqual([4, 2, 2]);
    expect(instants.idleIn(states[0])).toBe(instants.idleIn(states[0]));
    expect(budget.states).toBe(spent);
  });
});

describe('the same instant from another settled state', () => {
  /** For each settled state, whether the bell's instant had to be explored, and what it left in these variables. */
  function rung(parts, shown, options = {}) {
    const { instants, states, budget, space } = settledIn(parts, options);
    const undisturbed = states.filter((_, index) => index < 2);
    return undisturbed.map((from) => {
      const before = budget.states;
      const due = from.timers.filter(({ owner }) => owner.address === 'bell');
      const summary = instants.of(from, due, instants.idleIn(from));
      expect(instants.of(from, due, instants.idleIn(from))).toBe(summary);
      const values = summary.endings.map(({ settled }) =>
        shown.map((at) => withPlainCounters(read(space.view(settled.state), at))).join(''),
      );
      return `${budget.states > before ? 'explored' : 'known'} ${values.sort()}`;
    });
  }
  const pick = script(picks('x'));
  const bell = (run) => alarm(1000, run);
  const ifPicked = (run) => script((tx) => tx.choose(['no', 'yes']) === 'yes' && run(tx));

  it('is known if they differ only in what it does not read, and keeps that difference', () => {
    expect(rung({ pick, bell: bell(sets('y')) }, ['x', 'y'])).toEqual(['explored 01', 'known 11']);
  });

  it('is explored if it reads the difference', () => {
    expect(rung({ pick, bell: bell((tx) => write(tx, 'y', 5 + read(tx, 'x'))) }, ['x', 'y'])).toEqual([
      'explored 05',
      'explored 16',
    ]);
  });

  it('is explored in every order, where properties may have read anything', () => {
    expect(rung({ pick, bell: bell(sets('y')) }, ['x', 'y'], { reduce: false })).toEqual([
      'explored 01',
      'explored 11',
    ]);
  });

  it('is explored if another step waits in the wings', () => {
    const x = job((tx) => (read(tx, 'y') ? write(tx, 'y', 2) : tx.refuse()));
    expect(rung({ pick, x, bell: bell(sets('y')) }, ['y'])).toEqual(['explored 1', 'explored 2']);
  });

  it('is explored if no fault is left', () => {
    const parts = {
      pick: script((tx) => write(tx, 'faults', Number(tx.choose(['1', '0'])))),
      bell: bell(sets('pass')),
      pass: job(mayFail(sets('y'))),
    };
    expect(rung(parts, ['y'])).toEqual(['explored 0', 'explored 0,1']);
  });

  it('is explored if they differ in a counter that it renumbers', () => {
    const count = script(
      sets('version', firstCounter('shared')),
      (tx) => tx.choose(['no', 'yes']) === 'yes' && write(tx, 'x', read(tx, 'version')),
    );
    const bump = (tx) => write(tx, 'version', nextCounter(read(tx, 'version')));
    expect(rung({ count, bell: bell(bump) }, ['x', 'version'])).toEqual(['explored 01', 'explored 12']);
  });

  it('is explored if a counter that it renumbers has gained a holder since', () => {
    const bump = (tx) => write(tx, 'version', nextCounter(read(tx, 'version')));
    const parts = {
      count: script(sets('version', firstCounter('gained'))),
      bell: alarm(1000, (tx) => both(bump, sets('x', 1 - read(tx, 'x')))(tx), true),
      copier: alarm(2500, (tx) => write(tx, 'copy', read(tx, 'version'))),
    };
    const isBehind = never((view) => read(view, 'copy') > 0 && read(view, 'copy') < read(view, 'version'));
    const [suspect] = searched(assemble(parts, [isBehind])).suspects;
    expect(suspect.schedule().prefix.at(-1).at).toBe(3000);
  });

  it('is explored if an idle timer would do something else in it', () => {
    const poll = poller(300, (tx) => void (read(tx, 'x') && read(tx, 'open') && write(tx, 'y', 1)));
    const parts = { pick, poll, bell: bell(both(sets('open'), sets('close'))), close: job(sets('open', 0)) };
    expect(rung(parts, ['y']).map((each) => each.includes('1'))).toEqual([false, true]);
  });

  it('is explored if a listing has gained a member since', () => {
    const lists = (tx) => write(tx, 'y', tx.list('item ').length);
    const parts = { pick: ifPicked(sets('item a')), bell: bell(both(lists, sets('item b'))) };
    expect(rung(parts, ['y'])).toEqual(['explored 0', 'explored 1']);
  });
});

describe('an idle timer within the instant of another', () => {
  const endings = (parts, options) => {
    const { instants, states } = settledIn({ bell: alarm(5500, sets('x')), ...parts }, options);
    const { endings } = instants.of(states[0], states[0].timers.slice(0, 1), instants.idleIn(states[0]));
    return endings
      .map(({ timers, disturbed }) => `${timers.size === 1 ? 'waits' : 'fires'}${disturbed ? '!' : ''}`)
      .sort();
  };
  const copying = { poll: poller(1000, (tx) => write(tx, 'y', read(tx, 'x'))) };

  it('adds no ending by a firing that does nothing', () => {
    expect(endings({ poll: poller(1000, reads('z')) }, { reduce: false, interruptions: 0 })).toEqual(['waits']);
    expect(endings({ poll: poller(1000, reads('x')) }, { interruptions: 0 })).toEqual(['waits']);
  });

  it('adds one where its phase is kept, and needs no help for that', () => {
    expect(endings({ poll: poller(1000, reads('x')) }, { keepPhases: true })).toEqual(['fires', 'waits']);
  });

  it.each([{}, { isUndisturbed: true }, { interruptions: 0 }])(
    'fires at the end if the instant has woken it: %o',
    (options) => {
      expect(new Set(endings(copying, options))).toEqual(new Set(['fires', 'waits']));
    },
  );

  it('is not fired if nothing that it reads has changed, and no fault can strike it', () => {
    const fallible = { poll: poller(1000, mayFail(sets('y'))) };
    expect(endings({ poll: poller(1000, reads('z')) }, { keepPhases: true })).toEqual(['waits']);
    expect(endings(fallible, { keepPhases: true, isUndisturbed: true })).toEqual(['waits']);
    expect(endings({ ...fallible, spend: script(sets('faults')) }, { keepPhases: true })).toEqual(['waits']);
  });
});
