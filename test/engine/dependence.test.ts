import { describe, expect, it } from 'vitest';
import { Chains } from '../../src/engine/search/reductions/chains.js';
import { Dependence } from '../../src/engine/search/reductions/dependence.js';
import { Footprints } from '../../src/engine/search/reductions/footprints.js';
import { staged } from './searched.js';
import { assemble, nothing, oneFault, reads, script, sets, step, variable } from './small-system.js';

describe('a step must not be moved ahead of another', () => {
  const at = (end, run) => (tx) => tx.atEnd(end, () => run(tx));
  const [looks, changes] = [reads('channel'), sets('channel', 2)];
  const lists = (prefix) => (tx) => tx.list(prefix);

  /** Whether the first minds the second, and the second the first. */
  function minding(first, second) {
    const channel = { ...variable(() => [step('deliver', nothing)]), isChannel: true };
    const parts = { a: script(first ?? nothing), b: script(second), channel, 'item awake': script(nothing) };
    const { space, start, offer } = staged(assemble(parts, [], { allowance: oneFault }));
    const dependence = new Dependence(space.slots);
    const [one, other] = [first ? 'a:' : 'channel:', 'b:'].map((label) =>
      dependence.of(space.attempt(start.state, offer(label))),
    );
    return [(one.hazards & other.accesses) !== 0n, (other.hazards & one.accesses) !== 0n];
  }

  it.each([
    ['both read', reads('x'), reads('x'), false],
    ['one writes what the other reads', sets('x'), reads('x'), true],
    ['both write', sets('x'), sets('x', 2), true],
    ['they write apart', sets('x'), sets('y'), false],
    ['both write what is there', sets('x', 0), sets('x', 0), false],
    ['both spend the allowance', sets('faults'), sets('faults'), false],
    ['they use the two ends of a channel', at('head', changes), at('tail', changes), false],
    ['both take from a channel', at('head', changes), at('head', changes), true],
    ['both add to a channel', at('tail', changes), at('tail', changes), true],
    ['one adds to a channel that the other reads whole', at('tail', changes), looks, true],
    ['one changes a whole channel, and the other looks at its head', changes, at('head', looks), true],
    ['one changes a whole channel, and the other looks at its tail', changes, at('tail', looks), true],
    ['one takes from a channel whose arrivals the other looks at', at('head', changes), at('arrivals', looks), true],
    ['one adds to the channel that offers the other', undefined, at('tail', changes), false],
    ['one takes from the channel that offers the other', undefined, at('head', changes), true],
    ['one wakes what the other lists', lists('item '), sets('item new'), true],
    ['one wakes something, and the other lists all', lists(''), sets('item new'), true],
    ['one wakes what has the whole of the prefix for its address', lists('item new'), sets('item new'), true],
    ['one wakes what the other lists by a longer prefix', lists('item a/["'), sets('item a/["b"]'), true],
    ['one wakes what the other does not list', lists('item a/'), sets('item b/c'), false],
    ['one changes what is listed, but leaves it awake', lists('item '), sets('item awake'), false],
  ])('if %s: %$', (_, first, second, expected) => {
    expect(minding(first, second)).toEqual([expected, expected]);
  });

  it('if it looks at the arrivals, though an arrival can be moved ahead of it', () => {
    expect(minding(at('arrivals', looks), at('tail', changes))).toEqual([true, false]);
    expect(minding(at('head', looks), at('tail', changes))).toEqual([false, false]);
  });

  it('if it is a chain that can be cut, and the other reads what it undoes', () => {
    const { runtime, read, offer } = staged(assemble({ a: script(sets('x'), sets('x', 0)), b: script(reads('x')) }));
    const [chains, dependence] = [new Chains(runtime), new Dependence(runtime.slots)];
    const [a, b] = ['a:', 'b:'].map((label) => chains.attempt(offer(label), read, false));
    const minds = ({ hazards }) => (hazards & dependence.of(b).accesses) !== 0n;
    expect([dependence.of(a), dependence.ofCuttable(a)].map(minds)).toEqual([false, true]);
    expect(dependence.of(a)).toBe(dependence.of(a));
    expect(dependence.ofCuttable(a)).toBe(dependence.ofCuttable(a));
  });
});

describe('footprints', () => {
  const [X, Y] = [1n << 40n, 1n << 42n];
  const NOBODY = -1;

  function learning() {
    const starter = variable(() => [{ ...step('start', nothing), starts: 'c' }]);
    const parts = { a: script(nothing), b: script(nothing), c: script(nothing), starter };
    const { runtime, offer, slot } = staged(assemble(parts));
    const dependence = new Dependence(runtime.slots);
    const fresh = () => new Footprints(runtime, dependence);
    const footprints = fresh();
    const of = (at, isSpent = true, among = footprints) => among.of(offer(`${at}:`), isSpent);
    return { footprints, fresh, of, offer, slot };
  }

  it('have in their future all that they lead to, whichever is learnt first, and round a circle', () => {
    const { footprints, of } = learning();
    footprints.touches(of('c'), X);
    for (const [cause, effect] of ['ab', 'bc', 'cb']) footprints.leadsTo(of(cause), of(effect));
    footprints.touches(of('b'), Y);
    const threats = (hazards) => ['a', 'b', 'c', 'starter'].map((at) => footprints.threatens(of(at), hazards, NOBODY));
    expect([threats(X), threats(Y)]).toEqual(Array(2).fill([true, true, true, false]));
  });

  it('rise in version with what is new, and with nothing else', () => {
    const { footprints, of } = learning();
    const lessons = [
      () => footprints.touches(of('a'), X),
      () => footprints.leadsTo(of('a'), of('b')),
      () => footprints.leadsTo(of('a'), of('a')),
    ];
    const versions = [...lessons, ...lessons].map((learn) => learn() ?? footprints.version);
    expect(versions).toEqual([1, 2, 2, 2, 2, 2]);
  });

  it('threaten no step by way of its own actor, or of what would start that', () => {
    const { footprints, of, slot } = learning();
    footprints.touches(of('b'), X);
    for (const [cause, effect] of [
      ['a', 'starter'],
      ['starter', 'b'],
    ])
      footprints.leadsTo(of(cause), of(effect));
    const threatens = (at, actor) => footprints.threatens(of(at), X, slot(actor));
    expect(['a', 'b', 'c', 'starter'].map((actor) => threatens('a', actor))).toEqual([true, false, false, false]);
    expect(threatens('b', 'b')).toBe(true);
    footprints.leadsTo(of('a'), of('b'));
    footprints.refresh();
    expect(threatens('a', 'c')).toBe(true);
  });

  it.each([true, false])(
    'have before a fault the future that they have after it, but not the reverse (%s)',
    (first) => {
      const { footprints, of, slot } = learning();
      of('starter', first);
      footprints.touches(of('starter', true), X);
      footprints.touches(of('starter', false), Y);
      expect(footprints.threatens(of('starter', false), X, slot('c'))).toBe(true);
      expect(footprints.threatens(of('starter', true), Y, NOBODY)).toBe(false);
    },
  );

  it('are taken over from another instant, as what follows from one step', () => {
    const { footprints, fresh, of, offer } = learning();
    const known = fresh();
    known.leadsTo(of('a', false, known), of('b', false, known));
    known.touches(of('b', false, known), X);
    known.touches(of('c', false, known), Y);
    const timer = { ...offer('a:'), role: 'optional', shape: undefined };
    footprints.of(timer, false);
    footprints.adopt(known, timer);
    const threats = (isSpent) =>
      [X, Y].map((hazards) => footprints.threatens(footprints.of(timer, isSpent), hazards, NOBODY));
    expect([threats(true), threats(false)]).toEqual(Array(2).fill([true, false]));
  });
});
