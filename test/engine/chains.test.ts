import { describe, expect, it } from 'vitest';
import { firstCounter, restartCounter } from '../../src/engine/counters.js';
import { Chains, cutAfter, isCut, movesIn, singlesIn } from '../../src/engine/search/reductions/chains.js';
import { placesToCut } from '../../src/engine/search/reductions/cuts.js';
import { DUE } from '../../src/engine/state/timer-states.js';
import { staged, told } from './searched.js';
import {
  alarm,
  assemble,
  begin,
  both,
  crashing,
  job,
  mayFail,
  nothing,
  oneFault,
  onFacts,
  poller,
  read,
  reads,
  script,
  sets,
  step,
  variable,
  write,
} from './small-system.js';

/** The chain that the component `a` begins. */
function chainOf(parts, { faults = false, properties = [] } = {}) {
  const stage = staged(assemble(parts, properties, { allowance: oneFault }));
  const chains = new Chains(stage.runtime);
  return { ...stage, chains, chain: chains.attempt(stage.offer('a:'), stage.read, faults) };
}

const ways = (parts, options = {}) => chainOf(parts, options).chain.moves.map(told);

describe('a chain', () => {
  it('takes the calls that follow, and leaves what begins another chain or was on offer before', () => {
    expect(ways({ a: script(begin(), nothing, nothing, begin()), b: script(nothing) })).toEqual(['a0 a1 a2']);
  });

  it('takes the most urgent step first, even one that could come last, and then goes by label', () => {
    const parts = {
      a: script(both(sets('c'), sets('d'), sets('b'))),
      b: job(nothing),
      c: job(nothing),
      d: job({ role: 'last', priority: 10, run: nothing }),
    };
    expect(ways(parts)).toEqual(['a0 d0 b0 c0']);
  });

  it('passes over a step that is refused, and comes back to it', () => {
    const parts = {
      a: script(both(sets('b'), sets('c'))),
      b: job((tx) => read(tx, 'c') && tx.refuse()),
      c: job(nothing),
    };
    expect(ways(parts)).toEqual(['a0 c0 b0']);
  });

  it('branches at each choice', () => {
    const pick = (tx) => tx.choose(['x', 'y']);
    expect(ways({ a: script(pick, pick) }).sort()).toEqual([
      'a0 (0:y) a1',
      'a0 (0:y) a1 (0:y)',
      'a0 a1',
      'a0 a1 (0:y)',
    ]);
  });

  it('ends where it would repeat itself', () => {
    const a = variable((value) => [step(`to ${1 - value}`, sets('a', 1 - value))]);
    expect(ways({ a })).toEqual(['a: to 1 a: to 0']);
  });

  it('ends after 500 steps', () => {
    const a = variable((value) => [step('count', sets('a', value + 1))]);
    expect(movesIn(chainOf({ a }).chain.moves[0])).toHaveLength(500);
  });

  it('stops branching after 5,000 joints', () => {
    const { chain } = chainOf({ a: script(...Array(14).fill((tx) => tx.choose(['x', 'y']))) });
    expect(chain.joints).toHaveLength(5000);
  });

  it('of a timer takes the first step of its owner, whatever its priority', () => {
    const slow = (at) => {
      const { machine, offers } = poller(1000, sets('b'))(at);
      return { machine, offers: (local) => offers(local).map((each) => ({ ...each, priority: 30 })) };
    };
    const { runtime, instants, space, boot } = staged(assemble({ a: slow, b: job(begin()) }));
    const [{ settled }] = instants.first(boot).endings;
    const due = space.withTimers(settled, [[settled.timers[0].index, DUE]]);
    const { moves } = new Chains(runtime).attempt(due.offers[0], (slot) => space.read(due.state, slot), false);
    expect(moves.map((move) => movesIn(move).length)).toEqual([2]);
  });

  it('is worked out once', () => {
    const { chains, chain, offer, read } = chainOf({ a: script(nothing, nothing) });
    expect(chains.attempt(offer('a:'), read, false)).toBe(chain);
    expect(singlesIn(chain).map((tried) => tried.offer.label)).toEqual(['a: part 0', 'a: part 1']);
  });

  it('reads all that its steps read, and writes only what it leaves changed', () => {
    const cell = { ...variable(), projections: { large: ({ context }) => context.value > 5 } };
    const parts = {
      undone: cell,
      small: cell,
      large: cell,
      a: script(
        sets('undone', 9),
        sets('undone', 0),
        sets('small', 9),
        sets('small', 1),
        sets('large', 9),
        sets('large', 8),
        reads('seen'),
      ),
    };
    const { chain, slot, space } = chainOf(parts);
    const [{ writes, touched }] = chain.moves;
    expect(new Set(chain.reads)).toEqual(new Set(['a', 'undone', 'small', 'large', 'seen'].map(slot)));
    expect(new Set(writes.keys())).toEqual(new Set(['a', 'small', 'large'].map(slot)));
    const projections = touched.filter((each) => !writes.has(each));
    const isLarge = (at) =>
      projections.filter((each) => each === space.slots.component(at).projections.get('large').index).length;
    expect(['undone', 'small', 'large'].map(isLarge)).toEqual([0, 0, 1]);
  });

  it('has all that its steps note, renumber, start again and stop', () => {
    const a = script(
      (tx) => write(tx, 'x', firstCounter('chained')),
      (tx) => write(tx, 'y', read(tx, 'x')),
      (tx) => write(tx, 'z', restartCounter('chained again')),
      (tx) => tx.note({ kind: 'odd' }),
      (tx) => tx.reset('bell'),
    );
    const [move] = chainOf({ a, bell: alarm(1000, nothing) }, { properties: [onFacts('odd', 'always')] }).chain.moves;
    const counts = ['facts', 'marks', 'families', 'restarts', 'stops'].map((key) => move[key].length);
    expect(counts).toEqual([1, 1, 2, 1, 1]);
  });
});

describe('what comes from outside', () => {
  const unasked = (tx) => tx.choose(['works', 'fails']) === 'fails' && tx.markOptional();
  const instead = variable((value) =>
    value === 1 ? [step('go on', sets('b', 2)), step('give up', sets('b', 3), 'optional')] : [],
  );

  it.each([
    ['a fault that is asked for', mayFail(nothing)],
    ['any optional outcome', unasked],
  ])('is left out unless it is wanted, and the chain is known to be open: %s', (_, run) => {
    const outcomes = (parts, faults) => {
      const { moves, isOpen } = chainOf(parts, { faults }).chain;
      return [isOpen, ...moves.map((move) => `${told(move)}${move.optional ? '?' : ''}`).sort()];
    };
    expect(outcomes({ a: script(nothing, run) }, true)).toEqual([true, 'a0 a1', 'a0 a1 (0:fails)?']);
    expect(outcomes({ a: script(nothing, run) }, false)).toEqual([true, 'a0 a1']);
    expect(outcomes({ a: script(run, nothing) }, false)).toEqual([true, 'a0 a1']);
    expect(outcomes({ a: script(nothing, nothing) }, true)).toEqual([false, 'a0 a1']);
  });

  it('can take the place of a call by the same component, and of no other', () => {
    const parts = { a: script(both(sets('b'), sets('c'))), b: instead, c: job({ role: 'optional', run: nothing }) };
    expect(ways(parts, { faults: true }).sort()).toEqual(['a0 b: give up', 'a0 b: go on']);
    expect(ways(parts)).toEqual(['a0 b: go on']);
  });

  it('can begin a chain, but is never all that follows', () => {
    expect(ways({ a: script({ role: 'optional', run: nothing }, nothing) })).toEqual(['a0 a1']);
    expect(ways({ a: script(nothing, (tx) => tx.markOptional()) }, { faults: true })).toEqual(['a0']);
  });
});

describe('a crash strikes within a chain', () => {
  const strikes = (parts) => {
    const { chains, chain, offer, read } = chainOf(parts, { faults: true });
    const struck = chains.struck(chain, offer('faults: crash'), read);
    expect(chains.struck(chain, offer('faults: crash'), read)).toBe(struck);
    return struck.moves.map(told);
  };

  it('only after a step that leaves something behind', () => {
    const a = script(nothing, sets('x'), nothing, sets('y'), nothing);
    expect(strikes({ a, faults: crashing('a') })).toEqual(['a0 a1 faults: crash', 'a0 a1 a2 a3 faults: crash']);
  });

  it('only if it hits what began the chain, or what is next', () => {
    const parts = { a: script(sets('x'), sets('b')), b: job(sets('y'), nothing) };
    expect(strikes({ ...parts, faults: crashing('c') })).toEqual([]);
    expect(strikes({ ...parts, faults: crashing('b') })).toEqual(['a0 a1 faults: crash', 'a0 a1 b0 faults: crash']);
    expect(strikes({ ...parts, faults: crashing('a') })).toHaveLength(3);
  });

  it('only while it is on offer', () => {
    const faults = variable((spent) => [
      step('another', nothing, 'optional'),
      ...crashing('a').offers({ context: { value: spent } }),
    ]);
    expect(strikes({ a: script(sets('x'), sets('faults'), nothing), faults })).toEqual(['a0 faults: crash']);
  });
});

describe('a cut', () => {
  const delivery = { isDelivery: true, priority: 10, run: nothing };

  it('can come after each step but the last, and not after a cache update unless that is the first', () => {
    const cuts = (parts) => {
      const { chain, runtime, read } = chainOf(parts);
      return placesToCut(chain).map((link) => told(cutAfter(runtime, link, read)));
    };
    expect(cuts({ a: script(nothing, sets('cache'), nothing), cache: job(delivery) })).toEqual(['a0', 'a0 a1']);
    const first = variable((value) =>
      value ? [] : [{ ...step('sync', both(sets('a'), sets('b'))), isDelivery: true }],
    );
    expect(cuts({ a: first, b: job(nothing) })).toEqual(['a: sync']);
  });

  it('is a move of its own, which has only the writes so far', () => {
    const { chain, runtime, read, slot } = chainOf({ a: script(sets('x'), sets('y')) });
    const cut = cutAfter(runtime, chain.joints[0], read);
    expect([cut, chain.moves[0], movesIn(cut)[0]].map(isCut)).toEqual([true, false, false]);
    expect(new Set(cut.writes.keys())).toEqual(new Set(['a', 'x'].map(slot)));
    expect(cutAfter(runtime, chain.joints[0], read)).toBe(cut);
  });
});
