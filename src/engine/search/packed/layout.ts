import type { Read } from '../../state/memo.js';
import { enlarged } from './rows.js';

/** Fields that are no part of a state, but of the circumstances in which it is looked at. */
export const SETTINGS = {
  /** Rises when a listing or a renumbering may come out differently. */
  era: 0,
  /** Rises when other timers are idle. */
  idling: 1,
  /** Whether marks are remembered. */
  marking: 2,
} as const;

interface Field {
  readonly slot: number;
  /** The slot's values, by the numbers that stand for them. */
  readonly values: number[];
  readonly numbers: Map<number, number>;
  /** Where its bits lie in a row, the lowest first. */
  readonly bits: number[];
}

/**
 * Packs a state into a row of words, with as few bits for each slot as its values need, and holds one state unpacked.
 * New bits go at the end of the row, so that no row changes but by zeros.
 */
export class Layout {
  /** The state in hand, and the number in each of its fields. */
  row = new Int32Array(1);
  numbers = new Int32Array(16);
  readonly fields: Field[] = Object.values(SETTINGS).map(() => ({
    slot: -1,
    values: [],
    numbers: new Map(),
    bits: [],
  }));
  private readonly bySlot = new Map<number, number>();
  /** For each bit its field, and what it counts there. */
  private readonly owners: number[] = [];
  private readonly weights: number[] = [];

  constructor(
    /** The state in which each field's number is 0. */
    private readonly origin: Read,
    private readonly onNewValue: (field: number, slot: number, value: number) => void,
  ) {}

  fieldOf(slot: number): number {
    let field = this.bySlot.get(slot);
    if (field === undefined) {
      field = this.fields.push({ slot, values: [], numbers: new Map(), bits: [] }) - 1;
      this.bySlot.set(slot, field);
      if (field === this.numbers.length) this.numbers = enlarged(this.numbers, field);
      this.numberOf(field, this.origin(slot));
    }
    return field;
  }

  slotOf(field: number): number {
    return (this.fields[field] as Field).slot;
  }

  valueIn(field: number, number = this.numbers[field] as number): number {
    return (this.fields[field] as Field).values[number] as number;
  }

  /** The bits to flip in the state in hand, to give the field this value. */
  bitsToward(field: number, value: number): number[] {
    const change = this.numberOf(field, value) ^ (this.numbers[field] as number);
    return (this.fields[field] as Field).bits.filter((_, place) => (change >>> place) & 1);
  }

  flip(bits: readonly number[]): void {
    for (const bit of bits) this.flipIn(bit >> 5, 1 << (bit & 31));
  }

  takeOrigin(): void {
    this.take(new Int32Array(this.row.length), 0);
  }

  /** Takes a row in hand. The last one mostly differs in few bits, and only those are unpacked. */
  take(rows: Int32Array, at: number): void {
    const { row } = this;
    for (let word = 0; word < row.length; word++)
      this.flipIn(word, (row[word] as number) ^ (rows[at + word] as number));
  }

  /** The slots in which the state in hand differs from the origin, and their values. */
  writes(): [slot: number, value: number][] {
    const writes: [number, number][] = [];
    this.fields.forEach(({ slot, bits }, field) => {
      if (bits.length > 0 && this.numbers[field] !== 0) writes.push([slot, this.valueIn(field)]);
    });
    return writes;
  }

  private flipIn(word: number, mask: number): void {
    const { row, numbers, owners, weights } = this;
    row[word] = (row[word] as number) ^ mask;
    for (let left = mask; left !== 0; left &= left - 1) {
      const bit = 32 * word + 31 - Math.clz32(left & -left);
      const field = owners[bit] as number;
      numbers[field] = (numbers[field] as number) ^ (weights[bit] as number);
    }
  }

  private numberOf(field: number, value: number): number {
    const { slot, values, numbers, bits } = this.fields[field] as Field;
    let number = numbers.get(value);
    if (number === undefined) {
      number = values.push(value) - 1;
      numbers.set(value, number);
      if (number === 1 << bits.length) bits.push(this.newBit(field, number));
      this.onNewValue(field, slot, value);
    }
    return number;
  }

  private newBit(field: number, weight: number): number {
    if (this.owners.length === 32 * this.row.length) this.row = Int32Array.of(...this.row, 0);
    this.owners.push(field);
    return this.weights.push(weight) - 1;
  }
}
