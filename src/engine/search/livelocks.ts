import { memoizeByValue } from '../collections.js';
import { endInLivelock } from '../step/loops.js';
import type { Move } from '../step/moves.js';
import type { Settled } from '../step/space.js';
import { isUnsafe, violationKey } from '../violation.js';
import { badLoops, fairComponents, type LoopGraph } from './bad-loops.js';
import { weakFairness } from './graph.js';
import type { Exit } from './instant.js';
import type { EveryOrder } from './packed/every-order.js';

interface StepEdge {
  readonly move: Move;
  readonly to: number;
}

type Loops = LoopGraph<number, StepEdge>;

/** The steps that must be taken among these nodes, which are in ascending order. */
export function loopGraphOf(orders: EveryOrder, nodes: readonly number[]): Loops {
  const members = new Set(nodes);
  const obligedIn = memoizeByValue((node: number): StepEdge[] => {
    const edges: StepEdge[] = [];
    orders.eachStep(node, (move, to) => move.optional || edges.push({ move, to }));
    return edges;
  });
  const edgesOf = memoizeByValue((node: number): StepEdge[] =>
    obligedIn(node).flatMap(({ move, to }) => (members.has(to) ? { move: orders.monitored(move, to), to } : [])),
  );
  const actorOf = ({ move }: StepEdge): number => move.offer.actor;
  return {
    nodes,
    edgesOf,
    verdictsOf: (node) => orders.steps.space.judge({ state: orders.stateOf(node) }, true),
    marksOf: ({ move }) => move.marks,
    fairness: (component, edgesWithin) => {
      const edges = [...component].flatMap(edgesWithin);
      const isObliged = (node: number, actor: number): boolean =>
        obligedIn(node).some((edge) => actorOf(edge) === actor);
      const wants = weakFairness(new Set([...component].flatMap(obligedIn).map(actorOf)), actorOf, isObliged);
      return wants.every((wanted) => edges.some(wanted)) ? wants : undefined;
    },
  };
}

/**
 * The ways for an instant to end without coming to rest: for each livelock one cycle, and one more for each violation
 * or timer that this cycle would hide.
 */
export function livelocksIn(orders: EveryOrder, from: Settled): Exit[] {
  const { space } = orders.steps;
  const exit = (node: number, cycle: readonly StepEdge[]): Exit => {
    const lap = cycle.map(({ move, to }) => ({ move, state: orders.stateOf(to) }));
    return { node, outcome: endInLivelock(space, from, orders.stateOf(node), lap) };
  };
  // Any state of a livelock leads to all its others, so one stands for them. It is the same one in every instant.
  const settledIn = memoizeByValue((node: number): number => space.end(from, orders.stateOf(node)).settled.state);
  const within = (loops: Loops): Exit[] =>
    fairComponents(loops).flatMap((component) => {
      const entry = component.nodes.reduce((least, node) => (settledIn(least) <= settledIn(node) ? least : node));
      const first = exit(entry, component.cycle(entry));
      const { livelock, held } = first.outcome.settled;
      const shown = new Set(livelock?.verdicts.map(violationKey));
      const inner = { ...loops, nodes: component.nodes, edgesOf: component.edgesOf };
      const worse = badLoops(inner).filter((loop) => !shown.has(violationKey(loop)));
      const breaksMore = (node: number): boolean => {
        const before = shown.size;
        for (const verdict of space.judge({ state: orders.stateOf(node) }, false))
          if (isUnsafe(verdict) && !verdict.property.everyStep) shown.add(violationKey(verdict));
        return shown.size > before;
      };
      const sparing = (timer: number): Loops => ({
        ...inner,
        edgesOf: (node) => inner.edgesOf(node).filter(({ move }) => !move.stops.includes(timer)),
      });
      const stopped = held.filter((timer) => livelock?.steps.some(({ move }) => move.stops.includes(timer)));
      return [
        first,
        ...worse.map((loop) => exit(loop.entry, loop.cycle())),
        ...component.nodes.filter(breaksMore).map((node) => exit(node, component.cycle(node))),
        ...stopped.map(sparing).flatMap(within),
      ];
    });
  const nodes = orders.inLivelocks();
  return nodes.length > 0 ? within(loopGraphOf(orders, nodes)) : [];
}
