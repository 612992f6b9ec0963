import type { Attempt, Move, Offer } from '../../step/moves.js';
import { cyclicComponentsFrom } from '../components.js';
import { type IdleTimer, obliges } from '../instant-steps.js';
import { type ChainAttempt, cutAfter } from './chains.js';
import { type Cut, cutsBy, mayMatter } from './cuts.js';
import type { Dependence } from './dependence.js';
import { type Footprint, Footprints } from './footprints.js';
import type { InstantGraph, InstantNode, StepEdge } from './instant-graph.js';
import { isSetAside, type Knowledge, StubbornSet } from './stubborn-set.js';

/** A chain that was taken, the nodes in which it ends, and its cuts that have not mattered so far. */
interface Uncut {
  readonly chain: ChainAttempt;
  readonly ends: readonly StepEdge[];
  cuts: readonly Cut[];
}

/** What the walks know of a node. */
interface Choice {
  readonly set: StubbornSet;
  uncut: Uncut[];
  /** The walk that reached it last. */
  walk: number;
  /** The steps among which the path to it last branched. */
  race: readonly Footprint[];
  /** The steps among which it branches itself. */
  begun: readonly Footprint[] | undefined;
}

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
  private readonly knowledge: Knowledge;
  /** By the number of the node. */
  private readonly choices: (Choice | undefined)[] = [];

  constructor(
    private readonly graph: InstantGraph,
    dependence: Dependence,
  ) {
    this.knowledge = { steps: graph.steps, dependence, footprints: new Footprints(graph.space.runtime, dependence) };
  }

  /** Undefined if the instant can go round in a circle, which takes the full search to judge. */
  explore(): Footprints | undefined {
    const { steps, footprints } = this.knowledge;
    for (const offer of this.graph.start.offers) {
      // An idle timer that is never needed is never fired, so what it would touch must be known beforehand.
      const known = steps.options.idleTimers.get(offer.actor)?.footprints;
      if (known) footprints.adopt(known, offer);
    }
    for (let walk = 1; ; walk++) {
      const before = footprints.version;
      footprints.refresh();
      const reached = this.walk(walk);
      if (footprints.version === before) return this.hasCycle(reached) ? undefined : footprints;
    }
  }

  private hasCycle(reached: readonly number[]): boolean {
    const cycles = cyclicComponentsFrom(reached, (index, successors) => {
      for (const { move, to } of (this.graph.nodes[index] as InstantNode).edges)
        if (!move.optional) successors.push(to.index);
    });
    return !cycles.next().done;
  }

  /**
   * Returns the numbers of the nodes that it reached. What it learns may change a set near the start, and so make all
   * further nodes needless. It therefore gives up once it has made more new nodes than another walk would pass again.
   */
  private walk(walk: number): number[] {
    const { start, budget, nodes } = this.graph;
    const { footprints } = this.knowledge;
    const [version, known] = [footprints.version, nodes.length];
    const reached: number[] = [];
    const pending = [start];
    this.choiceIn(start).walk = walk;
    for (let node = pending.pop(); node; node = pending.pop()) {
      budget.tick();
      reached.push(node.index);
      const here = this.choiceIn(node);
      if (!here.set.isClosed) this.expand(node, here);
      for (const uncut of here.uncut) this.cutWhereItMatters(node, here.set, uncut);
      if (node.edges.length === 0 && footprints.version !== version && 2 * (nodes.length - known) > reached.length)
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
      choice = { set: new StubbornSet(this.knowledge, node), uncut: [], walk: 0, race: NO_RACE, begun: undefined };
      while (this.choices.length < node.index) this.choices.push(undefined);
      this.choices[node.index] = choice;
    }
    return choice;
  }

  private expand(node: InstantNode, choice: Choice): void {
    const { steps, footprints } = this.knowledge;
    const { level } = steps.options;
    const stubborn = choice.set.choose(choice.race);
    const chosen = stubborn.length > 0 ? stubborn : this.atRest(node, choice.set);
    node.edges = [];
    choice.uncut = [];
    for (const attempt of chosen) {
      this.take(node, choice, attempt);
      for (const move of steps.strikesWithin(attempt, node.offers, node))
        node.edges.push(this.graph.edgeBy(node, move));
    }
    if (level && (node.index === 0 || chosen.some(({ offer }) => !level.isSpared?.(offer)))) {
      for (const offer of node.offers)
        if (isSetAside(steps, offer)) this.take(node, choice, steps.attempt(offer, node));
    }
    choice.begun = node.edges.length > 1 ? chosen.map(({ offer }) => footprints.of(offer, node.isSpent)) : undefined;
  }

  private take(node: InstantNode, { set, uncut }: Choice, attempt: Attempt): void {
    const { steps, dependence } = this.knowledge;
    const first = node.edges.length;
    for (const move of steps.movesOf(attempt)) this.follow(node, attempt.offer, move);
    if (!set.isCuttable(attempt)) return;
    const cuts = cutsBy(dependence)(attempt);
    uncut.push({ chain: attempt, ends: node.edges.slice(first), cuts });
  }

  private follow(node: InstantNode, offer: Offer, move: Move): void {
    const { steps, footprints } = this.knowledge;
    const edge = this.graph.edgeBy(node, move);
    node.edges.push(edge);
    if (isSetAside(steps, offer)) return;
    const { offers, futures } = this.choiceIn(edge.to).set;
    for (let index = 0; index < offers.length; index++) {
      if (move.writes.has((offers[index] as Offer).actor))
        footprints.leadsTo(footprints.of(offer, node.isSpent), futures[index] as Footprint);
    }
  }

  private cutWhereItMatters(node: InstantNode, { offers, futures }: StubbornSet, uncut: Uncut): void {
    const { chain, ends, cuts } = uncut;
    if (cuts.length === 0) return;
    const { steps, footprints } = this.knowledge;
    const others = futures.filter((_, index) => offers[index] !== chain.offer);
    const afterwards = new Set<Footprint>();
    for (const { to } of ends) for (const future of this.choiceIn(to).set.futures) afterwards.add(future);
    const company = { footprints, isSpent: node.isSpent, others, afterwards };
    uncut.cuts = cuts.filter((cut) => {
      if (!mayMatter(cut, company)) return true;
      this.follow(node, chain.offer, cutAfter(steps.space.runtime, cut.link, node.read));
      return false;
    });
  }

  /** What an optional step leads to can only be learnt by taking it, so those that no set has needed are taken here. */
  private atRest(node: InstantNode, set: StubbornSet): Attempt[] {
    const { steps } = this.knowledge;
    const outside: Attempt[] = [];
    set.offers.forEach(({ actor }, index) => {
      const idle = steps.options.idleTimers.get(actor);
      const isUnknown = idle ? this.mayDoMore(idle, actor, node) : !node.isSpent;
      if (isUnknown && steps.movesOf(set.attemptAt(index)).length > 0) outside.push(set.attemptAt(index));
    });
    for (const offer of node.offers) {
      const attempt = offer.role === 'last' ? steps.attempt(offer, node) : undefined;
      if (attempt && obliges(attempt)) return [attempt, ...outside];
    }
    node.isAtRest = true;
    return outside;
  }

  /** Whether the idle timer may do more than it is known to: a fault can strike it, or what it looks at has changed. */
  private mayDoMore({ reads, isOpen }: IdleTimer, timer: number, { read, isSpent }: InstantNode): boolean {
    if (isOpen && !isSpent && this.knowledge.steps.options.outside) return true;
    for (const slot of reads) if (slot !== timer && read(slot) !== this.graph.start.read(slot)) return true;
    return false;
  }
}

export function exploreStubbornly(graph: InstantGraph, dependence: Dependence): Footprints | undefined {
  return new StubbornSearch(graph, dependence).explore();
}
