import type { Attempt, Move, Offer } from '../../step/moves.js';
import { cyclicComponents } from '../graph.js';
import { type InstantGraph, type InstantNode, obliges } from '../instant-graph.js';
import { type Footprint, Footprints } from './footprints.js';

/** `race`: the steps among which the path to the node last branched. */
type Visit = { readonly node: InstantNode; readonly race: readonly Footprint[] };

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
  private readonly footprints = new Footprints();
  private readonly learnt = new Set<Attempt>();
  private readonly taken = new Map<InstantNode, Map<Move, InstantNode>>();

  constructor(private readonly graph: InstantGraph) {}

  /** False if the instant can go round in a circle, which takes the full search to judge. */
  explore(): boolean {
    const { graph, footprints } = this;
    for (const offer of graph.start.offers) {
      // An idle timer that is never needed is never fired, so what it would touch must be known beforehand.
      const idle = graph.idleTimers.get(offer.actor);
      for (const access of idle ? (['reads', 'writes'] as const) : []) {
        footprints.touches(this.futureOf(offer), access, idle?.[access] ?? []);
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
      const { node } = visit;
      this.graph.budget.tick();
      const chosen = this.chosen(visit);
      const edges = chosen.flatMap((attempt) =>
        this.graph.movesOf(attempt).map((move) => ({ move, to: this.successor(node, move) })),
      );
      node.edges = edges;
      const race = edges.length > 1 ? chosen.map(({ offer }) => this.futureOf(offer)) : visit.race;
      for (const { to } of [...edges].reverse()) {
        if (!reached.has(to)) pending.push({ node: to, race });
        reached.add(to);
      }
    }
    return reached;
  }

  /**
   * The smallest stubborn set that has a step which must be taken. One that goes on with the race in hand comes first:
   * its branches meet again when it is over, where two races begun side by side would multiply.
   */
  private chosen({ node, race }: Visit): Attempt[] {
    const { graph } = this;
    const all = node.offers;
    const offers = all.filter(({ role }) => role !== 'last');
    const attempts: (Attempt | undefined)[] = [];
    const attemptAt = (index: number): Attempt => (attempts[index] ??= this.attempt(node, offers[index] as Offer));
    const footprints = offers.map((offer) => this.futureOf(offer));
    // What a fault leads to can only be learnt by taking it.
    const forced = offers.flatMap((offer, index) => {
      const isOutside = !graph.idleTimers.has(offer.actor) && !obliges(attemptAt(index));
      return isOutside && graph.movesOf(attemptAt(index)).length > 0 ? [index] : [];
    });
    let best: number[] | undefined;
    let bestCost = Number.POSITIVE_INFINITY;
    for (let seed = 0; seed < offers.length && bestCost > 1; seed++) {
      if (offers[seed]?.role !== 'fair' || !obliges(attemptAt(seed))) continue;
      const members = [seed, ...forced];
      const isInHand = race.some(({ writes }) => writes.has((offers[seed] as Offer).actor));
      let [branches, cost] = [0, 0];
      for (let at = 0; at < members.length && cost < bestCost; at++) {
        const attempt = attemptAt(members[at] as number);
        branches += attempt.moves.length;
        cost = branches > 1 && !isInHand ? branches + NEW_RACE : branches;
        footprints.forEach((footprint, index) => {
          if (!members.includes(index) && threatens(footprint, attempt)) members.push(index);
        });
      }
      if (cost < bestCost) [best, bestCost] = [members, cost];
    }
    if (!best) return this.atRest(node, all, forced.map(attemptAt));
    node.obliged = best.map((index) => (offers[index] as Offer).actor);
    return best.sort((a, b) => a - b).map(attemptAt);
  }

  private atRest(node: InstantNode, offers: readonly Offer[], outside: Attempt[]): Attempt[] {
    for (const offer of offers) {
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
    if (!this.learnt.has(attempt)) {
      this.learnt.add(attempt);
      const footprint = this.futureOf(offer);
      this.footprints.touches(footprint, 'reads', attempt.reads);
      for (const move of this.graph.movesOf(attempt)) this.footprints.touches(footprint, 'writes', move.touched);
    }
    return attempt;
  }

  private successor(node: InstantNode, move: Move): InstantNode {
    const known = this.taken.get(node) ?? new Map<Move, InstantNode>();
    this.taken.set(node, known);
    let to = known.get(move);
    if (!to) {
      to = this.graph.successor(node, move);
      known.set(move, to);
      const { runtime, vectors } = this.graph.space;
      for (const slot of move.writes.keys()) {
        for (const offer of runtime.offers(slot, vectors.get(to.state, slot))) {
          if (offer.role !== 'last') this.footprints.leadsTo(this.futureOf(move.offer), this.futureOf(offer));
        }
      }
    }
    return to;
  }

  private futureOf(offer: Offer): Footprint {
    return this.footprints.of(this.graph.space.runtime.shapeOf(offer), offer.actor);
  }
}

export function exploreStubbornly(graph: InstantGraph): boolean {
  return new StubbornSearch(graph).explore();
}
