import type { Attempt, Move, Offer } from '../../step/moves.js';
import { cyclicComponents } from '../graph.js';
import { type InstantGraph, type InstantNode, obliges, type StepEdge } from '../instant-graph.js';
import { type Footprint, Footprints } from './footprints.js';

/** `race`: the steps among which the path to the node last branched. */
type Visit = { readonly node: InstantNode; readonly race: readonly Footprint[] };

/** What a node's stubborn set is chosen from, and what came of it. */
interface Choice {
  readonly offers: readonly Offer[];
  readonly futures: readonly Footprint[];
  readonly attempts: (Attempt | undefined)[];
  readonly taken: Map<Offer, readonly StepEdge[]>;
  /** The version of the footprints on which it rests. */
  madeAt: number;
  race: readonly Footprint[] | undefined;
}

/** More than any number of branches. */
const NEW_RACE = 1e6;

/** Whether anything in the footprint could change what the step does, or be changed by it. */
function threatens({ reads, writes }: Footprint, attempt: Attempt): boolean {
  if (writes.has(attempt.offer.actor)) return true;
  for (const slot of attempt.reads) if (writes.has(slot)) return true;
  for (const move of attempt.moves) for (const slot of move.touched) if (reads.has(slot)) return true;
  return false;
}

/**
 * Partial order reduction by stubborn sets. In each state it takes only a set of steps that nothing outside the set,
 * nor anything that follows from it, can interfere with. That keeps every ending and every step on the way to one.
 *
 * What steps can touch is not declared but learnt, and the instant is walked again until a walk learns nothing.
 * The first access that was missed would have a path of known steps before it, which some walk takes in an equivalent
 * order, so none is missed.
 */
class StubbornSearch {
  private readonly footprints: Footprints;
  /** For each attempt, the footprint that has learnt it last. */
  private readonly learnt = new Map<Attempt, Footprint>();
  private readonly choices = new Map<InstantNode, Choice>();

  constructor(private readonly graph: InstantGraph) {
    this.footprints = new Footprints(graph.space.slots.allowance?.index);
  }

  /** False if the instant can go round in a circle, which takes the full search to judge. */
  explore(): boolean {
    const { graph, footprints } = this;
    for (const offer of graph.start.offers) {
      // An idle timer that is never needed is never fired, so what it would touch must be known beforehand.
      const idle = graph.idleTimers.get(offer.actor);
      for (const access of idle ? (['reads', 'writes'] as const) : []) {
        footprints.touches(this.futureOf(offer, true), access, idle?.[access] ?? []);
      }
    }
    for (;;) {
      const before = footprints.version;
      const reached = this.walk();
      if (footprints.version !== before) continue;
      return cyclicComponents(reached, ({ edges }) => edges.filter(({ move }) => !move.optional)).length === 0;
    }
  }

  private walk(): Set<InstantNode> {
    const reached = new Set([this.graph.start]);
    const pending: Visit[] = [{ node: this.graph.start, race: [] }];
    for (let visit = pending.pop(); visit; visit = pending.pop()) {
      this.graph.budget.tick();
      const race = this.expand(visit);
      const { edges } = visit.node;
      for (let index = edges.length - 1; index >= 0; index--) {
        const { to } = edges[index] as StepEdge;
        if (!reached.has(to)) pending.push({ node: to, race });
        reached.add(to);
      }
    }
    return reached;
  }

  /** Gives the node its edges, unless nothing has been learnt of its steps since it got them. Returns the race in hand. */
  private expand({ node, race }: Visit): readonly Footprint[] {
    const { graph } = this;
    let choice = this.choices.get(node);
    if (!choice) {
      const offers = node.offers.filter((offer) => offer.role !== 'last' && !this.isSetAside(offer));
      const futures = offers.map((offer) => this.futureOf(offer, node.isSpent));
      choice = { offers, futures, attempts: [], taken: new Map(), madeAt: -1, race: undefined };
      this.choices.set(node, choice);
    }
    const { madeAt, futures, taken } = choice;
    if (madeAt >= 0 && futures.every(({ grewAt }) => grewAt <= madeAt)) return choice.race ?? race;
    choice.madeAt = this.footprints.version;
    const chosen = this.chosen(node, choice, race);
    const isExposed = chosen.some(({ offer }) => !graph.level?.isSpared?.(offer)) || node === graph.start;
    const aside = isExposed ? node.offers.filter((offer) => this.isSetAside(offer)) : [];
    const edges: StepEdge[] = [];
    for (const attempt of [...chosen, ...aside.map((offer) => graph.attempt(node, offer))]) {
      if (!taken.has(attempt.offer)) taken.set(attempt.offer, this.edgesOf(node, attempt));
      edges.push(...(taken.get(attempt.offer) as StepEdge[]));
    }
    node.edges = edges;
    choice.race = edges.length > 1 ? chosen.map(({ offer }) => this.futureOf(offer, node.isSpent)) : undefined;
    return choice.race ?? race;
  }

  /** A crash depends on nearly every step. So where interruptions are bounded, it is tried only along the orders taken. */
  private isSetAside({ wipes }: Offer): boolean {
    return wipes !== undefined && this.graph.level !== undefined;
  }

  /**
   * The smallest stubborn set that has a step which must be taken. One that goes on with the race in hand comes first:
   * its branches meet again when it is over, where two races begun side by side would multiply.
   */
  private chosen(node: InstantNode, { offers, futures, attempts }: Choice, race: Visit['race']): Attempt[] {
    const { graph } = this;
    const attemptAt = (index: number): Attempt => (attempts[index] ??= this.attempt(node, offers[index] as Offer));
    // What a fault leads to can only be learnt by taking it.
    const forced: number[] = [];
    for (let index = 0; index < offers.length && !node.isSpent; index++) {
      if (graph.idleTimers.has((offers[index] as Offer).actor) || obliges(attemptAt(index))) continue;
      if (graph.movesOf(attemptAt(index)).length > 0) forced.push(index);
    }
    let best: number[] | undefined;
    let bestCost = Number.POSITIVE_INFINITY;
    for (let seed = 0; seed < offers.length && bestCost > 1; seed++) {
      const { role, actor } = offers[seed] as Offer;
      if (role !== 'fair' || !obliges(attemptAt(seed))) continue;
      const members = [seed, ...forced];
      const isInHand = race.some(({ writes }) => writes.has(actor));
      let [branches, cost] = [0, 0];
      for (let at = 0; at < members.length && cost < bestCost; at++) {
        const attempt = attemptAt(members[at] as number);
        branches += graph.level ? Math.min(1, attempt.moves.length) : attempt.moves.length;
        cost = branches > 1 && !isInHand ? branches + NEW_RACE : branches;
        for (let index = 0; index < futures.length; index++) {
          if (!members.includes(index) && threatens(futures[index] as Footprint, attempt)) members.push(index);
        }
      }
      if (cost < bestCost) [best, bestCost] = [members, cost];
    }
    if (!best) return this.atRest(node, forced.map(attemptAt));
    node.obliged = best.map((index) => (offers[index] as Offer).actor);
    return best.sort((a, b) => a - b).map(attemptAt);
  }

  private atRest(node: InstantNode, outside: Attempt[]): Attempt[] {
    for (const offer of node.offers) {
      const attempt = offer.role === 'last' ? this.attempt(node, offer) : undefined;
      if (!attempt || !obliges(attempt)) continue;
      node.obliged = [offer.actor];
      return [attempt, ...outside];
    }
    node.obliged = [];
    return node === this.graph.start ? outside : [];
  }

  private attempt(node: InstantNode, offer: Offer): Attempt {
    const attempt = this.graph.attempt(node, offer);
    const footprint = this.futureOf(offer, node.isSpent);
    if (this.learnt.get(attempt) !== footprint) {
      this.learnt.set(attempt, footprint);
      this.footprints.touches(footprint, 'reads', attempt.reads);
      for (const move of this.graph.movesOf(attempt)) this.footprints.touches(footprint, 'writes', move.touched);
    }
    return attempt;
  }

  private edgesOf(node: InstantNode, attempt: Attempt): StepEdge[] {
    const { graph } = this;
    const { runtime, vectors } = graph.space;
    const edgeOf = (move: Move): StepEdge => ({ move, to: graph.successor(node, move) });
    const edges = graph.movesOf(attempt).map(edgeOf);
    if (this.isSetAside(attempt.offer)) return edges;
    const cause = this.futureOf(attempt.offer, node.isSpent);
    for (const { move, to } of edges) {
      for (const slot of move.writes.keys()) {
        for (const offer of runtime.offers(slot, vectors.get(to.state, slot))) {
          if (offer.role !== 'last' && !this.isSetAside(offer))
            this.footprints.leadsTo(cause, this.futureOf(offer, to.isSpent));
        }
      }
    }
    return [...edges, ...graph.strikesWithin(node, attempt.offer).map(edgeOf)];
  }

  private futureOf(offer: Offer, isSpent: boolean): Footprint {
    return this.footprints.of(this.graph.space.runtime.shapeOf(offer), offer.actor, isSpent);
  }
}

export function exploreStubbornly(graph: InstantGraph): boolean {
  return new StubbornSearch(graph).explore();
}
