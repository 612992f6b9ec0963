import type { Move } from '../step/moves.js';
import { type Explored, UNEXPLORED } from './explored.js';
import { movesIn } from './reductions/chains.js';

/** The way to each node of an instant. */
export interface Routes {
  /** Lower for a better way. It is negative if there is none. */
  rankOf(node: number): number;
  /** Whether the way needs help from outside. */
  isDisturbed(node: number): boolean;
  movesTo(node: number): Move[];
}

export interface Hop {
  readonly from: number;
  readonly move: Move;
}

/** The single moves from the start, given the last hop to each node. */
export function movesBy(hopTo: (node: number) => Hop, node: number): Move[] {
  const chains: Move[] = [];
  for (let at = node; at !== 0; at = hopTo(at).from) chains.push(hopTo(at).move);
  const moves: Move[] = [];
  for (const chain of chains.reverse()) for (const move of movesIn(chain)) moves.push(move);
  return moves;
}

/** For each node a short way, with as little help from outside as possible. */
export function leastDisturbed(explored: Explored): Routes {
  const nodes = [0];
  const ranks: number[] = new Array(explored.size).fill(-1);
  const hops: Hop[] = new Array(explored.size);
  const reach = (to: number, hop: Hop): void => {
    if (ranks[to] !== -1) return;
    ranks[to] = nodes.push(to) - 1;
    hops[to] = hop;
  };
  let from = 0;
  let helped: [number, Hop][] = [];
  const follow = (move: Move, to: number): void => {
    if (to === UNEXPLORED || ranks[to] !== -1) return;
    if (explored.steps.isFromOutside(move)) helped.push([to, { from, move }]);
    else reach(to, { from, move });
  };
  ranks[0] = 0;
  let undisturbed = 0;
  for (let next = 0; next < nodes.length; helped = []) {
    for (; next < nodes.length; next++) {
      from = nodes[next] as number;
      explored.eachStep(from, follow);
    }
    undisturbed ||= nodes.length;
    for (const [to, hop] of helped) reach(to, hop);
  }
  return {
    rankOf: (node) => ranks[node] as number,
    isDisturbed: (node) => (ranks[node] as number) >= undisturbed,
    movesTo: (node) => movesBy((at) => hops[at] as Hop, node),
  };
}
