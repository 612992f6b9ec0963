import type { Budget } from '../budget.js';
import { MAYBE, RUNNING, timerState } from '../state/timer-states.js';
import type { State } from '../state/vectors.js';
import type { Attempt, Move, Offer } from '../step/moves.js';
import type { Position, Space } from '../step/space.js';
import { attemptFused, type Hurries } from './reductions/fuse.js';

export interface StepEdge {
  readonly move: Move;
  readonly to: InstantNode;
}

export interface InstantNode extends Position {
  edges: readonly StepEdge[];
  /** The actors that have a step which must be taken. None: the instant can end here. Undefined until expanded. */
  obliged?: readonly number[];
}

/** An idle timer that may be due, and what its instant touches when nothing else happens. */
export interface IdleTimer {
  readonly period: number;
  readonly moves: readonly Move[];
  readonly reads: ReadonlySet<number>;
  readonly writes: ReadonlySet<number>;
}

export interface InstantOptions {
  /** Whether to take what is on offer from outside, such as faults. */
  readonly outside: boolean;
  /** By slot. */
  readonly idleTimers?: ReadonlyMap<number, IdleTimer>;
  /** An idle timer that is armed for its period again is left as it was, and if its firing did nothing, as if unfired. */
  readonly forgetsPhases?: boolean;
  readonly fuses?: boolean;
  readonly hurries?: Hurries;
}

export const obliges = ({ moves }: Attempt): boolean => moves.some(({ optional }) => !optional);

/** The states of one instant, and all that its steps read and wrote. */
export class InstantGraph {
  readonly nodes = new Map<State, InstantNode>();
  readonly start: InstantNode;
  readonly idleTimers: ReadonlyMap<number, IdleTimer>;
  readonly reads = new Set<number>();
  readonly writes = new Set<number>();
  /** Whether something from outside was on offer. */
  open = false;
  private readonly noted = new Set<Attempt>();
  private readonly expanded = new Set<InstantNode>();

  constructor(
    readonly space: Space,
    readonly budget: Budget,
    start: Position,
    private readonly options: InstantOptions,
  ) {
    this.idleTimers = options.idleTimers ?? new Map();
    this.start = this.nodeOf(start);
  }

  movesOf({ moves }: Attempt): readonly Move[] {
    return this.options.outside ? moves : moves.filter((move) => !this.isFromOutside(move));
  }

  /** An idle timer that happens to be due is optional too, but needs nobody's help. */
  isFromOutside({ optional, offer }: Move): boolean {
    return optional && !this.idleTimers.has(offer.actor);
  }

  successor(node: InstantNode, move: Move): InstantNode {
    let position = this.space.take(node, move);
    for (const [slot, value] of this.options.forgetsPhases ? move.writes : []) {
      const idle = this.idleTimers.get(slot);
      if (!idle || timerState(value).latest !== idle.period) continue;
      // A fused step reads no stale cache, so doing it again can't pile up writes.
      const mayFire = this.options.fuses || idle.moves.includes(move);
      position = this.space.withTimers(position, [[slot, mayFire ? MAYBE : RUNNING]]);
    }
    this.budget.transitions++;
    return this.nodeOf(position);
  }

  /** Every order, breadth first. */
  exploreFully(): void {
    for (const node of this.nodes.values()) {
      if (this.expanded.has(node)) continue;
      node.edges = this.edgesOf(node, this.attempts(node));
      this.expanded.add(node);
    }
  }

  /** `last` steps don't wait for a livelock to end. Says whether that lets any happen in these states. */
  admitLastSteps(nodes: readonly InstantNode[]): boolean {
    const grown = nodes.filter((node) => {
      const waiting = node.offers.filter(({ role, actor }) => role === 'last' && !node.obliged?.includes(actor));
      const attempts = waiting.map((offer) => this.attempt(node, offer)).filter(obliges);
      node.obliged = [...(node.obliged ?? []), ...attempts.map(({ offer }) => offer.actor)];
      node.edges = [...node.edges, ...this.edgesOf(node, attempts)];
      return attempts.length > 0;
    });
    return grown.length > 0;
  }

  private edgesOf(node: InstantNode, attempts: readonly Attempt[]): StepEdge[] {
    return attempts.flatMap((each) => this.movesOf(each)).map((move) => ({ move, to: this.successor(node, move) }));
  }

  /** Only the opposite of the default order, in which news travels slowest, but with all that is optional on its way. */
  exploreContrarily(): void {
    for (const node of this.nodes.values()) {
      const attempts = this.attempts(node);
      const last = attempts.findLast(obliges);
      const taken = attempts.filter((each) => each === last || !obliges(each));
      node.edges = this.edgesOf(node, taken);
    }
  }

  attempt(node: InstantNode, offer: Offer): Attempt {
    const { space } = this;
    const attempt = this.options.fuses
      ? attemptFused(space.runtime, offer, (slot) => space.read(node.state, slot), this.options.hurries)
      : space.attempt(node.state, offer);
    if (!this.noted.has(attempt)) {
      this.noted.add(attempt);
      space.attempted?.add(attempt);
      this.open ||= attempt.moves.some((move) => this.isFromOutside(move));
      for (const slot of attempt.reads) this.reads.add(slot);
      for (const move of this.movesOf(attempt)) for (const slot of move.touched) this.writes.add(slot);
    }
    return attempt;
  }

  /** What is optional once nothing else is left belongs to the next instant. */
  private attempts(node: InstantNode): Attempt[] {
    const { offers } = node;
    const attempts = offers.flatMap((offer) => (offer.role === 'last' ? [] : [this.attempt(node, offer)]));
    for (const offer of offers) {
      if (offer.role === 'last' && !attempts.some(obliges)) attempts.push(this.attempt(node, offer));
    }
    node.obliged = attempts.filter(obliges).map(({ offer }) => offer.actor);
    return node.obliged.length > 0 || node === this.start ? attempts : [];
  }

  private nodeOf({ state, offers }: Position): InstantNode {
    let node = this.nodes.get(state);
    if (!node) {
      this.budget.countStates();
      node = { state, offers, edges: [], obliged: undefined };
      this.nodes.set(state, node);
    }
    return node;
  }
}
