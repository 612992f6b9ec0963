import type { Move } from '../step/moves.js';
import type { InstantGraph, InstantNode } from './instant-graph.js';
import { movesIn } from './reductions/chains.js';

/** For each node a short path, with as little help from outside as possible. */
export class Routes {
  /** The nodes that can be reached, the least disturbed first. */
  readonly nodes: InstantNode[] = [];
  /** How many of them need no help. */
  readonly undisturbed: number;
  private readonly parents: (InstantNode | undefined)[];
  private readonly moves: (Move | undefined)[];

  constructor(private readonly graph: InstantGraph) {
    this.parents = new Array(graph.nodes.length).fill(undefined);
    this.moves = new Array(graph.nodes.length).fill(undefined);
    this.nodes.push(graph.start);
    this.spread(0);
    this.undisturbed = this.nodes.length;
    for (let from = 0, to = this.nodes.length; from < to; [from, to] = [to, this.nodes.length]) {
      for (let at = from; at < to; at++) this.follow(this.nodes[at] as InstantNode, true);
      this.spread(to);
    }
  }

  movesTo(node: InstantNode): Move[] {
    const moves: Move[] = [];
    for (let at = node; at !== this.graph.start; at = this.parents[at.index] as InstantNode)
      moves.push(this.moves[at.index] as Move);
    return moves.reverse().flatMap(movesIn);
  }

  private spread(from: number): void {
    for (let at = from; at < this.nodes.length; at++) this.follow(this.nodes[at] as InstantNode, false);
  }

  private follow(node: InstantNode, isFromOutside: boolean): void {
    const { graph, parents } = this;
    for (const { move, to } of node.edges) {
      if (parents[to.index] || to === graph.start || graph.isFromOutside(move) !== isFromOutside) continue;
      parents[to.index] = node;
      this.moves[to.index] = move;
      this.nodes.push(to);
    }
  }
}
