const CHUNK_BITS = 16;
const CHUNK = 1 << CHUNK_BITS;
const MAX_LOAD = 0.7;

/**
 * A set of states of `words` 32-bit words each, in the order of their insertion. Keys are kept inline, so that a
 * lookup touches one cache line. No state is all zeros, which marks a free bucket.
 */
export class StateTable {
  size = 0;
  private buckets: Int32Array;
  private mask = 1023;
  /** In chunks, as doubling one array would hold two copies for a while. */
  private readonly chunks: Int32Array[] = [];

  constructor(readonly words: number) {
    this.buckets = new Int32Array((this.mask + 1) * words);
  }

  read(index: number, into: Int32Array): void {
    const { words } = this;
    const chunk = this.chunks[index >>> CHUNK_BITS] as Int32Array;
    const base = (index & (CHUNK - 1)) * words;
    for (let word = 0; word < words; word++) into[word] = chunk[base + word] as number;
  }

  /** Adds those of `count` states, laid end to end, that are new. `hashes` is room to work in. */
  addAll(states: Int32Array, count: number, hashes: Int32Array): void {
    while (this.size + count > MAX_LOAD * this.mask) this.grow();
    const { words, buckets, mask } = this;
    // Touching all the buckets first lets their cache misses overlap.
    for (let index = 0; index < count; index++) hashes[index] = hash(states, index * words, words) & mask;
    let touched = 0;
    for (let index = 0; index < count; index++) touched |= buckets[(hashes[index] as number) * words] as number;
    hashes[count] = touched;
    for (let index = 0; index < count; index++) {
      if (claim(buckets, mask, hashes[index] as number, states, index * words, words))
        this.append(states, index * words);
    }
  }

  private append(states: Int32Array, at: number): void {
    const { words, size } = this;
    if ((size & (CHUNK - 1)) === 0) this.chunks.push(new Int32Array(CHUNK * words));
    const chunk = this.chunks[size >>> CHUNK_BITS] as Int32Array;
    const base = (size & (CHUNK - 1)) * words;
    for (let word = 0; word < words; word++) chunk[base + word] = states[at + word] as number;
    this.size++;
  }

  private grow(): void {
    const { words, buckets: old } = this;
    this.mask = this.mask * 2 + 1;
    const buckets = new Int32Array((this.mask + 1) * words);
    for (let at = 0; at < old.length; at += words) {
      if (old[at] !== 0) claim(buckets, this.mask, hash(old, at, words) & this.mask, old, at, words);
    }
    this.buckets = buckets;
  }
}

function hash(states: Int32Array, at: number, words: number): number {
  let value = 0;
  for (let word = 0; word < words; word++) {
    value = Math.imul(value ^ (states[at + word] as number), 0x9e3779b1);
    value ^= value >>> 16;
  }
  value = Math.imul(value, 0x85ebca6b);
  return value ^ (value >>> 15);
}

/** Finds the state by linear probing, or puts it in the first free bucket and returns true. */
function claim(
  buckets: Int32Array,
  mask: number,
  start: number,
  states: Int32Array,
  at: number,
  words: number,
): boolean {
  const first = states[at] as number;
  for (let bucket = start; ; bucket = (bucket + 1) & mask) {
    const base = bucket * words;
    const found = buckets[base];
    if (found === 0) {
      for (let word = 0; word < words; word++) buckets[base + word] = states[at + word] as number;
      return true;
    }
    if (found !== first) continue;
    let word = 1;
    while (word < words && buckets[base + word] === states[at + word]) word++;
    if (word === words) return false;
  }
}
