import type { Attempt, Offer } from '../../step/moves.js';
import type { ChainAttempt, Chains, Link } from './chains.js';
import type { Accesses, Dependence } from './dependence.js';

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

const isDelivery = ({ move }: Link): boolean => move.offer.isDelivery === true;

/** What a cache update leaves waiting can also be left waiting before it, and the update then taken alone. */
export const placesToCut = ({ joints }: ChainAttempt): Link[] =>
  joints.filter((link) => !link.previous || !isDelivery(link));

export function cutsOf(chain: ChainAttempt, chains: Chains, dependence: Dependence): Cut[] {
  return placesToCut(chain).map((link) => new Weighing(chains, dependence).cutAfter(link));
}

class Weighing {
  private ahead = 0n;
  private lingering = 0n;
  private isFelt = false;
  private readonly actors = new Set<number>();
  private readonly waiting = new Set<Offer>();

  constructor(
    private readonly chains: Chains,
    private readonly dependence: Dependence,
  ) {}

  cutAfter(link: Link): Cut {
    this.putOff(link);
    let behind = 0n;
    for (let before: Link | undefined = link; before; before = before.previous) behind |= this.hazardsOf(before.tried);
    const { chains, actors, ahead, lingering } = this;
    const others = [...this.waiting].filter(({ actor, isDelivery }) => !actors.has(actor) && !isDelivery);
    // Nobody has tried such a step apart from the chain, so what it would lead to is not known.
    const isFelt = this.isFelt || actors.size > 1 || others.some((offer) => chains.follows(offer));
    const [actor = -1] = actors;
    return { link, actor, behind, ahead, lingering, bystanders: others.filter(({ role }) => role !== 'last'), isFelt };
  }

  private putOff({ next, waiting }: Link): void {
    for (const offer of waiting) this.waiting.add(offer);
    for (const link of next) {
      const { actor, role } = link.move.offer;
      this.ahead |= this.hazardsOf(link.tried);
      if (isDelivery(link)) {
        this.holdBack(link, link);
        this.putOff(link);
      } else {
        this.actors.add(actor);
        this.isFelt ||= role === 'last';
      }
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
