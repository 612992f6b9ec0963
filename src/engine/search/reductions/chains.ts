import { Memo, type Read } from '../../state/memo.js';
import type { Mark } from '../../state/slots.js';
import { type Attempt, attempt, isWipedBy, type Move, type Offer, patchFor } from '../../step/moves.js';
import type { Runtime } from '../../step/runtime.js';
import { inDefaultOrder } from '../../step/space.js';
import { CALL_PRIORITY, type Fact } from '../../system.js';

/** Several moves taken as one. */
export interface ChainMove extends Move {
  readonly parts: readonly Move[];
  /** It stops where it could have gone on, which is an interruption. */
  readonly isCut: boolean;
}

/** One move of a chain. A chain branches at each step that has several outcomes, so its links form a tree. */
export interface Link {
  readonly move: Move;
  /** The step of which the move is an outcome. */
  readonly tried: Attempt;
  readonly previous: Link | undefined;
  /** The moves that can follow, the default one first. */
  readonly next: Link[];
  /** What the moves so far have put on offer: the steps that could join the chain, and the others. */
  followers: readonly Offer[];
  bystanders: readonly Offer[];
  /** The chain up to here, once it has been cut here. */
  cut: ChainMove | undefined;
}

export interface ChainAttempt extends Attempt {
  readonly moves: readonly ChainMove[];
  /** Whether something from outside could have come in on the way. */
  readonly isOpen: boolean;
  /** The single steps that were tried. */
  readonly singles: readonly Attempt[];
  /** The links after which a chain goes on, each after those that lead to it. */
  readonly joints: readonly Link[];
}

export const movesIn = (move: Move): readonly Move[] => ('parts' in move ? (move as ChainMove).parts : [move]);
export const isChain = (tried: Attempt): tried is ChainAttempt => 'joints' in tried;
export const singlesIn = (tried: Attempt): readonly Attempt[] => (isChain(tried) ? tried.singles : [tried]);
export const isCut = (move: Move): boolean => 'isCut' in move && (move as ChainMove).isCut;

/** Beyond these, or where a move would come again, a chain ends at no cost. So one that never ends shows as a cycle. */
const MAX_PARTS = 500;
const MAX_JOINTS = 5000;
const NO_OFFERS: readonly Offer[] = [];

/** Picks further steps that follow at once on the step that makes them possible. */
export type Hurries = (offer: Offer) => boolean;

/**
 * A chain is a step together with what it sets off at once: each call and cache update that follows, in the default
 * order, with every outcome of each. Nothing else comes in between, unless the chain is cut.
 */
export class Chains {
  private readonly memos = [new Map<Offer, Memo<ChainAttempt>>(), new Map<Offer, Memo<ChainAttempt>>()] as const;
  private readonly strikes = new Map<ChainAttempt, Map<Offer, Memo<ChainAttempt>>>();

  constructor(
    readonly runtime: Runtime,
    private readonly hurries?: Hurries,
  ) {}

  /** With `faults`, it also has the chains in which something from outside happens to one of the steps. */
  attempt(offer: Offer, read: Read, faults: boolean): ChainAttempt {
    return memoOf(this.memos[faults ? 1 : 0], offer).recall(read, () => {
      const walk = new Walk(this, read, faults);
      walk.begin(offer, undefined);
      return walk.attempt(offer);
    });
  }

  /** The chains in which `strike`, a step that wipes components out, comes in at one of the joints. */
  struck(chain: ChainAttempt, strike: Offer, read: Read): ChainAttempt {
    const { runtime } = this;
    const isWiped = (index: number): boolean => isWipedBy(runtime.slots, strike.wipes, index);
    // After a step that changed only what the strike wipes out, it is the same strike as before that step.
    const matters = ({ move, next }: Link): boolean =>
      (isWiped((next[0] as Link).move.offer.actor) || isWiped(chain.offer.actor)) &&
      ![...move.writes.keys()].every(isWiped);
    const memos = this.strikes.get(chain) ?? new Map<Offer, Memo<ChainAttempt>>();
    this.strikes.set(chain, memos);
    return memoOf(memos, strike).recall(read, () => {
      const walk = new Walk(this, read, true);
      for (const joint of chain.joints.filter(matters)) {
        const after = readerOf(runtime, writesOf(partsTo(joint)), read);
        const offer = runtime.offers(strike.actor, after(strike.actor)).find(({ label }) => label === strike.label);
        if (offer) walk.begin(offer, joint);
      }
      return walk.attempt(strike);
    });
  }

  /** Whether the step joins the chain that makes it possible. */
  follows(offer: Offer): boolean {
    return offer.priority <= CALL_PRIORITY || (this.hurries?.(offer) ?? false);
  }
}

/** The chain up to this link, and no further. `read` is of the state in which it begins. */
export function cutAfter(runtime: Runtime, link: Link, read: Read): ChainMove {
  if (!link.cut) {
    const parts = partsTo(link);
    link.cut = join(runtime, parts, writesOf(parts), read, true);
  }
  return link.cut;
}

function memoOf(memos: Map<Offer, Memo<ChainAttempt>>, offer: Offer): Memo<ChainAttempt> {
  let memo = memos.get(offer);
  if (!memo) {
    memo = new Memo();
    memos.set(offer, memo);
  }
  return memo;
}

function partsTo(last: Link | undefined): Move[] {
  const parts: Move[] = [];
  for (let link = last; link; link = link.previous) parts.push(link.move);
  return parts.reverse();
}

function writesOf(parts: readonly Move[]): Map<number, number> {
  const writes = new Map<number, number>();
  for (const part of parts) addWrites(writes, part);
  return writes;
}

function addWrites(writes: Map<number, number>, move: Move): void {
  move.writes.forEach((value, slot) => void writes.set(slot, value));
}

function readerOf({ slots }: Runtime, writes: ReadonlyMap<number, number>, start: Read): Read {
  const read: Read = (slot) => (slot < 0 ? slots.readDerived(slot, read) : (writes.get(slot) ?? start(slot)));
  return read;
}

/** By priority first, so that even an update that could wait for the end of the instant leaves no cache stale. */
const inChainOrder = (a: Offer, b: Offer): number => a.priority - b.priority || inDefaultOrder(a, b);

/** Follows each branch of a chain to its end. */
class Walk {
  private readonly runtime: Runtime;
  private readonly reads = new Set<number>();
  private readonly moves: ChainMove[] = [];
  private readonly joints: Link[] = [];
  private readonly singles = new Set<Attempt>();
  private isOpen = false;

  constructor(
    private readonly chains: Chains,
    private readonly start: Read,
    private readonly faults: boolean,
  ) {
    this.runtime = chains.runtime;
  }

  attempt(offer: Offer): ChainAttempt {
    const { moves, joints, isOpen } = this;
    return { offer, reads: [...this.reads], singles: [...this.singles], moves, joints, isOpen };
  }

  /** Takes the step after the link, and goes on from each of its outcomes. */
  begin(offer: Offer, previous: Link | undefined): void {
    const parts = partsTo(previous);
    const writes = writesOf(parts);
    for (const link of this.linksOf(offer, readerOf(this.runtime, writes, this.start), previous, true))
      this.goOn(link, [...parts], new Map(writes));
  }

  private linksOf(offer: Offer, read: Read, previous: Link | undefined, isHead = false): Link[] {
    const tried = attempt(offer, this.runtime.slots, read, this.faults);
    if (!this.singles.has(tried)) for (const slot of tried.reads) this.reads.add(slot);
    this.singles.add(tried);
    this.isOpen ||= tried.isPartial === true;
    const links: Link[] = [];
    for (const move of tried.moves) {
      const isFault = move.optional && !(isHead && offer.role === 'optional');
      this.isOpen ||= isFault;
      if (this.faults || !isFault)
        links.push({ move, tried, previous, next: [], followers: NO_OFFERS, bystanders: NO_OFFERS, cut: undefined });
    }
    return links;
  }

  /** `parts` and `writes` are those before the link, and become this branch's own. */
  private goOn(first: Link, parts: Move[], writes: Map<number, number>): void {
    const read = readerOf(this.runtime, writes, this.start);
    for (let link = first; ; link = link.next[0] as Link) {
      parts.push(link.move);
      addWrites(writes, link.move);
      if (parts.length >= MAX_PARTS || this.joints.length >= MAX_JOINTS) break;
      const next = this.linksAfter(link, read);
      if (!next[0] || parts.includes(next[0].move)) break;
      link.next.push(...next);
      this.joints.push(link);
      for (const other of next.slice(1)) this.goOn(other, [...parts], new Map(writes));
    }
    for (const slot of writes.keys()) this.reads.add(slot);
    this.moves.push(join(this.runtime, parts, writes, this.start, false));
  }

  /** The outcomes of the step that follows, the default one first, and what its component may do instead. */
  private linksAfter(link: Link, read: Read): Link[] {
    const { runtime, chains } = this;
    const actor = runtime.slots.at(link.move.offer.actor);
    // A timer only wakes its owner, whose step comes with it.
    const woken = actor.kind === 'timer' && !link.previous ? actor.owner.index : undefined;
    const isAsBefore = ({ actor }: Offer): boolean => !link.move.writes.has(actor);
    const { previous } = link;
    const followers = previous?.followers.filter(isAsBefore) ?? [];
    const bystanders = previous?.bystanders.filter(isAsBefore) ?? [];
    link.move.writes.forEach((value, slot) => {
      for (const offer of runtime.offers(slot, value)) {
        const follows = offer.role !== 'optional' && (slot === woken || chains.follows(offer));
        (follows ? followers : bystanders).push(offer);
      }
    });
    link.followers = followers.sort(inChainOrder);
    link.bystanders = bystanders;
    for (const offer of followers) {
      const links = this.linksOf(offer, read, link);
      const next = links.filter(({ move }) => !move.optional);
      if (next.length === 0) continue;
      for (const other of links) if (other.move.optional) next.push(other);
      for (const instead of bystanders)
        if (instead.actor === offer.actor && instead.role === 'optional')
          next.push(...this.linksOf(instead, read, link));
      return next;
    }
    return [];
  }
}

function join(runtime: Runtime, parts: Move[], all: Map<number, number>, start: Read, isCut: boolean): ChainMove {
  const read = readerOf(runtime, all, start);
  const writes = new Map<number, number>();
  all.forEach((value, slot) => void (value !== start(slot) && writes.set(slot, value)));
  const touched = [...writes.keys()];
  const families: number[] = [];
  const facts: Fact[] = [];
  const marks: Mark[] = [];
  const restarts: number[] = [];
  const stops: number[] = [];
  let optional = false;
  for (const part of parts) {
    // A move's projections come after its slots.
    for (let at = part.writes.size; at < part.touched.length; at++) {
      const slot = part.touched[at] as number;
      if (!touched.includes(slot) && read(slot) !== start(slot)) touched.push(slot);
    }
    for (const family of part.families) if (!families.includes(family)) families.push(family);
    facts.push(...part.facts);
    marks.push(...part.marks);
    restarts.push(...part.restarts);
    stops.push(...part.stops);
    optional ||= part.optional;
  }
  const { label, offer } = parts[0] as Move;
  const patch = patchFor(writes, marks);
  return { label, offer, optional, writes, touched, patch, facts, marks, families, restarts, stops, parts, isCut };
}
