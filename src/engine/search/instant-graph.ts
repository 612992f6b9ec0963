import type { Budget } from '../budget.js';
import { MAYBE, timerState } from '../state/timer-states.js';
import { patchOf, type State } from '../state/vectors.js';
import type { Attempt, Move, Offer, Sparing } from '../step/moves.js';
import type { Position, Space } from '../step/space.js';
import { type ChainAttempt, type Chains, isCut, type Link, movesIn, singlesIn } from './reductions/chains.js';
import { placesToCut } from './reductions/cuts.js';
import type { Footprints } from './reductions/footprints.js';

export interface StepEdge {
  readonly move: Move;
  readonly to: InstantNode;
}

export interface InstantNode extends Position {
  state: State;
  /** Its place among the graph's nodes. */
  readonly index: number;
  /** How many chains were cut on the way here. */
  readonly cuts: number;
  /** Whether nothing more can come from outside. */
  readonly isSpent: boolean;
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
  /** What stubborn sets learnt of it. */
  readonly footprints?: Footprints;
}

/** Steps are taken in chains, of which so many may be cut in an instant. */
export interface Level {
  readonly chains: Chains;
  readonly interruptions: number;
  readonly isSpared?: Sparing;
}

export interface InstantOptions {
  /** Whether to take what is on offer from outside, such as faults. */
  readonly outside: boolean;
  /** By slot. */
  readonly idleTimers?: ReadonlyMap<number, IdleTimer>;
  /** An idle timer whose firing did nothing is left as if unfired, and so is one that keeps its earlier deadline. */
  readonly forgetsPhases?: boolean;
  /** Without it, single steps come in every order. */
  readonly level?: Level;
}

const NO_EDGES: readonly StepEdge[] = [];

export const obliges = ({ moves }: Attempt): boolean => moves.some(({ optional }) => !optional);

/** The states of one instant, and all that its steps read and wrote. */
export class InstantGraph {
  readonly nodes: InstantNode[] = [];
  readonly start: InstantNode;
  readonly idleTimers: ReadonlyMap<number, IdleTimer>;
  readonly level: Level | undefined;
  /** The counter families that its steps may have renumbered. */
  readonly families = new Set<number>();
  readonly slotsAtFirst: number;
  /** Whether a step was tried without what could come in from outside. */
  private open = false;
  /** For each state, the node that has it with the fewest cuts. */
  private readonly byState = new Map<State, InstantNode>();
  private readonly attempted = new Set<Attempt>();
  private expanded = 0;
  private readonly mark: number;

  constructor(
    readonly space: Space,
    readonly budget: Budget,
    start: Position,
    private readonly options: InstantOptions,
  ) {
    this.idleTimers = options.idleTimers ?? new Map();
    this.level = options.level;
    this.slotsAtFirst = space.slots.all.length;
    this.mark = space.vectors.mark;
    this.start = this.add(start, 0);
  }

  movesOf({ moves }: Attempt): readonly Move[] {
    return this.options.outside ? moves : moves.filter((move) => !this.isFromOutside(move));
  }

  /** An idle timer that happens to be due is optional too, but needs nobody's help. */
  isFromOutside(move: Move): boolean {
    return move.optional && movesIn(move).some(({ optional, offer }) => optional && !this.idleTimers.has(offer.actor));
  }

  successor(node: InstantNode, move: Move): InstantNode {
    const { space } = this;
    const timers: [slot: number, value: number][] = [];
    const cuts = node.cuts + Number(isCut(move));
    for (const [slot, idle] of this.options.forgetsPhases ? this.idleTimers : []) {
      const value = move.writes.get(slot);
      if (value === undefined || timerState(value).latest !== idle.period) continue;
      const didNothing = this.level ? move.writes.size === 1 : idle.moves.includes(move);
      if (didNothing || timerState(value).phase === 'sooner') timers.push([slot, MAYBE]);
    }
    for (const family of move.families) this.families.add(family);
    for (const family of move.restarts) this.families.add(family);
    const after = space.after(node.state, move);
    const state = timers.length > 0 ? space.vectors.apply(after, patchOf(timers)) : after;
    this.budget.transitions++;
    const known = this.byState.get(state);
    // A state that was reached with fewer cuts has all the futures of this one.
    return known && known.cuts <= cuts ? known : this.add(known ?? space.moved(node, state), cuts);
  }

  /** Frees the states within the instant. Only the start, and the nodes at rest, keep theirs. */
  forgetInnerStates(): void {
    const atRest = this.nodes.filter(({ obliged }) => obliged?.length === 0);
    const kept = atRest.map(({ state }) => state);
    for (const [index, state] of this.space.vectors.forgetSince(this.mark, this.start.state, kept).entries())
      (atRest[index] as InstantNode).state = state;
  }

  /** Whether something from outside can come in, as long as the allowance lasts. */
  get isOpen(): boolean {
    return this.open || [...this.attempted].some(({ moves }) => moves.some((move) => this.isFromOutside(move)));
  }

  reads(): Set<number> {
    const reads = new Set<number>();
    for (const attempt of this.attempted) for (const slot of attempt.reads) reads.add(slot);
    return reads;
  }

  /** The slots that its steps wrote. A chain that is never cut keeps to itself what it writes and then undoes. */
  writes(): Set<number> {
    const attempts = this.level?.interruptions ? [...this.attempted].flatMap(singlesIn) : [...this.attempted];
    return new Set(attempts.flatMap((attempt) => this.movesOf(attempt).flatMap(({ touched }) => touched)));
  }

  /** Every order, breadth first. */
  exploreFully(): void {
    for (; this.expanded < this.nodes.length; this.expanded++) {
      const node = this.nodes[this.expanded] as InstantNode;
      node.edges = this.edgesOf(node, this.attempts(node));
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
    const cuts = (chain?: ChainAttempt): Move[] =>
      (chain ? placesToCut(chain) : []).map((link) => this.cutAfter(node, link));
    return attempts
      .flatMap((each) => [
        ...this.movesOf(each),
        ...cuts(this.cuttable(node, each)),
        ...this.strikesWithin(node, each.offer),
      ])
      .map((move) => ({ move, to: this.successor(node, move) }));
  }

  /** The ways in which a crash comes in the middle of this chain. */
  strikesWithin(node: InstantNode, offer: Offer): Move[] {
    const { level, space } = this;
    if (!level || node.isSpent || !this.options.outside || level.isSpared?.(offer)) return [];
    const read = (slot: number): number => space.read(node.state, slot);
    const chain = level.chains.attempt(offer, read, true);
    const strikes = node.offers.filter(({ wipes }) => wipes);
    return strikes.flatMap((strike) => {
      const struck = level.chains.struck(chain, strike, read);
      this.note(struck);
      return struck.moves;
    });
  }

  attempt(node: InstantNode, offer: Offer): Attempt {
    const { space, level } = this;
    if (!this.options.outside && this.isOutside(offer)) {
      // What it would read is no part of this instant. A restart reads every timer, so none would count as idle.
      this.open = true;
      return { offer, reads: [], moves: [] };
    }
    if (!level) {
      const single = space.attempt(node.state, offer, this.options.outside);
      this.open ||= single.isPartial === true;
      return this.note(single);
    }
    const read = (slot: number): number => space.read(node.state, slot);
    const isSpared = level.isSpared?.(offer) ?? false;
    if (isSpared && this.isOutside(offer)) return { offer, reads: [], moves: [] };
    const whole = level.chains.attempt(offer, read, this.options.outside && !node.isSpent && !isSpared);
    this.open ||= whole.isOpen && !isSpared;
    return this.note(whole);
  }

  /** The attempt, if it is a chain that can still be cut here. */
  cuttable(node: InstantNode, attempt: Attempt): ChainAttempt | undefined {
    return this.level && node.cuts < this.level.interruptions && 'joints' in attempt
      ? (attempt as ChainAttempt)
      : undefined;
  }

  cutAfter(node: InstantNode, link: Link): Move {
    return (this.level as Level).chains.cutAfter(link, (slot) => this.space.read(node.state, slot));
  }

  private isOutside({ role, actor }: Offer): boolean {
    return role === 'optional' && !this.idleTimers.has(actor);
  }

  private note(attempt: Attempt): Attempt {
    this.attempted.add(attempt);
    this.space.attempted?.add(attempt);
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

  private add({ state, offers }: Position, cuts: number): InstantNode {
    this.budget.countStates();
    const [index, isSpent] = [this.nodes.length, this.space.isSpent(state)];
    const node: InstantNode = { index, state, offers, cuts, isSpent, edges: NO_EDGES, obliged: undefined };
    this.byState.set(state, node);
    this.nodes.push(node);
    return node;
  }
}
