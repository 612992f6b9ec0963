import { type Attempt, isWipedBy, type Move, type Offer } from '../../step/moves.js';
import { cyclicComponentsFrom } from '../components.js';
import { type IdleTimer, type InstantGraph, type InstantNode, obliges, type StepEdge } from '../instant-graph.js';
import type { Cut } from './cuts.js';
import type { Accesses, Conflicts, Dependence } from './dependence.js';
import { type Footprint, Footprints } from './footprints.js';

/** What a node's stubborn set is chosen from, and what came of it. */
interface Choice {
  readonly offers: readonly Offer[];
  readonly futures: readonly Footprint[];
  readonly attempts: (Attempt | undefined)[];
  /** The set, by places among the offers, with its seed first. It is empty at rest. */
  members: readonly number[] | undefined;
  /** The cuts in the set's chains that have not mattered so far. */
  uncut: readonly Uncut[];
  /** The walk that reached it last. */
  walk: number;
  /** The steps among which the path to it last branched. */
  race: readonly Footprint[];
  /** The steps among which it branches itself. */
  begun: readonly Footprint[] | undefined;
}

interface Uncut {
  readonly attempt: Attempt;
  readonly cuts: readonly Cut[];
}

interface StubbornSet {
  readonly members: number[];
  readonly cost: number;
}

/** More than any number of branches. */
const NEW_RACE = 1e6;
const NO_RACE: readonly Footprint[] = [];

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
  /** By the number of the node. */
  private readonly choices: (Choice | undefined)[] = [];

  constructor(
    private readonly graph: InstantGraph,
    private readonly dependence: Dependence,
  ) {
    this.footprints = new Footprints(graph.space.runtime, dependence);
  }

  /** Undefined if the instant can go round in a circle, which takes the full search to judge. */
  explore(): Footprints | undefined {
    const { graph, footprints } = this;
    for (const offer of graph.start.offers) {
      // An idle timer that is never needed is never fired, so what it would touch must be known beforehand.
      const known = graph.idleTimers.get(offer.actor)?.footprints;
      if (known) footprints.adopt(known, offer);
    }
    for (let walk = 1; ; walk++) {
      const before = footprints.version;
      footprints.refresh();
      const reached = this.walk(walk);
      if (footprints.version !== before) continue;
      const cycles = cyclicComponentsFrom(reached, (index, successors) => {
        for (const { move, to } of (graph.nodes[index] as InstantNode).edges)
          if (!move.optional) successors.push(to.index);
      });
      return cycles.next().done ? footprints : undefined;
    }
  }

  /**
   * Returns the numbers of the nodes that it reached. What it learns may change a set near the start, and so make all
   * further nodes needless. It therefore gives up once it has made more new nodes than another walk would pass again.
   */
  private walk(walk: number): number[] {
    const { start, budget, nodes } = this.graph;
    const [version, known] = [this.footprints.version, nodes.length];
    const reached: number[] = [];
    const pending = [start];
    this.choiceIn(start).walk = walk;
    for (let node = pending.pop(); node; node = pending.pop()) {
      budget.tick();
      reached.push(node.index);
      const here = this.choiceIn(node);
      this.expand(node, here);
      if (node.edges.length === 0 && this.footprints.version !== version && 2 * (nodes.length - known) > reached.length)
        break;
      for (let index = node.edges.length - 1; index >= 0; index--) {
        const { to } = node.edges[index] as StepEdge;
        const choice = this.choiceIn(to);
        if (choice.walk === walk) continue;
        choice.walk = walk;
        choice.race = here.begun ?? here.race;
        pending.push(to);
      }
    }
    return reached;
  }

  private choiceIn(node: InstantNode): Choice {
    let choice = this.choices[node.index];
    if (!choice) {
      const offers = node.offers.filter((offer) => offer.role !== 'last' && !this.isSetAside(offer));
      const futures = offers.map((offer) => this.footprints.of(offer, node.isSpent));
      choice = {
        offers,
        futures,
        attempts: [],
        members: undefined,
        uncut: [],
        walk: 0,
        race: NO_RACE,
        begun: undefined,
      };
      while (this.choices.length < node.index) this.choices.push(undefined);
      this.choices[node.index] = choice;
    }
    return choice;
  }

  /** Gives the node its edges, unless those that it has will still do. */
  private expand(node: InstantNode, choice: Choice): void {
    if (!choice.members || !this.isClosed(choice.members, node, choice)) this.choose(node, choice);
    if (choice.uncut.length > 0)
      choice.uncut = choice.uncut.map((uncut) => this.cutWhereItMatters(node, choice, uncut));
  }

  private cutWhereItMatters(node: InstantNode, { offers, futures }: Choice, { attempt, cuts }: Uncut): Uncut {
    const { graph, footprints } = this;
    const others = futures.filter((_, index) => offers[index] !== attempt.offer);
    const afterwards = node.edges.flatMap(({ move, to }) =>
      attempt.moves.includes(move) ? this.choiceIn(to).futures : [],
    );
    const matters = ({ isFelt, actor, behind, ahead, lingering, bystanders }: Cut): boolean => {
      const meets =
        (hazards: Accesses, still = actor) =>
        (each: Footprint): boolean =>
          footprints.threatens(each, hazards, still);
      if (isFelt || (lingering && afterwards.some(meets(lingering, -1)))) return true;
      if (bystanders.some((offer) => meets(ahead)(footprints.of(offer, node.isSpent)))) return true;
      return others.some(meets(ahead)) && (bystanders.length > 0 || others.some(meets(behind)));
    };
    const made = cuts.filter(matters);
    if (made.length === 0) return { attempt, cuts };
    const moves = made.map(({ link }) => graph.cutAfter(node, link));
    node.edges = [...node.edges, ...this.edgesBy(node, attempt.offer, moves)];
    return { attempt, cuts: cuts.filter((cut) => !made.includes(cut)) };
  }

  private conflictsOf(node: InstantNode, attempt: Attempt): Conflicts {
    const chain = this.graph.cuttable(node, attempt);
    return chain ? this.dependence.ofCuttable(chain) : this.dependence.of(attempt);
  }

  private choose(node: InstantNode, choice: Choice): void {
    const { graph } = this;
    const chosen = this.chosen(node, choice);
    const isExposed = chosen.some(({ offer }) => !graph.level?.isSpared?.(offer)) || node === graph.start;
    const aside = isExposed && graph.level ? node.offers.filter((offer) => this.isSetAside(offer)) : [];
    const attempts = aside.length > 0 ? [...chosen, ...aside.map((offer) => graph.attempt(node, offer))] : chosen;
    node.edges =
      attempts.length === 1
        ? this.edgesOf(node, attempts[0] as Attempt)
        : attempts.flatMap((attempt) => this.edgesOf(node, attempt));
    choice.uncut = attempts.flatMap((attempt) => {
      const chain = graph.cuttable(node, attempt);
      return chain && graph.level ? { attempt, cuts: this.dependence.cutsOf(chain, graph.level.chains) } : [];
    });
    choice.begun =
      node.edges.length > 1 ? chosen.map(({ offer }) => this.footprints.of(offer, node.isSpent)) : undefined;
  }

  private isClosed(members: readonly number[], node: InstantNode, choice: Choice): boolean {
    for (let at = 0; at < members.length; at++) if (this.nextThreat(members, at, 0, node, choice) >= 0) return false;
    return true;
  }

  /** The first offer from `from` on that is no member, and threatens the member at `at`. It is -1 if none does. */
  private nextThreat(members: readonly number[], at: number, from: number, node: InstantNode, choice: Choice): number {
    const { offers, futures } = choice;
    if (members.length === offers.length) return -1;
    const attempt = this.attemptAt(node, choice, members[at] as number);
    const { hazards } = this.conflictsOf(node, attempt);
    const threatens = (footprint: Footprint): boolean =>
      this.footprints.threatens(footprint, hazards, attempt.offer.actor);
    for (let index = from; index < futures.length; index++) {
      if (members.includes(index) || !threatens(futures[index] as Footprint)) continue;
      if (!this.erases(offers[index] as Offer, this.attemptAt(node, choice, members[0] as number))) return index;
    }
    return -1;
  }

  /** A crash depends on nearly every step. So where interruptions are bounded, it is tried only along the orders taken. */
  private isSetAside({ wipes }: Offer): boolean {
    return wipes !== undefined && this.graph.level !== undefined;
  }

  /**
   * The smallest stubborn set that has a step which must be taken. One that goes on with the race in hand comes first:
   * its branches meet again when it is over, where two races begun side by side would multiply.
   */
  private chosen(node: InstantNode, choice: Choice): Attempt[] {
    const { offers } = choice;
    let best: StubbornSet | undefined;
    for (let seed = 0; seed < offers.length && best?.cost !== 1; seed++) {
      if (offers[seed]?.role !== 'fair' || !obliges(this.attemptAt(node, choice, seed))) continue;
      best = this.around(seed, node, choice, best?.cost ?? Number.POSITIVE_INFINITY) ?? best;
    }
    choice.members = best?.members ?? [];
    if (!best) return this.atRest(node, choice);
    node.obliged = best.members.map((index) => (offers[index] as Offer).actor);
    return best.members.toSorted((a, b) => a - b).map((index) => this.attemptAt(node, choice, index));
  }

  /** The seed with all that threatens it, and all that threatens those. Undefined once that costs as much as `limit`. */
  private around(seed: number, node: InstantNode, choice: Choice, limit: number): StubbornSet | undefined {
    const first = this.attemptAt(node, choice, seed);
    const members: number[] = [];
    let [branches, cost] = [0, 0];
    const add = (index: number): boolean => {
      const { length } = this.attemptAt(node, choice, index).moves;
      members.push(index);
      const before = branches;
      branches += this.graph.level ? Math.min(1, length) : length;
      cost += branches - before;
      if (before <= 1 && branches > 1 && !this.isInHand(first.offer, choice.race)) cost += NEW_RACE;
      return cost < limit;
    };
    if (!add(seed)) return undefined;
    for (let at = 0; at < members.length; at++) {
      for (let index = this.nextThreat(members, at, 0, node, choice); index >= 0; ) {
        if (!add(index)) return undefined;
        index = this.nextThreat(members, at, index + 1, node, choice);
      }
    }
    return { members, cost };
  }

  private isInHand({ actor }: Offer, race: Choice['race']): boolean {
    const moving = this.dependence.offering(actor) << 1n;
    return race.some(({ future }) => future & moving);
  }

  /** Whether a crash leaves no trace of the step. A run with the crash before it is then one with the crash after it. */
  private erases({ wipes }: Offer, { offer, moves }: Attempt): boolean {
    if (!wipes) return false;
    const isWiped = (slot: number): boolean => isWipedBy(this.graph.space.slots, wipes, slot);
    const isErased = ({ optional, marks, writes }: Move): boolean =>
      !optional && marks.length === 0 && [...writes.keys()].every(isWiped);
    return isWiped(offer.actor) && moves.some(isErased);
  }

  /** Whether something that the idle timer looks at has changed. It may then do something new. */
  private mayHaveWoken({ reads }: IdleTimer, timer: number, { state }: InstantNode): boolean {
    const { space, start } = this.graph;
    for (const slot of reads)
      if (slot !== timer && space.read(state, slot) !== space.read(start.state, slot)) return true;
    return false;
  }

  /** What an optional step leads to can only be learnt by taking it, so those that no set has needed are taken here. */
  private atRest(node: InstantNode, choice: Choice): Attempt[] {
    const { graph } = this;
    const isUnknown = ({ actor }: Offer): boolean => {
      const idle = graph.idleTimers.get(actor);
      return idle ? this.mayHaveWoken(idle, actor, node) : !node.isSpent;
    };
    const outside = choice.offers
      .flatMap((offer, index) => (isUnknown(offer) ? this.attemptAt(node, choice, index) : []))
      .filter((attempt) => graph.movesOf(attempt).length > 0);
    for (const offer of node.offers) {
      const attempt = offer.role === 'last' ? graph.attempt(node, offer) : undefined;
      if (!attempt || !obliges(attempt)) continue;
      node.obliged = [offer.actor];
      return [attempt, ...outside];
    }
    node.obliged = [];
    return outside;
  }

  private attemptAt(node: InstantNode, { offers, futures, attempts }: Choice, index: number): Attempt {
    let attempt = attempts[index];
    if (!attempt) {
      attempt = this.graph.attempt(node, offers[index] as Offer);
      attempts[index] = attempt;
      this.footprints.touches(futures[index] as Footprint, this.conflictsOf(node, attempt).accesses);
    }
    return attempt;
  }

  private edgesOf(node: InstantNode, attempt: Attempt): StepEdge[] {
    const { graph } = this;
    const edges = this.edgesBy(node, attempt.offer, graph.movesOf(attempt));
    if (node.isSpent || this.isSetAside(attempt.offer)) return edges;
    return [
      ...edges,
      ...graph.strikesWithin(node, attempt.offer).map((move) => ({ move, to: graph.successor(node, move) })),
    ];
  }

  private edgesBy(node: InstantNode, offer: Offer, moves: readonly Move[]): StepEdge[] {
    const { graph, footprints } = this;
    const edges = moves.map((move) => ({ move, to: graph.successor(node, move) }));
    if (this.isSetAside(offer)) return edges;
    const cause = footprints.of(offer, node.isSpent);
    for (const { move, to } of edges) {
      const { offers, futures } = this.choiceIn(to);
      for (let index = 0; index < offers.length; index++)
        if (move.writes.has((offers[index] as Offer).actor)) footprints.leadsTo(cause, futures[index] as Footprint);
    }
    return edges;
  }
}

export function exploreStubbornly(graph: InstantGraph, dependence: Dependence): Footprints | undefined {
  return new StubbornSearch(graph, dependence).explore();
}
