import { expect, it } from 'vitest';
import { clock, never, onFacts, prove, read, script, step, variable, write } from './small-system.js';

const nothing = () => {};
const setting = (value) => script((tx) => write(tx, 'last', value));
const lastIs = (value) => never((view) => read(view, 'last') === value);
const writers = { last: variable(), a: setting(1), b: setting(2), c: setting(3) };

it('takes the opposite of the default order, and no other', () => {
  const found = (value) => prove(writers, [lastIs(value)], { scouts: [] }).found;
  expect([1, 2].map(found)).toEqual([['safe'], []]);
  expect(prove(writers, [lastIs(2)]).found).toEqual(['safe']);
  expect(prove(writers, [], { scouts: [] }).states).toBe(4 + 1);
});

/** A fault that does harm only between the two steps of `work`. */
const fault = (kind) => (at) =>
  variable((done) => {
    const strike = (tx) => {
      if (read(tx, 'work') === 1) tx.note({ kind });
      write(tx, at, 1);
    };
    return done ? [] : [step('strike', strike, 'optional')];
  });
const work = script(nothing, nothing);

it('tries a fault at every point, and leaves what follows it to the default order', () => {
  const { found, byDefault, schedule } = prove({ work, zap: fault('harm') }, [onFacts('harm', 'always')], {
    scouts: [],
  });
  expect({ found, byDefault }).toEqual({ found: ['harm'], byDefault: [] });
  expect(schedule.prefix.map(({ steps }) => steps)).toEqual([['work: part 0', 'zap: strike']]);
});

it('ends once all that it looks for is broken, and not before', () => {
  const parts = { work, zap: fault('harm'), time: clock(['a', 1000], ['b', 1000], ['c']) };
  const states = (scouts) => prove(parts, [onFacts('harm', 'always'), onFacts('other', 'always')], { scouts }).states;
  expect(states(['harm'])).toBeLessThan(states([]));
  expect(states(['harm', 'other'])).toBe(states([]));
});
