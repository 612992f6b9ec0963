import { UNEXPLORED } from '../explored.js';
import { Rows } from './rows.js';

const MAX_LOAD = 0.5;

/** A set of packed states, numbered in the order of their insertion. */
export class StateTable {
  readonly rows: Rows;
  /** The top bits of a hash choose a bucket. It holds the other bits, and below them the state's number plus 1. */
  private buckets = new Int32Array(16);
  private bits = 4;
  private hashes = new Int32Array(0);

  constructor(words: number) {
    this.rows = new Rows(words);
  }

  /** The state's number, or `UNEXPLORED`. */
  find(row: Int32Array): number {
    const held = this.buckets[this.bucketOf(hash(row, 0, row.length), row, 0)] as number;
    return held === 0 ? UNEXPLORED : (held & (this.buckets.length - 1)) - 1;
  }

  /** Adds those that are new. */
  addAll({ data, count, words }: Rows): void {
    const { rows } = this;
    let { bits } = this;
    while (rows.count + count > MAX_LOAD * 2 ** bits) bits++;
    if (bits > this.bits) this.rehash(bits);
    if (this.hashes.length <= count) this.hashes = new Int32Array(2 * count + 1);
    const { buckets, hashes } = this;
    for (let index = 0; index < count; index++) hashes[index] = hash(data, index * words, words);
    // Touching all the buckets first lets their cache misses overlap.
    let touched = 0;
    for (let index = 0; index < count; index++) touched |= buckets[(hashes[index] as number) >>> (32 - bits)] as number;
    hashes[count] = touched;
    for (let index = 0; index < count; index++) {
      const bucket = this.bucketOf(hashes[index] as number, data, index * words);
      if (buckets[bucket] !== 0) continue;
      rows.push(data, index * words);
      buckets[bucket] = ((hashes[index] as number) << bits) | rows.count;
    }
  }

  widen(words: number): void {
    this.rows.widen(words);
    this.rehash(this.bits);
  }

  /** Where the state is, or else the free bucket where it belongs. */
  private bucketOf(hashed: number, source: Int32Array, at: number): number {
    const { buckets, bits } = this;
    const { data, words } = this.rows;
    const mask = buckets.length - 1;
    for (let bucket = hashed >>> (32 - bits); ; bucket = (bucket + 1) & mask) {
      const held = buckets[bucket] as number;
      if (held === 0) return bucket;
      if ((held & ~mask) !== hashed << bits) continue;
      const base = ((held & mask) - 1) * words;
      let word = 0;
      while (word < words && data[base + word] === source[at + word]) word++;
      if (word === words) return bucket;
    }
  }

  private rehash(bits: number): void {
    const { data, count, words } = this.rows;
    const buckets = new Int32Array(1 << bits);
    for (let index = 0; index < count; index++) {
      const hashed = hash(data, index * words, words);
      let bucket = hashed >>> (32 - bits);
      while (buckets[bucket] !== 0) bucket = (bucket + 1) & (buckets.length - 1);
      buckets[bucket] = (hashed << bits) | (index + 1);
    }
    this.buckets = buckets;
    this.bits = bits;
  }
}

function hash(states: Int32Array, at: number, words: number): number {
  let value = Math.imul(states[at] as number, 0x9e3779b1);
  for (let word = 1; word < words; word++) {
    value = Math.imul(value ^ (value >>> 16) ^ (states[at + word] as number), 0x9e3779b1);
  }
  return Math.imul(value ^ (value >>> 16), 0x85ebca6b);
}
