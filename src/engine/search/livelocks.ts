import { endInLivelock } from '../step/loops.js';
import type { InstantOutcome, Settled } from '../step/space.js';
import { violationKey } from '../violation.js';
import { badLoops, type FairComponent, fairComponents, type LoopGraph } from './bad-loops.js';
import { weakFairness } from './graph.js';
import type { InstantGraph, InstantNode, StepEdge } from './instant-graph.js';

type Loops = LoopGraph<InstantNode, StepEdge>;

/** A way for an instant to end without coming to rest: from `entry` on, a fair cycle of steps repeats. */
export interface LivelockEnding {
  readonly entry: InstantNode;
  readonly outcome: InstantOutcome;
}

/** Weak fairness: each actor takes a step in the cycle, or has none to take somewhere in it. */
function loopGraphOf(graph: InstantGraph, nodes: readonly InstantNode[]): Loops {
  return {
    nodes,
    edgesOf: (node) => node.edges.filter(({ move }) => !move.optional),
    verdictsOf: (node) => graph.space.judge(node, true),
    marksOf: ({ move }) => move.marks,
    fairness: (component, edgesOf) => {
      const edges = [...component].flatMap(edgesOf);
      const wants = weakFairness<InstantNode, StepEdge>(
        new Set([...component].flatMap(({ obliged }) => obliged ?? [])),
        ({ move }) => move.offer.actor,
        ({ obliged = [] }, actor) => obliged.includes(actor),
      );
      return wants.every((wanted) => edges.some(wanted)) ? wants : undefined;
    },
  };
}

/** Explores on wherever a livelock would keep a `last` step waiting for ever. */
export function explorePastLivelocks(graph: InstantGraph): void {
  const inLivelocks = (): InstantNode[] =>
    fairComponents(loopGraphOf(graph, graph.nodes)).flatMap(({ nodes }) => nodes);
  while (graph.admitLastSteps(inLivelocks())) graph.exploreFully();
}

/** Any state of a livelock leads to all its others, so one stands for them. It is the same one in every instant. */
function entryOf({ space }: InstantGraph, from: Settled, { nodes }: FairComponent<InstantNode, StepEdge>): InstantNode {
  const states = nodes.map(({ state }) => space.end(from, state).settled.state);
  return nodes[states.indexOf(states.reduce((least, state) => Math.min(least, state)))] as InstantNode;
}

/** For each livelock one cycle, and one more for each violation or timer that this cycle would hide. */
export function livelocksIn(graph: InstantGraph, from: Settled, nodes: readonly InstantNode[]): LivelockEnding[] {
  const ending = (entry: InstantNode, cycle: readonly StepEdge[]): LivelockEnding => {
    const lap = cycle.map(({ move, to }) => ({ move, state: to.state }));
    return { entry, outcome: endInLivelock(graph.space, from, entry.state, lap) };
  };
  const within = (loops: Loops): LivelockEnding[] =>
    fairComponents(loops).flatMap((component) => {
      const entry = entryOf(graph, from, component);
      const first = ending(entry, component.cycle(entry));
      const { livelock, held } = first.outcome.settled;
      const shown = new Set(livelock?.verdicts.map(violationKey));
      const inner = { ...loops, nodes: component.nodes, edgesOf: component.edgesOf };
      const worse = badLoops(inner).filter((loop) => !shown.has(violationKey(loop)));
      const sparing = (timer: number): Loops => ({
        ...inner,
        edgesOf: (node) => inner.edgesOf(node).filter(({ move }) => !move.stops.includes(timer)),
      });
      const stopped = held.filter((timer) => livelock?.steps.some(({ move }) => move.stops.includes(timer)));
      return [first, ...worse.map((loop) => ending(loop.entry, loop.cycle())), ...stopped.map(sparing).flatMap(within)];
    });
  return within(loopGraphOf(graph, nodes));
}
