// Things that the default order does not show, and that the search must not reduce away.
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { Budget } from '../../src/engine/budget.js';
import { Checker } from '../../src/engine/checker.js';
import { collecting, lasting, never, onFacts, prove, read, script, step, variable, write } from './small-system.js';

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

describe('in a livelock', () => {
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

  it('a bad state on a longer cycle is found', () => {
    const detour = (tx, value) => (value === 1 && tx.choose(['back', 'on']) === 'on' ? 2 : undefined);
    const result = prove({ a: spinning(detour) }, [lasting((view) => (read(view, 'a') === 2 ? 'bad' : 'ok'))]);
    expect(result).toMatchObject({ found: ['live'], ...ONLY_BY_SEARCH });
  });

  it('a timer that only some cycles start afresh can run down', () => {
    const watchdog = {
      machine: createMachine({
        initial: 'watching',
        states: {
          watching: { after: { 1000: 'barking' }, on: { pat: { target: 'watching', reenter: true } } },
          barking: {},
        },
      }),
    };
    const patting = (tx) => {
      if (tx.choose(['pat', 'forget']) === 'pat') tx.send('watchdog', { type: 'pat' });
    };
    const barks = never((view) => view.peek('watchdog').value === 'barking');
    expect(prove({ a: spinning(patting), watchdog }, [barks])).toMatchObject({ found: ['safe'], byDefault: [] });
  });
});
