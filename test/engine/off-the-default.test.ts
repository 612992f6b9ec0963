// Things that the default order does not show, and that the search must not reduce away.
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { Budget } from '../../src/engine/budget.js';
import { Checker } from '../../src/engine/checker.js';
import {
  alarm,
  clock,
  collecting,
  job,
  lasting,
  mayFail,
  never,
  oneFault,
  onFacts,
  poller,
  prove,
  read,
  script,
  sets,
  step,
  variable,
  write,
} from './small-system.js';

const ONLY_BY_SEARCH = { byDefault: [], inconclusiveReasons: [] };

it.each([
  ['item/', 'item/a'],
  ['item big/', 'item big/a'],
  ['item ', 'item a'],
])('a listing of "%s" races with the making of its first member', (prefix, member) => {
  const components = {
    'a lister': script((tx) => tx.list(prefix).length > 0 && tx.note({ kind: 'seen' }))('a lister'),
    'b maker': script((tx) => write(tx, member, 1))('b maker'),
  };
  const checker = new Checker({
    component: (at) => components[at] ?? variable(),
    properties: [onFacts('seen', 'always')],
  });
  const boot = (tx) => {
    for (const at of Object.keys(components)) tx.start(at);
  };
  const { counterexamples, collector } = collecting();
  checker.prove(boot, { budget: new Budget(), collector, reduce: true });
  expect(counterexamples).toHaveLength(1);
  expect(checker.run(boot).violations).toEqual([]);
});

it('a mistake in another outcome is thrown, and not taken for a limit', () => {
  const mistaken = (tx) => {
    if (tx.choose(['right', 'wrong']) === 'wrong') throw new TypeError('a mistake');
  };
  expect(() => prove({ a: script(mistaken) }, [])).toThrow('a mistake');
});

it.each([{ reduce: false }, { reduce: true }, { interruptions: 1 }])(
  "a fault in an idle timer's pass can come between two steps that share nothing with the pass, with %o",
  (options) => {
    const parts = {
      poll: poller(1000, mayFail(sets('harm'))),
      time: alarm(5500, sets('reader')),
      reader: job(
        (tx) => write(tx, 'seen', read(tx, 'harm')),
        (tx) => read(tx, 'seen') !== read(tx, 'harm') && tx.note({ kind: 'torn' }),
      ),
    };
    const result = prove(parts, [onFacts('torn', 'always')], { allowance: oneFault, ...options });
    expect(result).toMatchObject({ found: ['torn'], ...ONLY_BY_SEARCH });
  },
);

describe('in a livelock', () => {
  const watchdog = {
    machine: createMachine({
      initial: 'watching',
      states: {
        watching: { after: { 1000: 'barking' }, on: { pat: { target: 'watching', reenter: true } } },
        barking: {},
      },
    }),
  };
  const spinning = (run) => (at) =>
    variable((value) => [step('spin', (tx) => write(tx, at, run(tx, value) ?? (value === 0 ? 1 : 0)))]);

  it('a last step does not wait for ever', () => {
    const last = script({
      role: 'last',
      run: (tx) => tx.choose(['even', 'odd']) === 'odd' && tx.note({ kind: 'odd' }),
    });
    const result = prove({ a: spinning(() => {}), last }, [onFacts('odd', 'always')]);
    expect(result).toMatchObject({ found: ['odd'], ...ONLY_BY_SEARCH });
  });

  it.each([
    ['live', lasting((view) => (read(view, 'a') === 2 ? 'bad' : 'ok'))],
    ['safe', never((view) => read(view, 'a') === 2)],
  ])('a bad state on a longer cycle is found: %s', (name, property) => {
    const detour = (tx, value) => (value === 1 && tx.choose(['back', 'on']) === 'on' ? 2 : undefined);
    expect(prove({ a: spinning(detour) }, [property])).toMatchObject({ found: [name], ...ONLY_BY_SEARCH });
  });

  it('a timer that it holds runs down once it has ended, though the same instant was met without it', () => {
    const pat = (tx) =>
      tx.peek('time').value === 'early' && read(tx, 'keen') ? tx.send('watchdog', { type: 'pat' }) : tx.refuse();
    const parts = {
      watchdog,
      keen: variable(),
      mood: script((tx) => write(tx, 'keen', Number(tx.choose(['0', '1'])))),
      owner: variable(() => [step('pat', pat, 'last')]),
      time: clock(['early', 500], ['late']),
    };
    const barks = never((view) => read(view, 'keen') === 1 && view.peek('watchdog').value === 'barking');
    expect(prove(parts, [barks])).toMatchObject({ found: ['safe'], ...ONLY_BY_SEARCH });
  });

  it('the way to what follows a last step is a shortest one, also before any timer runs', () => {
    const parts = { a: spinning(() => {}), last: script({ role: 'last', run: () => {} }) };
    const isDone = { ...never((view) => read(view, 'last') === 1), everyStep: true };
    expect(prove(parts, [isDone], { startsTimeless: true }).way.prefix[0].steps).toEqual(['last: part 0']);
  });

  it('a timer that only some cycles start afresh can run down', () => {
    const patting = (tx) => {
      if (tx.choose(['pat', 'forget']) === 'pat') tx.send('watchdog', { type: 'pat' });
    };
    const barks = never((view) => view.peek('watchdog').value === 'barking');
    expect(prove({ a: spinning(patting), watchdog }, [barks])).toMatchObject({ found: ['safe'], byDefault: [] });
  });
});
