import { UNEXPLORED } from '../explored.js';
import { Rows } from './rows.js';

const FIRST_BITS = 4;

/**
 * A set of packed states, numbered in the order of their insertion. The buckets hold the states themselves, so that a
 * lookup touches one cache line. Zeros mark a free bucket, so the state of zeros is kept apart.
 */
export class StateTable {
  readonly rows: Rows;
  private buckets: Int32Array;
  /** A bucket is the top bits of a hash, so that growing reads and writes the buckets in order. */
  private bits = FIRST_BITS;
  private homes = new Int32Array(0);
  /** The number of each bucket's state. Most searches never ask, so it is filled in on demand. */
  private numbers: Int32Array | undefined;
  private numbered = 0;
  private numberOfZeros = UNEXPLORED;

  constructor(words: number) {
    this.rows = new Rows(words);
    this.buckets = new Int32Array(words << FIRST_BITS);
  }

  /** The state's number, or `UNEXPLORED`. */
  find(row: Int32Array): number {
    const { data, count, words } = this.rows;
    if (isZero(row, 0, words)) return this.numberOfZeros;
    this.numbers ??= new Int32Array(1 << this.bits).fill(UNEXPLORED);
    for (; this.numbered < count; this.numbered++)
      if (this.numbered !== this.numberOfZeros)
        this.numbers[this.bucketOf(data, this.numbered * words)] = this.numbered;
    return this.numbers[this.bucketOf(row, 0)] as number;
  }

  /** Adds those that are new. */
  addAll({ data, count, words }: Rows): void {
    const { rows } = this;
    while (2 * (rows.count + count) > 1 << this.bits) this.refill(this.bits + 1, this.buckets);
    if (this.homes.length <= count) this.homes = new Int32Array(2 * count + 1);
    const { buckets, bits, homes } = this;
    for (let index = 0; index < count; index++) homes[index] = homeOf(data, index * words, words, bits);
    // Touching all the buckets first lets their cache misses overlap.
    let touched = 0;
    for (let index = 0; index < count; index++) touched |= buckets[(homes[index] as number) * words] as number;
    homes[count] = touched;
    for (let index = 0; index < count; index++) {
      const home = homes[index] as number;
      let isNew: boolean;
      if (isZero(data, index * words, words)) {
        isNew = this.numberOfZeros === UNEXPLORED;
        if (isNew) this.numberOfZeros = rows.count;
      } else if (words === 1) isNew = claimWord(buckets, home, data[index] as number);
      else isNew = claim(buckets, home, data, index * words, words);
      if (isNew) rows.push(data, index * words);
    }
  }

  widen(words: number): void {
    this.rows.widen(words);
    this.refill(this.bits, this.rows.data);
  }

  private bucketOf(source: Int32Array, at: number): number {
    const { words } = this.rows;
    return probe(this.buckets, homeOf(source, at, words, this.bits) * words, source, at, words) / words;
  }

  /** Makes new buckets for the states in `source`, which may have gaps. */
  private refill(bits: number, source: Int32Array): void {
    const { words } = this.rows;
    const buckets = new Int32Array(words * 2 ** bits);
    for (let at = 0; at < source.length; at += words) {
      if (!isZero(source, at, words)) claim(buckets, homeOf(source, at, words, bits), source, at, words);
    }
    this.buckets = buckets;
    this.bits = bits;
    this.numbers = undefined;
    this.numbered = 0;
  }
}

function isZero(states: Int32Array, at: number, words: number): boolean {
  if (states[at] !== 0) return false;
  for (let word = 1; word < words; word++) if (states[at + word] !== 0) return false;
  return true;
}

function homeOf(states: Int32Array, at: number, words: number, bits: number): number {
  let hash = Math.imul(states[at] as number, 0x9e3779b1);
  for (let word = 1; word < words; word++)
    hash = Math.imul(hash ^ (hash >>> 16) ^ (states[at + word] as number), 0x9e3779b1);
  return Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> (32 - bits);
}

/** Puts the state in the first free bucket and returns true, unless it is there already. */
function claim(buckets: Int32Array, home: number, states: Int32Array, at: number, words: number): boolean {
  const base = probe(buckets, home * words, states, at, words);
  if (!isZero(buckets, base, words)) return false;
  for (let word = 0; word < words; word++) buckets[base + word] = states[at + word] as number;
  return true;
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

/** From `base` on, the offset of the bucket that has the state, or else of the first that is free. */
function probe(buckets: Int32Array, base: number, states: Int32Array, at: number, words: number): number {
  const first = states[at] as number;
  for (let offset = base; ; offset = offset + words === buckets.length ? 0 : offset + words) {
    if (isZero(buckets, offset, words)) return offset;
    if (buckets[offset] !== first) continue;
    let word = 1;
    while (word < words && buckets[offset + word] === states[at + word]) word++;
    if (word === words) return offset;
  }
}
