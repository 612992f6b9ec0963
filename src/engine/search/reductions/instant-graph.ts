import type { Budget } from '../../budget.js';
import { MAYBE } from '../../state/timer-states.js';
import { patchOf, type State } from '../../state/vectors.js';
import type { Move } from '../../step/moves.js';
import type { Position, Space } from '../../step/space.js';
import { type Breach, breachesBy, type Explored } from '../explored.js';
import type { InstantSteps, Place } from '../instant-steps.js';
import { isCut } from './chains.js';

export interface StepEdge {
  readonly move: Move;
  readonly to: InstantNode;
}

export interface InstantNode extends Position, Place {
  state: State;
  /** Its place among the graph's nodes. */
  readonly index: number;
  /** How many chains were cut on the way here. */
  readonly cuts: number;
  edges: StepEdge[];
  isAtRest: boolean;
}

/** The states of one instant that a reduced search reaches, and the steps that it has chosen in each. */
export class InstantGraph implements Explored {
  readonly space: Space;
  readonly nodes: InstantNode[] = [];
  readonly start: InstantNode;
  /** The counter families that its steps may have renumbered. */
  readonly families = new Set<number>();
  readonly slotsAtFirst: number;
  /** For each state, the node that has it with the fewest cuts. */
  private readonly byState = new Map<State, InstantNode>();
  private readonly mark: number;

  constructor(
    readonly steps: InstantSteps,
    readonly budget: Budget,
    start: Position,
  ) {
    this.space = steps.space;
    this.slotsAtFirst = this.space.slots.all.length;
    this.mark = this.space.vectors.mark;
    this.start = this.add(start, 0);
  }

  get size(): number {
    return this.nodes.length;
  }

  get rests(): number[] {
    return this.nodes.filter(({ isAtRest }) => isAtRest).map(({ index }) => index);
  }

  get breaches(): Breach[] {
    const breaches: Breach[] = [];
    for (const { index, edges } of this.nodes)
      for (const { move } of edges) if (move.marks.length > 0) breaches.push(...breachesBy(move, index));
    return breaches;
  }

  eachStep(node: number, visit: (move: Move, to: number) => void): void {
    for (const { move, to } of (this.nodes[node] as InstantNode).edges) visit(move, to.index);
  }

  stateOf(node: number): State {
    return (this.nodes[node] as InstantNode).state;
  }

  edgeBy(node: InstantNode, move: Move): StepEdge {
    const { space } = this;
    for (const family of move.families) this.families.add(family);
    for (const family of move.restarts) this.families.add(family);
    const timers = this.steps.leftUnfired(move);
    const after = space.after(node.state, move);
    const state = timers.length > 0 ? space.vectors.apply(after, patchOf(timers.map((slot) => [slot, MAYBE]))) : after;
    const cuts = node.cuts + Number(isCut(move));
    const known = this.byState.get(state);
    this.budget.transitions++;
    // A state that was reached with fewer cuts has all the futures of this one.
    return { move, to: known && known.cuts <= cuts ? known : this.add(known ?? space.moved(node, state), cuts) };
  }

  /** Frees the states within the instant. Only the start, and the nodes at rest, keep theirs. */
  forgetInnerStates(): void {
    const atRest = this.nodes.filter(({ isAtRest }) => isAtRest);
    const kept = atRest.map(({ state }) => state);
    for (const [index, state] of this.space.vectors.forgetSince(this.mark, this.start.state, kept).entries())
      (atRest[index] as InstantNode).state = state;
  }

  private add({ state, offers }: Position, cuts: number): InstantNode {
    const { space, nodes } = this;
    this.budget.countStates();
    const read = (slot: number): number => space.read(state, slot);
    const isSpent = space.isSpent(state);
    const node = { index: nodes.length, state, offers, read, cuts, isSpent, edges: [], isAtRest: false };
    this.byState.set(state, node);
    nodes.push(node);
    return node;
  }
}
