const WORD_BITS = 32;
const MOST_SPARE_BITS = 4;

/** Where each component's field lies in a packed state. No field straddles two words. */
export class Layout {
  readonly words: number;
  readonly word: Int32Array;
  readonly shift: Int32Array;
  readonly mask: Int32Array;

  /**
   * Spare bits are given away at once, since a field that outgrows its place means packing everything again. The
   * fields that are still `growing` come first, and then the fullest.
   */
  static holding(counts: readonly number[], growing: readonly number[] = []): Layout {
    let layout = new Layout(counts.map((count) => Math.max(1, Math.ceil(Math.log2(count)))));
    const fullness = (field: number): number => (counts[field] as number) / 2 ** (layout.bits[field] as number);
    for (const fields of [growing, [...counts.keys()].filter((field) => !growing.includes(field))]) {
      for (let round = 0; round < MOST_SPARE_BITS; round++) {
        for (const field of fields.toSorted((a, b) => fullness(b) - fullness(a))) {
          const wider = new Layout(layout.bits.with(field, (layout.bits[field] as number) + 1));
          if (wider.words === layout.words) layout = wider;
        }
      }
    }
    return layout;
  }

  private constructor(readonly bits: readonly number[]) {
    this.word = new Int32Array(bits.length);
    this.shift = new Int32Array(bits.length);
    this.mask = Int32Array.from(bits, (width) => 2 ** width - 1);
    const used = [0];
    bits.forEach((width, field) => {
      const fitting = used.findIndex((taken) => taken + width <= WORD_BITS);
      const word = fitting < 0 ? used.push(0) - 1 : fitting;
      this.word[field] = word;
      this.shift[field] = used[word] as number;
      used[word] = (used[word] as number) + width;
    });
    this.words = used.length;
  }

  unpack(state: Int32Array, fields: Int32Array): void {
    const { word, shift, mask } = this;
    for (let field = 0; field < fields.length; field++) {
      fields[field] = ((state[word[field] as number] as number) >>> (shift[field] as number)) & (mask[field] as number);
    }
  }

  /** Turns a field from 0 to 1, or back. */
  flip(state: Int32Array, field: number): void {
    const word = this.word[field] as number;
    state[word] = (state[word] as number) ^ (1 << (this.shift[field] as number));
  }

  /** The words of `state` from `at` on must be zero. */
  pack(fields: ArrayLike<number>, state: Int32Array = new Int32Array(this.words), at = 0): Int32Array {
    for (let field = 0; field < fields.length; field++) {
      const word = at + (this.word[field] as number);
      state[word] = (state[word] as number) | ((fields[field] as number) << (this.shift[field] as number));
    }
    return state;
  }
}
