import { memoize } from '../../collections.js';
import type { Attempt, Offer } from '../../step/moves.js';
import type { ChainAttempt, Link } from './chains.js';
import type { Accesses, Dependence } from './dependence.js';
import type { Footprint, Footprints } from './footprints.js';

/**
 * A point at which a chain can be cut, and what it takes for that to matter. If nothing that could come in between
 * minds the steps put off, the cut can as well come after them. If it minds none of those before, it can come first.
 */
export interface Cut {
  readonly link: Link;
  /** The component that stands still until the chain is taken up again. */
  readonly actor: number;
  /** The hazards of the steps before it. */
  readonly behind: Accesses;
  /** The hazards of the steps that it puts off: the cache updates that are next, and the call after them. */
  readonly ahead: Accesses;
  /** The hazards of those updates that could still be waiting when the chain has ended. */
  readonly lingering: Accesses;
  /** What the chain has made possible by then, and does not take itself. */
  readonly bystanders: readonly Offer[];
  /** The chain's own steps could go another way, whatever else happens. */
  readonly isFelt: boolean;
}

/** What else could take a step while a chain is cut. */
interface Company {
  readonly footprints: Footprints;
  readonly isSpent: boolean;
  /** What is on offer when the chain begins, and when it has ended. */
  readonly others: readonly Footprint[];
  readonly afterwards: Iterable<Footprint>;
}

export function mayMatter(cut: Cut, { footprints, isSpent, others, afterwards }: Company): boolean {
  const { actor, behind, ahead, lingering, bystanders } = cut;
  if (cut.isFelt) return true;
  for (const each of lingering ? afterwards : []) if (footprints.threatens(each, lingering, NOBODY)) return true;
  for (const offer of bystanders) if (footprints.threatens(footprints.of(offer, isSpent), ahead, actor)) return true;
  const mind = (hazards: Accesses): boolean => others.some((each) => footprints.threatens(each, hazards, actor));
  return mind(ahead) && (bystanders.length > 0 || mind(behind));
}

const NOBODY = -1;

const isDelivery = ({ move }: Link): boolean => move.offer.isDelivery === true;

/** What a cache update leaves waiting can also be left waiting before it, and the update then taken alone. */
export const placesToCut = ({ joints }: ChainAttempt): Link[] =>
  joints.filter((link) => !link.previous || !isDelivery(link));

/** Gives the cuts of each chain, in the terms of one search's dependence. */
export const cutsBy = memoize((dependence: Dependence) =>
  memoize((chain: ChainAttempt): Cut[] => placesToCut(chain).map((link) => new Weighing(dependence).cutAfter(link))),
);

class Weighing {
  private ahead = 0n;
  private lingering = 0n;
  private isFelt = false;
  private readonly actors = new Set<number>();
  private readonly bystanders = new Set<Offer>();

  constructor(private readonly dependence: Dependence) {}

  cutAfter(link: Link): Cut {
    this.putOff(link);
    let behind = 0n;
    for (let before: Link | undefined = link; before; before = before.previous) behind |= this.hazardsOf(before.tried);
    const { actors, ahead, lingering } = this;
    // Nobody has tried a second follower apart from the chain, so what it would lead to is not known.
    const isFelt = this.isFelt || actors.size > 1;
    const [actor = NOBODY] = actors;
    const bystanders = [...this.bystanders].filter((offer) => offer.actor !== actor && offer.role !== 'last');
    return { link, actor, behind, ahead, lingering, bystanders, isFelt };
  }

  private putOff({ next, followers, bystanders }: Link): void {
    for (const offer of bystanders) this.bystanders.add(offer);
    for (const { actor, isDelivery } of followers) if (!isDelivery) this.actors.add(actor);
    for (const link of next) {
      this.ahead |= this.hazardsOf(link.tried);
      if (isDelivery(link)) {
        this.holdBack(link, link);
        this.putOff(link);
      } else this.isFelt ||= link.move.offer.role === 'last';
    }
  }

  /** An update that is held back comes with the next one to the same cache. Until then, each later step may miss it. */
  private holdBack(held: Link, { next }: Link): void {
    const hazards = this.hazardsOf(held.tried);
    if (next.length === 0) this.lingering |= hazards;
    for (const link of next) {
      if (link.move.offer.actor === held.move.offer.actor) continue;
      this.isFelt ||= (this.dependence.of(link.tried).accesses & hazards) !== 0n;
      if (!this.isFelt) this.holdBack(held, link);
    }
  }

  private hazardsOf(attempt: Attempt): Accesses {
    return this.dependence.of(attempt).hazards;
  }
}
