// The containers of packed states, each against a plain one.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Integers } from '../../src/engine/search/components.js';
import { UNEXPLORED } from '../../src/engine/search/explored.js';
import { Decisions, Question } from '../../src/engine/search/packed/decisions.js';
import { Layout, SETTINGS } from '../../src/engine/search/packed/layout.js';
import { Rows } from '../../src/engine/search/packed/rows.js';
import { StateTable } from '../../src/engine/search/packed/state-table.js';
import { StepForest } from '../../src/engine/search/packed/step-forest.js';

const sample = (arbitrary, numRuns): never[] => fc.sample(fc.noBias(arbitrary), { seed: 1, numRuns });
const rowsIn = ({ data, count, words }) =>
  Array.from({ length: count }, (_, row) => [...data.subarray(row * words, (row + 1) * words)]);

function rowsOf(words, lists) {
  const rows = new Rows(words);
  for (const list of lists) rows.push(Int32Array.from([9, ...list]), 1);
  return rows;
}

it('a list of integers grows, and is 0 where it was never set', () => {
  const [stack, sparse] = [new Integers(), new Integers()];
  for (let value = 1; value <= 40; value++) stack.push(value);
  expect([stack.pop(), [...stack.from(36)], stack.get(16)]).toEqual([40, [37, 38, 39], 17]);
  expect([sparse.get(15), sparse.get(16)]).toEqual([0, 0]);
  sparse.set(1000, 7);
  expect([999, 1000, 5000].map((index) => sparse.get(index))).toEqual([0, 7, 0]);
});

it('rows keep their words when they grow and widen', () => {
  const lists = Array.from({ length: 30 }, (_, row) => [row + 1, -row - 1]);
  const rows = rowsOf(2, lists);
  rows.widen(3);
  rows.push(Int32Array.of(7, 8, 9), 0);
  expect(rowsIn(rows)).toEqual([...lists.map((list) => [...list, 0]), [7, 8, 9]]);
});

describe('a table of states', () => {
  it.each([1, 2, 3])('of %i words numbers each state once, in order, also after it has widened', (first) => {
    const table = new StateTable(first);
    const known = new Map<string, number>();
    const number = ([head, ...tail]) => known.get(String([head, ...tail, 0, 0, 0].slice(0, 4))) ?? UNEXPLORED;
    const states = fc.tuple(fc.integer({ min: 0, max: first === 1 ? 200 : 20 }), fc.nat(2), fc.nat(2), fc.nat(2));
    for (const [index, drawn] of sample(fc.array(states, { maxLength: 40, size: 'max' }), 24).entries()) {
      const words = index < 16 ? first : first + 1;
      if (index === 16) table.widen(words);
      const batch = (drawn as number[][]).map((state) => state.slice(0, words)) as [number][];
      const found = () => batch.map((state) => table.find(Int32Array.from(state)));
      expect(found()).toEqual(batch.map(number));
      table.addAll(rowsOf(words, batch));
      for (const state of batch) if (number(state) < 0) known.set(String([...state, 0, 0, 0].slice(0, 4)), known.size);
      expect(found()).toEqual(batch.map(number));
    }
    expect(rowsIn(table.rows).map(number)).toEqual([...known.values()]);
  });

  it.each([1, 2])('of %i words tells a state of zeros from a free bucket', (words) => {
    const states = [
      [3, 0],
      [0, 0],
      [0, 0],
      [4, 0],
      [0, 1],
      [0, 1],
    ].map((state) => state.slice(0, words));
    const table = new StateTable(words);
    expect(table.find(new Int32Array(words))).toBe(UNEXPLORED);
    table.addAll(rowsOf(words, states));
    const numbers = states.map((state) => table.find(Int32Array.from(state)));
    expect(numbers).toEqual(words === 1 ? [0, 1, 1, 2, 1, 1] : [0, 1, 1, 2, 3, 3]);
  });

  it.each([1, 2])('of %i words goes on from its last bucket to its first', (words) => {
    for (let first = 1; first < 400; first += 7) {
      const states = Array.from({ length: 7 }, (_, index) => [first + index, 5].slice(0, words));
      const table = new StateTable(words);
      table.addAll(rowsOf(words, states));
      expect(states.map((state) => table.find(Int32Array.from(state))).join()).toBe('0,1,2,3,4,5,6');
    }
  });
});

describe('a layout', () => {
  const origin = (slot) => 100 + slot;

  it('gives back the values of each row that it has packed, while it gains fields and words', () => {
    const met = [];
    const layout = new Layout(origin, (field, slot, value) => met.push(`${layout.slotOf(field)} ${slot} ${value}`));
    const values = new Map<number, number>();
    const packed = sample(fc.tuple(fc.nat(39), fc.nat(5)), 150).map(([slot, offset]: [number, number]) => {
      layout.flip(layout.bitsToward(layout.fieldOf(slot), origin(slot) + offset));
      values.set(slot, origin(slot) + offset);
      return { row: [...layout.row], writes: [...values].filter(([each, value]) => value !== origin(each)) };
    });
    expect(layout.row.length).toBe(3);
    for (const { row, writes } of packed.reverse()) {
      layout.take(Int32Array.of(-1, ...row, 0, 0), 1);
      expect(String(layout.writes())).toBe(String(writes));
    }
    expect(new Set(met).size).toBe(met.length);
    expect(met).toEqual(expect.arrayContaining([...values].map(([slot, value]) => `${slot} ${slot} ${value}`)));
    layout.takeOrigin();
    expect([layout.writes(), [...layout.row]]).toEqual([[], [0, 0, 0]]);
  });

  it('spends on a field only the bits that its values need, and none on a setting', () => {
    const layout = new Layout(origin, () => {});
    const field = layout.fieldOf(0);
    layout.numbers[SETTINGS.era] = 5;
    const bits = [100, 1, 2, 3, 4].map((value) => layout.bitsToward(field, value));
    expect([bits, layout.writes()]).toEqual([[[], [0], [1], [0, 1], [2]], []]);
    for (let slot = 1; slot <= 29; slot++) layout.bitsToward(layout.fieldOf(slot), 0);
    expect(layout.row.length).toBe(1);
    layout.bitsToward(layout.fieldOf(30), 0);
    expect(layout.row.length).toBe(2);
  });
});

describe('a forest of steps', () => {
  const leafWith = (flags, ...bits) => ({
    flags,
    attempts: [],
    steps: bits.map((each) => ({ move: null, bits: each })),
  });

  it('learns the steps once for all states that agree on what they read', () => {
    const forest = new StepForest();
    const leaves = new Map();
    for (const drawn of sample(fc.tuple(fc.nat(20), fc.nat(12), fc.nat(12)), 600)) {
      const numbers = Int32Array.of(0, 0, 0, ...(drawn as number[]));
      const fields = [3, numbers[3] % 2 ? 4 : 5];
      const key = String(fields.map((field) => numbers[field]));
      expect(forest.leafOf(1, numbers)).toBe(leaves.get(key));
      if (leaves.has(key)) continue;
      leaves.set(key, leafWith(0, [1]));
      forest.learn(1, numbers, new Set(fields), leaves.get(key), 1);
    }
    expect(forest.leafOf(0, new Int32Array(6))).toBeUndefined();
  });

  it('keeps what it has learnt when a lower or a higher number comes', () => {
    const forest = new StepForest();
    const [order, at] = [[50, 49, 47, 60, 2, 0, 200], (number) => Int32Array.of(0, 0, 0, number)];
    for (const number of order) forest.learn(0, at(number), new Set([3]), leafWith(number), 1);
    const known = Array.from({ length: 300 }, (_, number) => forest.leafOf(0, at(number))?.flags ?? []);
    expect(known.flat()).toEqual([0, 2, 47, 49, 50, 60, 200]);
  });

  it('gathers the successors of each actor, up to the first that it has yet to learn', () => {
    const forest = new StepForest();
    const [row, numbers, into] = [Int32Array.of(1, 4), Int32Array.of(0, 0, 0, 2), rowsOf(2, [[7, 7]])];
    const many = Array.from({ length: 12 }, (_, bit) => [bit + 1]);
    forest.learn(0, numbers, new Set([3]), leafWith(1, [1, 34], [], [63]), 2);
    forest.learn(2, numbers, new Set([3]), leafWith(4, ...many), 2);
    expect(forest.gather(row, numbers, 0, into)).toBe(1);
    forest.learn(1, numbers, new Set(), leafWith(1), 2);
    expect([forest.gather(row, numbers, 1, into), forest.flags, forest.steps]).toEqual([3, 5, 15]);
    expect(rowsIn(into)).toEqual([[7, 7], [3, 0], [1, 4 | (1 << 31)], ...many.map(([bit]) => [1 | (1 << bit), 4])]);
  });

  it.each([
    ['era', false],
    ['idling', false],
    ['marking', true],
  ])('keeps what it learnt at an earlier %s: %s', (name, isKept) => {
    const forest = new StepForest();
    const at = (number) => new Int32Array(3).fill(number, SETTINGS[name], SETTINGS[name] + 1);
    const leaves = [leafWith(0), leafWith(0)];
    for (const [number, leaf] of leaves.entries()) forest.learn(0, at(number), new Set([SETTINGS[name]]), leaf, 1);
    expect([forest.leafOf(0, at(0)) === leaves[0], forest.leafOf(0, at(1)) === leaves[1]]).toEqual([isKept, true]);
  });
});

describe('decisions', () => {
  it('have the result for each state that gives the same answers, and for no other', () => {
    const weighed = [];
    const isOdd = (field, number) => weighed.push([field, number]) && number % 2;
    const [first, second, odds] = [new Question([0]), new Question([1]), new Question([1, 2], isOdd)];
    const [decisions, kept] = [new Decisions(), new Set()];
    for (const drawn of sample(fc.tuple(fc.nat(2), fc.nat(3), fc.nat(3)), 80)) {
      const numbers = Int32Array.from(drawn);
      const result = `${numbers[0]} ${numbers[0] ? (numbers[1] % 2) + (numbers[2] % 2) : numbers[1]}`;
      expect(decisions.find(numbers)).toBe(kept.has(result) ? result : undefined);
      if (!kept.has(result)) decisions.keep(numbers, new Set([first, numbers[0] ? odds : second]), result);
      kept.add(result);
    }
    expect(weighed).toHaveLength(2 * 4);
  });

  it('stop growing at 200,000', () => {
    const [decisions, asked] = [new Decisions(), new Set([new Question([0])])];
    const numbers = new Int32Array(1);
    for (; numbers[0] < 201_000; numbers[0]++) decisions.keep(numbers, asked, 'known');
    expect([199_000, 200_900].map((number) => decisions.find(Int32Array.of(number)))).toEqual(['known', undefined]);
  });
});
