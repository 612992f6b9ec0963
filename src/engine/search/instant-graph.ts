import type { Budget } from '../budget.js';
import type { Attempt, Move } from '../moves.js';
import type { Position, Space } from '../space.js';
import type { State } from '../vectors.js';

export interface StepEdge {
  readonly move: Move;
  readonly to: InstantNode;
}

export interface InstantNode extends Position {
  readonly edges: StepEdge[];
  /** The actors that have a step which must be taken. None: the instant can end here. Undefined until expanded. */
  obliged?: readonly number[];
}

/** The states of one instant, and all that its steps read and wrote. */
export class InstantGraph {
  readonly nodes = new Map<State, InstantNode>();
  readonly start: InstantNode;
  readonly reads = new Set<number>();
  readonly writes = new Set<number>();
  /** Whether something from outside, such as a fault, was on offer. */
  open = false;
  private readonly noted = new Set<Attempt>();

  constructor(
    readonly space: Space,
    readonly budget: Budget,
    start: Position,
    /** Whether to take what is on offer from outside. */
    private readonly outside: boolean,
  ) {
    this.start = this.nodeOf(start);
  }

  /** Tries the node's steps. What is optional once nothing else is left belongs to the next instant. */
  attempts(node: InstantNode): Attempt[] {
    const offers = this.space.offers(node);
    const attempts = offers.flatMap((offer) => (offer.role === 'last' ? [] : [this.attempt(node, offer)]));
    const obliges = ({ moves }: Attempt): boolean => moves.some(({ optional }) => !optional);
    for (const offer of offers) {
      if (offer.role === 'last' && !attempts.some(obliges)) attempts.push(this.attempt(node, offer));
    }
    node.obliged = attempts.filter(obliges).map(({ offer }) => offer.actor);
    return node.obliged.length > 0 || node === this.start ? attempts : [];
  }

  movesOf({ moves }: Attempt): readonly Move[] {
    return this.outside ? moves : moves.filter((move) => !this.isFromOutside(move));
  }

  /** An idle timer that happens to be due is optional too, but needs nobody's help. */
  isFromOutside({ optional, offer }: Move): boolean {
    return optional && this.space.slots.at(offer.actor).kind !== 'timer';
  }

  follow(node: InstantNode, move: Move): InstantNode {
    const to = this.nodeOf(this.space.take(node, move));
    node.edges.push({ move, to });
    this.budget.transitions++;
    return to;
  }

  /** Every order, breadth first. */
  exploreFully(): void {
    for (const node of this.nodes.values()) {
      node.edges.length = 0;
      for (const attempt of this.attempts(node)) for (const move of this.movesOf(attempt)) this.follow(node, move);
    }
  }

  private attempt(node: InstantNode, offer: Attempt['offer']): Attempt {
    const attempt = this.space.attempt(node.state, offer);
    if (!this.noted.has(attempt)) {
      this.noted.add(attempt);
      this.open ||= attempt.moves.some((move) => this.isFromOutside(move));
      for (const slot of attempt.reads) this.reads.add(slot);
      for (const move of this.movesOf(attempt)) for (const slot of move.writes.keys()) this.writes.add(slot);
    }
    return attempt;
  }

  private nodeOf({ state, actors }: Position): InstantNode {
    let node = this.nodes.get(state);
    if (!node) {
      this.budget.countState();
      node = { state, actors, edges: [], obliged: undefined };
      this.nodes.set(state, node);
    }
    return node;
  }
}
