export function enlarged(array: Int32Array, needed: number): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * needed);
  larger.set(array);
  return larger;
}

export function flipBits(words: Int32Array | number[], bits: readonly number[]): void {
  for (const bit of bits) words[bit >> 5] = (words[bit >> 5] as number) ^ (1 << (bit & 31));
}

/** Packed states, laid end to end. */
export class Rows {
  data = new Int32Array(16);
  count = 0;

  constructor(public words: number) {}

  reserve(more: number): void {
    const needed = (this.count + more) * this.words;
    if (needed > this.data.length) this.data = enlarged(this.data, needed);
  }

  push(source: Int32Array, at: number): void {
    this.reserve(1);
    const { data, words } = this;
    const base = this.count++ * words;
    for (let word = 0; word < words; word++) data[base + word] = source[at + word] as number;
  }

  /** Adds zeros to each. */
  widen(words: number): void {
    const { data, count, words: old } = this;
    this.data = new Int32Array((count + 1) * words);
    this.words = words;
    for (let row = 0; row < count; row++)
      for (let word = 0; word < old; word++) this.data[row * words + word] = data[row * old + word] as number;
  }
}
