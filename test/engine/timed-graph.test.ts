import { describe, expect, it } from 'vitest';
import { createMachine, raise } from 'xstate';
import { KEEPS_EARLIER } from '../../src/engine/effects.js';
import { drifts, TimedGraph } from '../../src/engine/search/timed-graph.js';
import { searched, staged } from './searched.js';
import {
  alarm,
  assemble,
  clock,
  is,
  job,
  lasting,
  mayFail,
  never,
  nothing,
  oneFault,
  onFacts,
  optional,
  poller,
  read,
  script,
  sets,
  spinning,
  window,
} from './small-system.js';

function graphOf(parts, options = {}, properties = []) {
  const { instants, boot, budget } = staged(assemble(parts, properties, { allowance: oneFault }), {
    maxStates: 3000,
    ...options,
  });
  const graph = new TimedGraph(instants);
  graph.boot(boot);
  for (const node of graph.nodes) graph.expand(node);
  const timerIn = (node, timer) =>
    `${timer.owner.address} ${drifts(node, timer) ? 'drifts' : node.zone.upper(timer.index)}`;
  /** Each node, by the most time that is left on its timers. */
  const nodes = graph.nodes.map((node) => node.settled.timers.map((timer) => timerIn(node, timer)).join(', '));
  const edges = graph.nodes.map((node) => node.edges.map(({ to }) => graph.nodes.indexOf(to)).join());
  return { graph, nodes, edges, budget };
}

const once = (delay) => clock(['before', delay], ['after']);
const ticking = (every) => clock(['on', every]);

describe('time passes', () => {
  it('to each set of timers that can be due first', () => {
    expect(graphOf({ a: once(10), b: window(5, 20) })).toMatchObject({
      nodes: ['a 10, b 20', '', 'b 10', 'a 5'],
      edges: ['1,2,3', '1', '1', '1'],
    });
  });

  it('along no edge that needs help, though what that leads to is explored', () => {
    const { graph, edges } = graphOf({
      a: ticking(10),
      fault: script(optional((tx) => (read(tx, 'x') ? nothing() : tx.refuse()))),
      b: alarm(5, sets('x')),
    });
    expect([graph.bootEdges.length, new Set(graph.nodes.map(({ settled }) => settled)).size, edges[0]]).toEqual([
      1,
      3,
      '1',
    ]);
  });

  it('until a livelock ends by itself, which it may at any moment', () => {
    const parts = { a: spinning((value) => [[1], [0, 2], []][value]), time: once(10) };
    const { nodes } = graphOf(parts, { passesLivelocks: true });
    const { graph } = graphOf(parts, { passesLivelocks: true });
    expect(
      graph.nodes
        .filter(({ settled, parent }) => !settled.livelock && parent.from?.settled.livelock && parent.due.length === 0)
        .map((node) => nodes[graph.nodes.indexOf(node)]),
    ).toEqual(['time 10']);
  });
});

describe('an idle timer', () => {
  const poll = poller(10, nothing);

  it('is left out of the zone, and bounded by its period once it matters', () => {
    const parts = { poll: poller(10, (tx) => (is(tx, 'time', 'after') ? 'stuck' : undefined)), time: once(95) };
    expect(new Set(graphOf(parts).nodes)).toEqual(new Set(['poll drifts, time 95', 'poll 10', '']));
  });

  it('is on time at first, if phases are kept, and drifts from then on', () => {
    const { graph, nodes, edges } = graphOf({ a: poll, b: poller(15, nothing) }, { keepPhases: true });
    expect(graph.nodes.map(({ parent }) => parent.due.map(({ owner }) => owner.address).join())).toEqual([
      '',
      'a',
      'b',
    ]);
    expect({ nodes, edges }).toEqual({
      nodes: ['a 10, b 15', 'a drifts, b 5', 'a drifts, b drifts'],
      edges: ['0,1', '1,2', '2'],
    });
  });

  it('drifts on past an instant, unless that arms it afresh', () => {
    const last = (run) => graphOf({ poll, time: alarm(95, run) }, { keepPhases: true }).nodes.slice(2);
    expect([last(nothing), last((tx) => tx.start('poll'))]).toEqual([['poll drifts'], ['poll 10', 'poll drifts']]);
  });

  it('stays exact until it has fired, if it was armed for longer than its period', () => {
    const states = {
      set: {
        entry: raise({ type: 'ring' }, { id: 'bell', delay: 50 }),
        on: { ring: { actions: raise({ type: 'ring' }, { id: 'bell', delay: 10 }) } },
      },
    };
    const a = { machine: createMachine({ initial: 'set', states }) };
    expect(graphOf({ a, b: once(20) }).nodes).toEqual(['a 50, b 20', 'a 30', 'a drifts']);
    const [first] = graphOf({ a, poll }).graph.nodes;
    expect(Array.from(first.idle.keys(), ({ owner }) => owner.address)).toEqual(['poll']);
  });

  it('has an instant of its own only while a fault can strike it', () => {
    const parts = { poll: poller(10, mayFail(sets('x'))) };
    const transitions = (more, options = {}) => graphOf({ ...parts, ...more }, options).budget.transitions;
    const unharmed = transitions({ poll });
    expect([
      graphOf(parts).nodes.length,
      transitions({}, { isUndisturbed: true }),
      transitions({ a: script(sets('faults')) }),
    ]).toEqual([2, unharmed, unharmed + 1]);
  });

  it('joins an instant only if it can be due by then, where phases are kept', () => {
    const seen = (delay) => {
      const parts = {
        poll: poller(10, (tx) => void (read(tx, 'blink') && tx.note({ kind: 'seen' }))),
        time: alarm(delay, sets('blink')),
        blink: job(nothing),
      };
      return searched(assemble(parts, [onFacts('seen', 'always')]), { keepPhases: true }).suspected;
    };
    expect([9, 10].map(seen)).toEqual([[], ['seen']]);
  });

  it('is due within its period or its new delay, whichever is less, when it is armed again', () => {
    const arm = (delay) => raise({ type: 'ring' }, { id: `${KEEPS_EARLIER}bell`, delay });
    const bell = (delay) => {
      const states = {
        idle: { entry: arm(10), on: { ring: { actions: arm(10) }, again: { target: 'keen', actions: arm(delay) } } },
        keen: { on: { ring: 'rung' } },
        rung: {},
      };
      return { machine: createMachine({ initial: 'idle', states }) };
    };
    const bounds = (delay) =>
      new Set(
        graphOf({ bell: bell(delay), time: alarm(95, (tx) => tx.send('bell', { type: 'again' })) }).nodes.slice(1),
      );
    expect([bounds(4), bounds(50)]).toEqual([new Set(['bell 4', '']), new Set(['bell 10', ''])]);
  });

  it('can overlap with another, for a property of every state', () => {
    const bothAwake = { ...never((view) => is(view, 'a', 'looking') && is(view, 'b', 'looking')), everyStep: true };
    expect(searched(assemble({ a: poll, b: poll }, [bothAwake])).suspected).toEqual(['safe']);
  });
});

describe('a state that is met at many times', () => {
  const stays = (at, value) => lasting((view) => (is(view, at, value) ? 'bad' : 'ok'));

  it('forgets how much of a window is left, unless phases are kept', () => {
    const parts = { tick: ticking(1), outage: window(100, 200) };
    const { nodes, graph } = graphOf(parts);
    expect([nodes.length, nodes.slice(15, 18), graph.hasMerged]).toEqual([
      19,
      ['outage 185, tick 1', 'outage 200, tick 1', 'tick 1'],
      false,
    ]);
    expect(graphOf(parts, { keepPhases: true }).nodes.length).toBeGreaterThan(200);
  });

  it('forgets nothing of a timer that has no window, or is not running', () => {
    const { nodes } = graphOf({ tick: ticking(10), early: window(1, 2), far: once(300) });
    expect([nodes.length, nodes.at(-2)]).toEqual([32, 'far 10, tick 10']);
  });

  it('brings far deadlines near, if zones may merge, and leaves near ones exact', () => {
    const merged = (far) => graphOf({ tick: ticking(10), far: once(far) }, { mergesZones: true });
    expect([240, 250, 1e9].map((far) => merged(far).graph.hasMerged)).toEqual([false, true, true]);
    expect(merged(1e9).nodes.length).toBeLessThan(25);
  });

  it.each([
    ['a window', window(100, 200), {}],
    ['a far deadline', once(1e6), { mergesZones: true }],
  ])('does not put off %s for ever', (_, time, options) => {
    const suspected = (state) =>
      searched(assemble({ tick: ticking(1), time }, [stays('time', state)]), options).suspected;
    expect(['before', 'after'].map(suspected)).toEqual([[], ['live']]);
  });
});

it('a zone stands for one within it only if zones may merge', () => {
  const parts = { a: window(0, 10), b: window(0, 10), c: once(30) };
  const [exact, merged] = [false, true].map((mergesZones) => graphOf(parts, { mergesZones }));
  expect([exact.graph.hasMerged, merged.graph.hasMerged, merged.nodes.length < exact.nodes.length]).toEqual([
    false,
    true,
    true,
  ]);
});
