import { canRestart, counterOf, countOf, familyOf, restartingCount } from '../counters.js';
import { LimitReached } from '../errors.js';
import type { LocalState } from './machine-table.js';
import { Memo, type Read } from './memo.js';
import type { ComponentSlot, Slots } from './slots.js';

const EXACT_AT_FIRST = 2;
const MOST_EXACT = 512;

type Writes = readonly (readonly [slot: number, value: number])[];

/** A family's renumberings, for as long as it has these holders and this many exact counts. */
interface Renumberings {
  readonly reads: readonly number[];
  readonly exact: number;
  readonly memo: Memo<{ readonly reads: readonly number[]; readonly writes: Writes }>;
}

/**
 * Closes the gaps between the live values of a counter, so that two laps of a loop are equal states.
 *
 * A counter that starts again, as a generation does, could then meet an old value at the wrong count. So its lowest
 * counts keep their value, and a search in which it starts again beside a higher one is repeated with more of them.
 */
export class Ranks {
  private readonly exact = new Map<number, number>();
  private readonly blurred = new Set<number>();
  private readonly memos = new WeakMap<LocalState, Map<string, LocalState>>();
  private readonly known = new Map<number, Renumberings>();
  private sharpenings = 0;

  constructor(private readonly slots: Slots) {}

  /** Rises whenever a renumbering may come out differently. */
  get version(): number {
    return this.slots.holdings + this.sharpenings + restartingCount();
  }

  /** The slots that change when the family is renumbered, and their new values. */
  renumber(family: number, read: Read): Writes {
    const holders = this.slots.holdersOf(family);
    const exact = this.exactCounts(family);
    let known = this.known.get(family);
    if (known?.reads.length !== holders.size || known.exact !== exact) {
      known = { reads: Array.from(holders, ({ index }) => index), exact, memo: new Memo() };
      this.known.set(family, known);
    }
    const { reads, memo } = known;
    return memo.recall(read, () => ({ reads, writes: this.renumbered(family, read) })).writes;
  }

  private renumbered(family: number, read: Read): Writes {
    const { live, holders } = this.ranked(family, read);
    const first = this.exactCounts(family) + 1;
    if (live.length === 0 || live.at(-1) === counterOf(family, first + live.length - 1)) return [];
    return holders.map((slot) => {
      const local = this.slots.local(slot, read(slot.index));
      const held = local.counters.filter((counter) => live.includes(counter));
      const ranks = held.map((counter) => counterOf(family, first + live.indexOf(counter)));
      const memo = this.memos.get(local) ?? new Map<string, LocalState>();
      const key = String(ranks);
      const renumbered =
        memo.get(key) ?? local.table.renumber(local, new Map(held.map((each, at) => [each, ranks[at] as number])));
      this.memos.set(local, memo.set(key, renumbered));
      return [slot.index, this.slots.valueOf(slot, renumbered)];
    });
  }

  /** The family starts again in this state. Real counts are kept as they are from now on; ranks have lost theirs. */
  restart(family: number, read: Read, areReal: boolean): void {
    const highest = this.ranked(family, read).live.at(-1);
    if (highest === undefined) return;
    if (areReal) this.exact.set(family, countOf(highest));
    else this.blurred.add(family);
  }

  /** Keeps more counts exact where that was needed. If it was, what has been run since the last call is to be redone. */
  sharpen(): boolean {
    const families = [...this.blurred];
    this.blurred.clear();
    for (const family of families) {
      if (this.exactCounts(family) >= MOST_EXACT) {
        throw new LimitReached('growth', `a generation or revision starts again while one above ${MOST_EXACT} is held`);
      }
      this.sharpenings++;
      this.exact.set(family, 4 * this.exactCounts(family));
    }
    return families.length > 0;
  }

  private exactCounts(family: number): number {
    return this.exact.get(family) ?? (canRestart(family) ? EXACT_AT_FIRST : 0);
  }

  /** The family's live values above its exact counts, in ascending order, and who holds them. */
  private ranked(family: number, read: Read): { live: number[]; holders: ComponentSlot[] } {
    const exact = this.exactCounts(family);
    const live: number[] = [];
    const holders: ComponentSlot[] = [];
    for (const slot of this.slots.holdersOf(family)) {
      for (const counter of this.slots.counters(read(slot.index))) {
        if (familyOf(counter) !== family || countOf(counter) <= exact) continue;
        if (!live.includes(counter)) live.push(counter);
        if (holders.at(-1) !== slot) holders.push(slot);
      }
    }
    return { live: live.sort((a, b) => a - b), holders };
  }
}
