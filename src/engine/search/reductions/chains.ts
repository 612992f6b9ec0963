import { Memo, type Read } from '../../state/memo.js';
import { type Attempt, attempt, isWipedBy, type Move, type Offer, patchFor } from '../../step/moves.js';
import type { Runtime } from '../../step/runtime.js';
import { inDefaultOrder } from '../../step/space.js';
import { CALL_PRIORITY } from '../../system.js';

/** Several moves taken as one. */
export interface ChainMove extends Move {
  readonly parts: readonly Move[];
  /** It stops where it could have gone on, which is an interruption. */
  readonly isCut: boolean;
}

interface ChainAttempt extends Attempt {
  readonly moves: readonly ChainMove[];
  /** Whether something from outside could have come in on the way. */
  readonly isOpen: boolean;
  /** The single steps that were tried. */
  readonly singles: readonly Attempt[];
  /** The points at which a chain goes on. */
  readonly joints: readonly Joint[];
  withCuts?: ChainAttempt;
}

interface Joint {
  readonly parts: readonly Move[];
  /** The component whose step comes next. */
  readonly next: number;
}

export const movesIn = (move: Move): readonly Move[] => ('parts' in move ? (move as ChainMove).parts : [move]);
export const singlesIn = (tried: Attempt): readonly Attempt[] =>
  'singles' in tried ? (tried as ChainAttempt).singles : [tried];
export const isCut = (move: Move): boolean => 'isCut' in move && (move as ChainMove).isCut;

/** Beyond these, or where a move would come again, a chain ends at no cost. So one that never ends shows as a cycle. */
const MAX_PARTS = 500;
const MAX_JOINTS = 5000;

/** Picks further steps that follow at once on the step that makes them possible. */
export type Hurries = (offer: Offer) => boolean;

/**
 * A chain is a step together with what it sets off at once: each call and cache update that follows, in the default
 * order, with every outcome of each. Nothing else comes in between, unless the chain is cut.
 */
export class Chains {
  private readonly memos = [new Map<Offer, Memo<ChainAttempt>>(), new Map<Offer, Memo<ChainAttempt>>()] as const;

  constructor(
    private readonly runtime: Runtime,
    private readonly hurries?: Hurries,
  ) {}

  /** With `faults`, it also has the chains in which something from outside happens to one of the steps. */
  attempt(offer: Offer, read: Read, faults: boolean): ChainAttempt {
    const byOffer = this.memos[faults ? 1 : 0];
    let memo = byOffer.get(offer);
    if (!memo) {
      memo = new Memo();
      byOffer.set(offer, memo);
    }
    return memo.recall(read, () => {
      const walk = new Walk(this.runtime, read, faults, this.hurries);
      for (const head of walk.movesOf(offer, read, true)) walk.goOn([head]);
      return walk.attempt(offer);
    });
  }

  /** The same, and each of its chains cut at each point. */
  withCuts(whole: ChainAttempt, read: Read): ChainAttempt {
    if (!whole.withCuts) {
      // What a cache update leaves waiting can also be left waiting before it, and the update then taken alone.
      const joints = whole.joints.filter(({ parts }) => parts.length === 1 || !parts.at(-1)?.offer.isDelivery);
      const cuts = joints.map(({ parts }) => join(this.runtime, parts, read, true));
      whole.withCuts = cuts.length > 0 ? { ...whole, moves: [...whole.moves, ...cuts] } : whole;
    }
    return whole.withCuts;
  }

  /** The chains in which `strike`, a step that wipes components out, comes in at one of the joints. */
  struck({ joints }: ChainAttempt, strike: Offer, read: Read): ChainAttempt {
    const { slots } = this.runtime;
    const walk = new Walk(this.runtime, read, true, this.hurries);
    const isWiped = (index: number): boolean => isWipedBy(slots, strike.wipes, index);
    // After a step that changed only what the strike wipes out, it is the same strike as before that step.
    const matters = ({ parts, next }: Joint): boolean =>
      (isWiped(next) || isWiped((parts[0] as Move).offer.actor)) &&
      ![...(parts.at(-1) as Move).writes.keys()].every(isWiped);
    for (const { parts } of joints.filter(matters)) {
      const after = readerOf(this.runtime, writesOf(parts), read);
      const offer = this.runtime.offers(strike.actor, after(strike.actor)).find(({ label }) => label === strike.label);
      for (const move of offer ? walk.movesOf(offer, after, true) : []) walk.goOn([...parts, move]);
    }
    return walk.attempt(strike);
  }
}

function writesOf(parts: readonly Move[]): Map<number, number> {
  const writes = new Map<number, number>();
  for (const part of parts) for (const [slot, value] of part.writes) writes.set(slot, value);
  return writes;
}

function readerOf({ slots }: Runtime, writes: ReadonlyMap<number, number>, start: Read): Read {
  const read: Read = (slot) => (slot < 0 ? slots.readDerived(slot, read) : (writes.get(slot) ?? start(slot)));
  return read;
}

/** Follows each branch of a chain to its end. */
class Walk {
  private readonly reads = new Set<number>();
  private readonly moves: ChainMove[] = [];
  private readonly joints: Joint[] = [];
  private readonly singles = new Set<Attempt>();
  private isOpen = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly start: Read,
    private readonly faults: boolean,
    private readonly hurries?: Hurries,
  ) {}

  attempt(offer: Offer): ChainAttempt {
    const { moves, joints, isOpen } = this;
    return { offer, reads: [...this.reads], singles: [...this.singles], moves, joints, isOpen };
  }

  movesOf(offer: Offer, read: Read, isHead = false): readonly Move[] {
    const single = attempt(offer, this.runtime.slots, read, this.faults);
    const { reads, moves, isPartial = false } = single;
    this.singles.add(single);
    this.isOpen ||= isPartial;
    for (const slot of reads) this.reads.add(slot);
    if ((isHead && offer.role === 'optional') || !moves.some(({ optional }) => optional)) return moves;
    this.isOpen = true;
    return this.faults ? moves : moves.filter(({ optional }) => !optional);
  }

  goOn(parts: Move[]): void {
    const writes = writesOf(parts);
    const read = readerOf(this.runtime, writes, this.start);
    while (parts.length < MAX_PARTS && this.joints.length < MAX_JOINTS) {
      const [next, ...others] = this.nextMoves(parts, writes, read);
      if (!next || parts.includes(next)) break;
      this.joints.push({ parts: [...parts], next: next.offer.actor });
      for (const other of others) this.goOn([...parts, other]);
      parts.push(next);
      for (const [slot, value] of next.writes) writes.set(slot, value);
    }
    for (const slot of writes.keys()) this.reads.add(slot);
    this.moves.push(join(this.runtime, parts, this.start, false, writes));
  }

  /** The outcomes of the step that follows, the default one first, and what its component may do instead. */
  private nextMoves(parts: readonly Move[], writes: ReadonlyMap<number, number>, read: Read): readonly Move[] {
    const { runtime, hurries } = this;
    const actor = runtime.slots.at((parts[0] as Move).offer.actor);
    // A timer only wakes its owner, whose step comes with it.
    const woken = actor.kind === 'timer' && parts.length === 1 ? actor.owner.index : undefined;
    const followers: Offer[] = [];
    for (const [slot, value] of writes) {
      for (const offer of runtime.offers(slot, value)) {
        if (offer.role !== 'optional' && (offer.priority <= CALL_PRIORITY || slot === woken || hurries?.(offer)))
          followers.push(offer);
      }
    }
    // By priority first, so that even an update that could wait for the end of the instant leaves no cache stale.
    for (const offer of followers.sort((a, b) => a.priority - b.priority || inDefaultOrder(a, b))) {
      const moves = this.movesOf(offer, read);
      const plain = moves.filter(({ optional }) => !optional);
      if (plain.length === 0) continue;
      const instead = runtime.offers(offer.actor, read(offer.actor)).filter(({ role }) => role === 'optional');
      return [
        ...plain,
        ...moves.filter(({ optional }) => optional),
        ...instead.flatMap((it) => this.movesOf(it, read)),
      ];
    }
    return [];
  }
}

function join(runtime: Runtime, parts: readonly Move[], start: Read, isCut: boolean, all = writesOf(parts)): ChainMove {
  const read = readerOf(runtime, all, start);
  const changed = (slot: number): boolean => read(slot) !== start(slot);
  const writes = new Map<number, number>();
  for (const [slot, value] of all) if (changed(slot)) writes.set(slot, value);
  const [touched, families] = [new Set<number>(), new Set<number>()];
  for (const part of parts) {
    for (const slot of part.touched) touched.add(slot);
    for (const family of part.families) families.add(family);
  }
  const gathered = <Item>(items: (part: Move) => readonly Item[]): Item[] => {
    const found: Item[] = [];
    for (const part of parts) found.push(...items(part));
    return found;
  };
  const marks = gathered((part) => part.marks);
  const { label, offer } = parts[0] as Move;
  return {
    label,
    offer,
    optional: parts.some(({ optional }) => optional),
    writes,
    touched: [...touched].filter(changed),
    patch: patchFor(writes, marks),
    facts: gathered(({ facts }) => facts),
    marks,
    families: [...families],
    restarts: gathered(({ restarts }) => restarts),
    stops: gathered(({ stops }) => stops),
    ranked: undefined,
    parts,
    isCut,
  };
}
