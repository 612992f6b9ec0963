import { memoizeByValue } from '../../collections.js';
import { AWAKE, type Slots } from '../../state/slots.js';
import type { Attempt } from '../../step/moves.js';
import { USES } from '../../step/transaction.js';
import type { ChainAttempt } from './chains.js';

/** A set of reads and writes. Each slot, and each end of a channel, has one bit for either. */
export type Accesses = bigint;

export interface Conflicts {
  /** What it does that another step could mind. */
  readonly accesses: Accesses;
  /** What must not come before it, if it is to be moved to the front of a run. */
  readonly hazards: Accesses;
}

type Part = 'whole' | 'head' | 'tail';

/** The starts of an address that end with a whole word. */
const prefixesOf = (address: string): string[] =>
  Array.from(address.matchAll(/^|[ /]|$/g), ({ index }) => address.slice(0, index));

/** Which steps depend on which, as sets of bits that one search shares. */
export class Dependence {
  private readonly bits = { whole: new Map<number, bigint>(), head: new Map(), tail: new Map() };
  private readonly prefixes = new Map<string, bigint>();
  private next = 1n;
  private readonly known = new Map<Attempt, Conflicts>();
  private readonly cuttable = new Map<Attempt, Conflicts>();

  constructor(private readonly slots: Slots) {}

  of(attempt: Attempt): Conflicts {
    let conflicts = this.known.get(attempt);
    if (!conflicts) {
      conflicts = this.conflictsOf(attempt, [attempt]);
      this.known.set(attempt, conflicts);
    }
    return conflicts;
  }

  /** A chain that can be cut also shows what it writes and later undoes. */
  ofCuttable(chain: ChainAttempt): Conflicts {
    let conflicts = this.cuttable.get(chain);
    if (!conflicts) {
      conflicts = this.conflictsOf(chain, chain.singles);
      this.cuttable.set(chain, conflicts);
    }
    return conflicts;
  }

  /** What a step depends on by being on offer. An arrival at a channel's tail changes no step that the channel offers. */
  offering(actor: number): Accesses {
    const slot = this.slots.at(actor);
    return this.reading(actor, slot.kind === 'component' && slot.component.isChannel ? 'head' : 'whole');
  }

  /** `parts` are the attempts whose writes count. */
  private conflictsOf({ offer, reads, uses }: Attempt, parts: readonly Attempt[]): Conflicts {
    let read = this.offering(offer.actor);
    let watched = 0n;
    let written = 0n;
    for (const slot of reads) {
      const use = uses?.get(slot) ?? USES.whole;
      if (use & USES.whole) read |= this.reading(slot, 'whole');
      if (use & (USES.head | USES.arrivals)) read |= this.reading(slot, 'head');
      if (use & USES.tail) read |= this.reading(slot, 'tail');
      if (use & USES.arrivals) watched |= this.reading(slot, 'tail');
    }
    const touched = new Set<number>();
    for (const { moves } of parts) for (const move of moves) for (const slot of move.touched) touched.add(slot);
    for (const slot of touched) written |= this.parts(slot, uses?.get(slot) ?? USES.whole);
    return { accesses: read | (written << 1n), hazards: ((read | watched) << 1n) | written };
  }

  /** The parts that a write changes. */
  private parts(slot: number, use: number): Accesses {
    let parts = this.changing(slot);
    if (!this.slots.channels.has(slot)) return parts;
    if (use & (USES.whole | USES.head)) parts |= this.reading(slot, 'head');
    if (use & (USES.whole | USES.tail)) parts |= this.reading(slot, 'tail');
    return parts;
  }

  /** A component that wakes or ends changes each listing that could have it. */
  private readonly changing = memoizeByValue((slot: number): Accesses => {
    const owner = slot < 0 ? this.slots.ownerOf(slot) : undefined;
    const prefixes = owner?.projections.get(AWAKE)?.index === slot ? prefixesOf(owner.address) : [];
    return prefixes.reduce((parts, prefix) => parts | this.listing(prefix), this.reading(slot, 'whole'));
  });

  /** The bit above it stands for a write. No step depends on another through the allowance. */
  private reading(slot: number, part: Part): Accesses {
    let bit = this.bits[part].get(slot);
    if (bit === undefined) {
      const prefix = slot < 0 ? this.slots.prefixOf(slot) : undefined;
      if (prefix !== undefined) bit = this.listing(prefix.replace(/[ /]\W*$/, ''));
      else bit = slot === this.slots.allowance?.index ? 0n : this.newBit();
      this.bits[part].set(slot, bit);
    }
    return bit;
  }

  /** A listing also depends on the components that nobody knew of when it was read. */
  private listing(prefix: string): Accesses {
    const bit = this.prefixes.get(prefix) ?? this.newBit();
    this.prefixes.set(prefix, bit);
    return bit;
  }

  private newBit(): Accesses {
    const bit = this.next;
    this.next <<= 2n;
    return bit;
  }
}
