// Which steps and cuts the reduced search takes in one instant.
import { describe, expect, it } from 'vitest';
import { InstantSteps } from '../../src/engine/search/instant-steps.js';
import { Chains, cutAfter, isCut } from '../../src/engine/search/reductions/chains.js';
import { InstantGraph } from '../../src/engine/search/reductions/instant-graph.js';
import { searched, staged, told } from './searched.js';
import {
  assemble,
  begin,
  both,
  crashing,
  job,
  mayFail,
  notes,
  nothing,
  oneFault,
  onFacts,
  optional,
  read,
  reads,
  script,
  sets,
  step,
  variable,
  write,
} from './small-system.js';

function explored(parts, { interruptions = undefined, isSpared = undefined, properties = [] } = {}) {
  const { instants, space, start, runtime } = staged(assemble(parts, properties, { allowance: oneFault }));
  const level = interruptions === undefined ? undefined : { chains: new Chains(runtime), interruptions, isSpared };
  const { graph } = instants.explorer.explore(space.empty, start, {
    outside: true,
    idleTimers: new Map(),
    forgetsPhases: true,
    level,
  }).reduced;
  const reached = new Set([graph.start]);
  for (const node of reached) for (const { to } of node.edges) reached.add(to);
  const moves = [...reached].flatMap(({ edges }) => edges.map(({ move }) => move));
  return { first: graph.start.edges.map(({ move }) => told(move)), moves, size: graph.size };
}

describe('the first steps of an instant', () => {
  const first = (parts, options = {}) => explored(parts, options).first;
  const pick =
    (...options) =>
    (tx) =>
      tx.choose(options);

  it('are one that nothing races with, before any race', () => {
    expect(first({ a: script(sets('x')), b: script(sets('x', 2)), c: script(nothing) })).toEqual(['c0']);
  });

  it('are the smallest race, with all that races with any of its steps', () => {
    const large = { a: script(sets('x')), b: script(both(reads('x'), sets('y'))), c: script(reads('y')) };
    expect(first(large)).toEqual(['a0', 'b0', 'c0']);
    expect(first({ ...large, d: script(sets('z')), e: script(reads('z')) })).toEqual(['d0', 'e0']);
  });

  it('have the fewest outcomes, though a chain counts as one however it branches', () => {
    const parts = { a: script(pick('x', 'y', 'z')), b: script(pick('x', 'y')) };
    expect([first(parts), first(parts, { interruptions: 0 })].map(({ length }) => length)).toEqual([2, 3]);
  });

  it('take in what could enable a step that waits', () => {
    const waits = (tx) => (tx.peek('x').context.value ? sets('y')(tx) : tx.refuse());
    const parts = {
      a: script(reads('y')),
      b: script(waits),
      c: script(both(sets('x'), sets('z'))),
      d: script(reads('z')),
    };
    expect(first(parts)).toEqual(['c0', 'd0']);
  });

  it('are never only one that need not be taken', () => {
    expect(first({ a: script(optional()), b: script((tx) => tx.markOptional()), c: script(nothing) })).toEqual(['c0']);
  });

  it('go on with the race in hand before they begin another, though that is no larger', () => {
    const racing = (name, value) => script(sets(name, value));
    const parts = {
      a: script(both(sets('x'), sets('b'), sets('c'))),
      b: job(sets('x', 2)),
      c: job(sets('x', 3)),
      d: racing('x', 4),
      y1: racing('y', 1),
      y2: racing('y', 2),
    };
    const { moves } = explored(parts);
    // The second race has two orders of two steps, from each of the three ends of the first.
    expect(moves.filter(({ label }) => label.startsWith('y'))).toHaveLength(2 * 2 * 3);
  });

  describe('leave out a crash', () => {
    const withCrash = (run, victim = 'a', harm = nothing) =>
      first({ a: script(run), faults: crashing(victim, harm) }, { properties: [onFacts('odd', 'always')] }).includes(
        'faults: crash',
      );

    it('that would leave no trace of them', () => {
      expect(withCrash(nothing)).toBe(false);
      expect(withCrash((tx) => tx.choose(['quiet', 'loud']) === 'loud' && sets('x')(tx))).toBe(false);
    });

    it('only then', () => {
      const onlyByFault = (tx) => (tx.choose(['works', 'fails']) === 'works' ? sets('x')(tx) : tx.markOptional());
      expect([sets('x'), notes('odd'), onlyByFault].map((run) => withCrash(run))).toEqual([true, true, true]);
      expect(withCrash(nothing, 'other', reads('a'))).toBe(true);
    });
  });
});

describe('below every order, a crash', () => {
  const crashes = (options) => {
    const parts = { a: script(begin(sets('x')), nothing, begin(sets('y')), nothing), faults: crashing('a') };
    return explored(parts, { interruptions: 0, ...options })
      .moves.map(told)
      .filter((each) => each.includes('crash'))
      .sort();
  };

  it('is tried before each chain and within it', () => {
    expect(crashes({})).toEqual(['a0 faults: crash', 'a2 faults: crash', 'faults: crash', 'faults: crash']);
  });

  it('is tried only at the start if the chains are spared', () => {
    expect(crashes({ isSpared: ({ label }) => label.startsWith('a:') })).toEqual(['faults: crash']);
    expect(crashes({ isSpared: () => true })).toEqual([]);
  });

  it.each([true, false])('and a fault spare only the chains that are to be spared, with reductions %s', (reduce) => {
    const fallible = (name) => script(begin(), mayFail(notes(name)));
    const system = assemble(
      { a: fallible('a'), b: fallible('b') },
      ['a', 'b'].map((name) => onFacts(name, 'always')),
      { allowance: oneFault },
    );
    expect(
      searched(system, { reduce, interruptions: 0, isSpared: ({ label }) => label.startsWith('a:') }).suspected,
    ).toEqual(['b']);
  });
});

describe('a chain is cut', () => {
  const cuts = (parts) =>
    [...new Set(explored(parts, { interruptions: 1 }).moves.filter(isCut).map(told))]
      .filter((each) => each.startsWith('a0'))
      .sort();
  const a = script(begin(sets('before')), sets('after'));
  const other = (run) => script(begin(run));
  const send = (tx) => tx.atEnd('tail', () => write(tx, 'cache', 1));
  const deliver = (tx) => tx.atEnd('head', () => both(sets('cache', 0), sets('cached', read(tx, 'cached') + 1))(tx));
  const cache = {
    ...variable((pending) => (pending ? [{ ...step('part 0', deliver, 'fair', 10), isDelivery: true }] : [])),
    isChannel: true,
  };

  it.each([
    ['nowhere if nothing else is on offer', { a }, []],
    ['nowhere for a step that minds only what is put off', { a, b: other(reads('after')) }, []],
    ['nowhere for a step that minds only what has happened', { a, b: other(reads('before')) }, []],
    ['for a step that minds both', { a, b: other(both(reads('before'), reads('after'))) }, ['a0']],
    ['for two steps that mind one each', { a, b: other(reads('before')), c: other(reads('after')) }, ['a0']],
    [
      'for a step that minds an earlier call',
      { a: script(begin(sets('before')), nothing, sets('after')), b: other(both(reads('before'), reads('after'))) },
      ['a0 a1'],
    ],
    [
      'for a step that it has set off, and that minds what is put off',
      { a: script(begin(sets('b')), sets('after')), b: job(begin(reads('after'))) },
      ['a0'],
    ],
    ['nowhere for one that does not mind', { a: script(begin(sets('b')), sets('after')), b: job(begin()) }, []],
    [
      'nowhere for one that comes last',
      { a: script(begin(sets('b')), sets('after')), b: job({ role: 'last', ...begin(reads('after')) }) },
      [],
    ],
    [
      'for a step that minds what is put off, once it has set off another',
      { a: script(begin(sets('b')), sets('after')), b: job(begin()), c: other(reads('after')) },
      ['a0'],
    ],
    ['where two components could go on', { a: script(begin(sets('b')), nothing), b: job(nothing) }, ['a0']],
    ['before a step that could come last', { a: script(begin(), { role: 'last', run: nothing }) }, ['a0']],
    ['nowhere before a cache update that nobody reads', { a: script(begin(send), nothing, nothing), cache }, []],
    ['before one that it reads itself later on', { a: script(begin(send), nothing, reads('cached')), cache }, ['a0']],
    ['before one that a later chain reads', { a: script(begin(send), nothing, begin(reads('cached'))), cache }, ['a0']],
    [
      'before the second of two that a later chain reads, as the first comes with it',
      { a: script(begin(send), send, begin(reads('cached'))), cache },
      ['a0 cache0 a1'],
    ],
  ])('%s', (_, parts, expected) => {
    expect(cuts(parts)).toEqual(expected);
  });

  it('nowhere for what its own component could do instead', () => {
    const steps = [
      [step('part 0', sets('a'), 'fair', 30)],
      [step('go on', sets('a', 2)), step('give up', sets('a', 3), 'optional')],
    ];
    expect(cuts({ a: variable((at) => steps[at] ?? []) })).toEqual([]);
  });
});

it('a state that was met after a cut is explored again when it is met without one', () => {
  const { instants, space, start, runtime, read, offer } = staged(assemble({ a: script(nothing, nothing) }));
  const steps = new InstantSteps(space, { outside: true, idleTimers: new Map(), forgetsPhases: true });
  const graph = new InstantGraph(steps, instants.budget, start);
  const [joint] = new Chains(runtime).attempt(offer('a:'), read, false).joints;
  const cut = cutAfter(runtime, joint, read);
  expect([cut, cut, joint.move, cut].map((move) => graph.edgeBy(graph.start, move).to.index)).toEqual([1, 1, 2, 2]);
});

it('frees the states within an instant, and keeps those at rest', () => {
  const { instants, space, boot } = staged(assemble({ a: script(...Array(40).fill(nothing)) }));
  const [{ settled }] = instants.first(boot).endings;
  expect([space.view(settled.state).peek('a').context.value, space.vectors.mark < 6]).toEqual([40, true]);
});
