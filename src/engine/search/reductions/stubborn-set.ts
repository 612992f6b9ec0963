import { type Attempt, isWipedBy, type Move, type Offer } from '../../step/moves.js';
import { type InstantSteps, obliges } from '../instant-steps.js';
import { type ChainAttempt, isChain } from './chains.js';
import type { Conflicts, Dependence } from './dependence.js';
import type { Footprint, Footprints } from './footprints.js';
import type { InstantNode } from './instant-graph.js';

/** What all the nodes of an instant share. */
export interface Knowledge {
  readonly steps: InstantSteps;
  readonly dependence: Dependence;
  readonly footprints: Footprints;
}

/** More than any number of branches. */
const NEW_RACE = 1e6;

/** A crash depends on nearly every step. So where interruptions are bounded, it is tried only along the orders taken. */
export const isSetAside = ({ options }: InstantSteps, { wipes }: Offer): boolean =>
  wipes !== undefined && options.level !== undefined;

/** Chooses, of the steps on offer in one node, a set that none of the others can interfere with. */
export class StubbornSet {
  readonly offers: Offer[] = [];
  readonly futures: Footprint[] = [];
  private readonly attempts: (Attempt | undefined)[] = [];
  private readonly conflicts: (Conflicts | undefined)[] = [];
  /** By places among the offers, with the seed first. It is empty at rest. */
  private members: number[] | undefined;

  constructor(
    private readonly knowledge: Knowledge,
    private readonly node: InstantNode,
  ) {
    for (const offer of node.offers) {
      if (offer.role === 'last' || isSetAside(knowledge.steps, offer)) continue;
      this.offers.push(offer);
      this.futures.push(knowledge.footprints.of(offer, node.isSpent));
      this.attempts.push(undefined);
      this.conflicts.push(undefined);
    }
  }

  /** Whether one was chosen, and will still do after all that has been learnt since. */
  get isClosed(): boolean {
    const { members } = this;
    if (!members) return false;
    for (let at = 0; at < members.length; at++) if (this.nextThreat(members, at, 0) >= 0) return false;
    return true;
  }

  /**
   * The smallest set that has a step which must be taken. One that goes on with the `race` in hand comes first: its
   * branches meet again when it is over, where two races begun side by side would multiply.
   */
  choose(race: readonly Footprint[]): Attempt[] {
    const { offers } = this;
    let best: number[] = [];
    let least = Number.POSITIVE_INFINITY;
    for (let seed = 0; seed < offers.length && least > 1; seed++) {
      if (offers[seed]?.role !== 'fair' || !obliges(this.attemptAt(seed))) continue;
      const cheaper = this.around(seed, race, least);
      if (!cheaper) continue;
      best = cheaper.members;
      least = cheaper.cost;
    }
    this.members = best;
    const chosen: Attempt[] = [];
    for (let index = 0; index < offers.length; index++) if (best.includes(index)) chosen.push(this.attemptAt(index));
    return chosen;
  }

  attemptAt(index: number): Attempt {
    let attempt = this.attempts[index];
    if (!attempt) {
      const { steps, dependence, footprints } = this.knowledge;
      attempt = steps.attempt(this.offers[index] as Offer, this.node);
      const conflicts = this.isCuttable(attempt) ? dependence.ofCuttable(attempt) : dependence.of(attempt);
      this.attempts[index] = attempt;
      this.conflicts[index] = conflicts;
      footprints.touches(this.futures[index] as Footprint, conflicts.accesses);
    }
    return attempt;
  }

  isCuttable(attempt: Attempt): attempt is ChainAttempt {
    const interruptions = this.knowledge.steps.options.level?.interruptions ?? 0;
    return this.node.cuts < interruptions && isChain(attempt) && attempt.joints.length > 0;
  }

  /** The seed with all that threatens it, and all that threatens those. It gives up once that costs as much as `limit`. */
  private around(
    seed: number,
    race: readonly Footprint[],
    limit: number,
  ): { members: number[]; cost: number } | undefined {
    const members: number[] = [];
    let branches = 0;
    let cost = 0;
    const add = (index: number): void => {
      const { length } = this.attemptAt(index).moves;
      members.push(index);
      branches += this.knowledge.steps.options.level ? Math.min(1, length) : length;
      cost = branches + (branches > 1 && !this.isInHand(seed, race) ? NEW_RACE : 0);
    };
    add(seed);
    if (cost >= limit) return undefined;
    for (let at = 0; at < members.length; at++) {
      for (let index = this.nextThreat(members, at, 0); index >= 0; index = this.nextThreat(members, at, index + 1)) {
        add(index);
        if (cost >= limit) return undefined;
      }
    }
    return { members, cost };
  }

  /** The first offer from `from` on that is no member, and threatens the member at `at`. It is -1 if none does. */
  private nextThreat(members: readonly number[], at: number, from: number): number {
    const { offers, futures } = this;
    if (members.length === offers.length) return -1;
    const member = members[at] as number;
    const { actor } = offers[member] as Offer;
    const threatens = this.knowledge.footprints.threatsTo(this.conflicts[member] as Conflicts, actor);
    for (let index = from; index < futures.length; index++) {
      if (!threatens(futures[index] as Footprint) || members.includes(index)) continue;
      if (!this.erases(offers[index] as Offer, this.attemptAt(members[0] as number))) return index;
    }
    return -1;
  }

  private isInHand(seed: number, race: readonly Footprint[]): boolean {
    const moving = this.knowledge.dependence.offering((this.offers[seed] as Offer).actor) << 1n;
    return race.some(({ future }) => future & moving);
  }

  /** Whether a crash leaves no trace of the step. A run with the crash before it is then one with the crash after it. */
  private erases({ wipes }: Offer, { offer, moves }: Attempt): boolean {
    if (!wipes) return false;
    const isWiped = (slot: number): boolean => isWipedBy(this.knowledge.steps.space.slots, wipes, slot);
    const isErased = ({ optional, marks, writes }: Move): boolean =>
      !optional && marks.length === 0 && [...writes.keys()].every(isWiped);
    return isWiped(offer.actor) && moves.some(isErased);
  }
}
