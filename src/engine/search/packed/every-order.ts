import type { Budget } from '../../budget.js';
import type { State } from '../../state/vectors.js';
import type { Attempt, Move, Offer } from '../../step/moves.js';
import { needsRun } from '../../violation.js';
import { Integers } from '../components.js';
import { type Breach, breachesBy, type Explored } from '../explored.js';
import { fairParts } from '../fair-cycles.js';
import { type InstantSteps, obliges, type Place } from '../instant-steps.js';
import { cutAfter, isChain, movesIn } from '../reductions/chains.js';
import { placesToCut } from '../reductions/cuts.js';
import type { Judge } from './judge.js';
import { FLAGS, type PackedStates } from './packed-states.js';
import type { PackedStep } from './step-forest.js';

/** Successors are gathered from this many states, and then looked up together. */
const BATCH = 32;
const NO_STEPS: readonly PackedStep[] = [];

/** Explores every order of an instant's steps, breadth first. It keeps the states, and works out the steps again. */
export class EveryOrder implements Explored {
  readonly rests: number[] = [];
  readonly breaches: Breach[] = [];
  /** The nodes before this one have been expanded. */
  protected next = 0;
  /** 1 for a node whose optional steps belong to the next instant. */
  private readonly isClosed = new Integers();
  /** The steps that the forest does not hold: those that come last, cuts, and crashes within a chain. */
  private readonly further = new Map<number, readonly PackedStep[]>();
  private isAnyWaiting = false;

  constructor(
    readonly steps: InstantSteps,
    protected readonly states: PackedStates,
    protected readonly judges: readonly Judge[],
    protected readonly budget: Budget,
  ) {}

  get size(): number {
    return this.states.table.rows.count;
  }

  /** The nodes that fewer cuts lead to come first, so that each is cut from only if that is still allowed. */
  explore(): void {
    const interruptions = this.steps.options.level?.interruptions ?? 0;
    for (let [cuts, first] = [0, 0]; ; cuts++) {
      do while (this.next < this.size) this.expandBatch(Math.min(this.size, this.next + BATCH));
      while (this.admitLastSteps());
      const end = this.size;
      if (cuts === interruptions || first === end) return;
      for (; first < end; first++) this.cutFrom(first);
    }
  }

  eachStep(node: number, visit: (move: Move, to: number) => void): void {
    for (const { move, bits } of this.stepsFrom(node)) visit(move, bits.length === 0 ? node : this.states.find(bits));
  }

  stateOf(node: number): State {
    this.states.load(node);
    return this.states.state;
  }

  /** The move, with what the monitors do once it has led to this node. */
  monitored(move: Move, to: number): Move {
    const all = [move];
    this.states.load(to, all);
    return {
      ...move,
      facts: all.flatMap(({ facts }) => facts),
      marks: all.flatMap(({ marks }) => marks),
      stops: all.flatMap(({ stops }) => stops),
    };
  }

  /** The nodes from which steps can go on for ever, and come back. */
  inLivelocks(): number[] {
    const nodes: number[] = [];
    for (const part of fairParts(this, this.budget, new Uint8Array(this.next).keys()))
      for (const node of part) nodes.push(node);
    return nodes.sort((a, b) => a - b);
  }

  /** Steps that an earlier instant taught the forest were not tried in this one, and so not noted. */
  withAllAttempts(): InstantSteps {
    for (let node = 0; node < this.next; node++) {
      this.states.load(node);
      for (const { attempts } of this.states.leaves()) for (const tried of attempts) this.steps.attempted.add(tried);
    }
    return this.steps;
  }

  protected expandBatch(end: number): void {
    const { states, budget } = this;
    this.count(end - this.next);
    for (; this.next < end; this.next++) {
      const node = this.next;
      const before = states.successors.count;
      states.load(node);
      states.gather();
      const { flags, steps } = states.forest;
      const isAtRest = !(flags & FLAGS.obliged) && !(flags & FLAGS.waiting && this.takeLastStep(node));
      this.isAnyWaiting ||= (flags & FLAGS.waiting) !== 0;
      this.judge(node, isAtRest);
      if (isAtRest && this.endsIn(node)) {
        this.isClosed.set(node, 1);
        states.successors.count = before;
        continue;
      }
      budget.transitions += steps;
      if (flags & FLAGS.marked) for (const { steps } of states.leaves()) this.noteBreaches(node, steps);
      if (this.steps.options.level) this.lookIntoChains(node);
    }
    states.addOffered();
  }

  protected count(states: number): void {
    this.budget.countStates(states);
  }

  /** Of the state in hand. */
  protected judge(node: number, _isAtRest: boolean): void {
    for (const judge of this.judges) {
      for (const verdict of judge.remarks()) if (needsRun(verdict)) this.breaches.push({ ...verdict, node, moves: [] });
    }
  }

  /** Notes a node at rest, which is in hand. Says whether what is optional there belongs to the next instant. */
  protected endsIn(node: number): boolean {
    this.rests.push(node);
    return node !== 0;
  }

  /** Takes the node in hand. */
  private stepsFrom(node: number): readonly PackedStep[] {
    if (node >= this.next || this.isClosed.get(node)) return NO_STEPS;
    this.states.load(node);
    const all: PackedStep[] = [];
    for (const { steps } of this.states.leaves()) for (const step of steps) all.push(step);
    return all.concat(this.further.get(node) ?? NO_STEPS);
  }

  /** For the node in hand. Says whether there were any. */
  private addSteps(node: number, movesIn: (place: Place) => readonly Move[]): boolean {
    const steps = this.states.stepsBy(movesIn);
    if (steps.length === 0) return false;
    this.further.set(node, [...(this.further.get(node) ?? NO_STEPS), ...steps]);
    for (const { bits } of steps) this.states.offer(bits);
    this.budget.transitions += steps.length;
    this.noteBreaches(node, steps);
    return true;
  }

  private takeLastStep(node: number): boolean {
    return this.waitingIn(node).some((offer) => this.addSteps(node, (place) => this.obligedBy(offer, place)));
  }

  /** `last` steps don't wait for a livelock to end. Says whether that lets any happen. */
  private admitLastSteps(): boolean {
    const admitted = (this.isAnyWaiting ? this.inLivelocks() : []).filter((node) => {
      this.states.load(node);
      return this.addSteps(node, (place) => this.waitingIn(node).flatMap((offer) => this.obligedBy(offer, place)));
    });
    this.states.addOffered();
    return admitted.length > 0;
  }

  private waitingIn(node: number): Offer[] {
    const taken = this.further.get(node) ?? NO_STEPS;
    return this.states
      .offers()
      .filter((offer) => offer.role === 'last' && !taken.some(({ move }) => move.offer === offer));
  }

  private obligedBy(offer: Offer, place: Place): readonly Move[] {
    const tried = this.steps.attempt(offer, place);
    return obliges(tried) ? this.steps.movesOf(tried) : [];
  }

  /** The chains that begin in the node in hand. */
  private chainsIn(node: number, place: Place): Attempt[] {
    const last = new Set(
      (this.further.get(node) ?? NO_STEPS).map(({ move }) => move.offer).filter(({ role }) => role === 'last'),
    );
    const attempts = this.states.leaves().flatMap((leaf) => leaf.attempts);
    return [...attempts, ...Array.from(last, (offer) => this.steps.attempt(offer, place))];
  }

  /** A crash can come within a chain, and a property of every state looks at the states within it. */
  private lookIntoChains(node: number): void {
    const { states, steps } = this;
    this.addSteps(node, (place) =>
      this.chainsIn(node, place).flatMap((chain) => steps.strikesWithin(chain, states.offers(), place)),
    );
    const properties = this.judges.map(({ property }) => property);
    const chains =
      properties.length > 0
        ? [...states.leaves().flatMap((leaf) => leaf.steps), ...(this.further.get(node) ?? [])]
        : [];
    for (const { move } of chains) {
      let within = states.state;
      for (const [index, part] of movesIn(move).slice(0, -1).entries()) {
        within = steps.space.vectors.apply(within, part.patch);
        for (const verdict of steps.space.judgeBy(properties, within).filter(needsRun))
          this.breaches.push({ ...verdict, node, moves: movesIn(move).slice(0, index + 1) });
      }
    }
  }

  private cutFrom(node: number): void {
    if (this.isClosed.get(node)) return;
    this.states.load(node);
    this.addSteps(node, (place) =>
      this.chainsIn(node, place)
        .filter(isChain)
        .flatMap(placesToCut)
        .map((link) => cutAfter(this.steps.space.runtime, link, place.read)),
    );
    this.states.addOffered();
  }

  private noteBreaches(node: number, steps: readonly PackedStep[]): void {
    for (const { move } of steps) this.breaches.push(...breachesBy(move, node));
  }
}
