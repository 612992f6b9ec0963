const CHUNK_BITS = 16;
const CHUNK = 1 << CHUNK_BITS;
const MAX_LOAD = 0.5;
const FIRST_BITS = 10;

/** A state's place in the order of insertion, or -1. */
export type StateIndex = (state: Int32Array) => number;

/**
 * A set of states of `words` 32-bit words each, in the order of their insertion. Keys are kept inline, so that a
 * lookup touches one cache line. Zeros mark a free bucket, and are also the first state, which is there from the start.
 */
export class StateTable {
  size = 0;
  private buckets: Int32Array;
  /** A bucket is the top bits of a hash, so that growing reads and writes the buckets in order. */
  private bits = FIRST_BITS;
  private homes = new Int32Array(0);
  /** In chunks, as doubling one array would hold two copies for a while. */
  private readonly chunks: Int32Array[] = [];

  constructor(readonly words: number) {
    this.buckets = new Int32Array(words << FIRST_BITS);
    this.append(new Int32Array(words), 0);
  }

  read(index: number, into: Int32Array): void {
    const { words } = this;
    const chunk = this.chunks[index >>> CHUNK_BITS] as Int32Array;
    const base = (index & (CHUNK - 1)) * words;
    for (let word = 0; word < words; word++) into[word] = chunk[base + word] as number;
  }

  /** Adds those of `count` states, laid end to end, that are new. */
  addAll(states: Int32Array, count: number): void {
    while (this.size + count > MAX_LOAD * (1 << this.bits)) this.grow();
    if (this.homes.length <= count) this.homes = new Int32Array(2 * count + 1);
    const { words, buckets, bits, homes } = this;
    for (let index = 0; index < count; index++) homes[index] = hash(states, index * words, words) >>> (32 - bits);
    // Touching all the buckets first lets their cache misses overlap.
    let touched = 0;
    for (let index = 0; index < count; index++) touched |= buckets[(homes[index] as number) * words] as number;
    homes[count] = touched;
    for (let index = 0; index < count; index++) {
      if (claim(buckets, bits, homes[index] as number, states, index * words, words))
        this.append(states, index * words);
    }
  }

  /** Looks among the first so many states. Only a search for cycles needs it, so the buckets don't hold places. */
  indexed(count: number): StateIndex {
    const { words, bits, chunks } = this;
    const places = new Int32Array(1 << bits).fill(-1);
    const bucketOf = (state: Int32Array): number => {
      for (let bucket = hash(state, 0, words) >>> (32 - bits); ; bucket = (bucket + 1) & (places.length - 1)) {
        const index = places[bucket] as number;
        if (index < 0) return bucket;
        const chunk = chunks[index >>> CHUNK_BITS] as Int32Array;
        let word = 0;
        while (word < words && chunk[(index & (CHUNK - 1)) * words + word] === state[word]) word++;
        if (word === words) return bucket;
      }
    };
    const state = new Int32Array(words);
    for (let index = 0; index < count; index++) {
      this.read(index, state);
      places[bucketOf(state)] = index;
    }
    return (wanted) => places[bucketOf(wanted)] as number;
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
    const bits = ++this.bits;
    const buckets = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += words) {
      if (!isZero(old, at, words)) claim(buckets, bits, hash(old, at, words) >>> (32 - bits), old, at, words);
    }
    this.buckets = buckets;
  }
}

function hash(states: Int32Array, at: number, words: number): number {
  let value = Math.imul(states[at] as number, 0x9e3779b1);
  for (let word = 1; word < words; word++) {
    value = Math.imul(value ^ (value >>> 16) ^ (states[at + word] as number), 0x9e3779b1);
  }
  return Math.imul(value ^ (value >>> 16), 0x85ebca6b);
}

function isZero(states: Int32Array, at: number, words: number): boolean {
  if (states[at] !== 0) return false;
  for (let word = 1; word < words; word++) if (states[at + word] !== 0) return false;
  return true;
}

/** Finds the state by linear probing, or puts it in the first free bucket and returns true. */
function claim(
  buckets: Int32Array,
  bits: number,
  home: number,
  states: Int32Array,
  at: number,
  words: number,
): boolean {
  const first = states[at] as number;
  if (words === 1) return claimWord(buckets, home, first);
  for (let bucket = home; ; bucket = (bucket + 1) & ((1 << bits) - 1)) {
    const base = bucket * words;
    if (buckets[base] === first) {
      let word = 1;
      while (word < words && buckets[base + word] === states[at + word]) word++;
      if (word === words) return false;
    }
    if (isZero(buckets, base, words)) {
      for (let word = 0; word < words; word++) buckets[base + word] = states[at + word] as number;
      return true;
    }
  }
}

/** Most systems fit in one word. */
function claimWord(buckets: Int32Array, home: number, state: number): boolean {
  for (let bucket = home; ; bucket = (bucket + 1) & (buckets.length - 1)) {
    const held = buckets[bucket];
    if (held === state) return false;
    if (held === 0) {
      buckets[bucket] = state;
      return true;
    }
  }
}
