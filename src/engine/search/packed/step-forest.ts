import type { Attempt, Move } from '../../step/moves.js';
import { SETTINGS } from './layout.js';
import { enlarged, flipBits, type Rows } from './rows.js';

export interface PackedStep {
  readonly move: Move;
  /** The bits that it flips. */
  readonly bits: readonly number[];
}

/** One actor's steps, in all states that agree on what they read. */
export interface Leaf {
  readonly steps: readonly PackedStep[];
  readonly attempts: readonly Attempt[];
  /** Bits that say something of these steps. `gather` joins those of all actors. */
  readonly flags: number;
}

const UNKNOWN = 0;
const NODE_HEAD = 3;
const LEAF_HEAD = 4;

/**
 * For each actor, a decision tree over the fields that its steps read, all in one array. A node is a field, the lowest
 * number that it has a child for, how many it has, and those. A child is a node's offset, UNKNOWN, or the complement
 * of a leaf's offset. A leaf is its place among the leaves, its flags, a count of its steps, a count of those that
 * change something, and the words to XOR the state with for each of these.
 */
export class StepForest {
  /** Of what was gathered since they were last cleared. */
  flags = 0;
  steps = 0;
  private data = new Int32Array(1024);
  /** Offset 0 stays unused, as it means UNKNOWN. */
  private used = 1;
  /** For each actor, the offset of the child that is its root. */
  private readonly roots: number[] = [];
  private readonly leaves: Leaf[] = [];
  /** The most changes that a leaf has. */
  private widest = 0;

  /** Adds the successors of a state, by the actors from `first` on. It stops at one that is yet to be learnt. */
  gather(row: Int32Array, numbers: Int32Array, first: number, into: Rows): number {
    const { data, roots } = this;
    const words = row.length;
    into.reserve(roots.length * this.widest);
    const successors = into.data;
    let { flags, steps } = this;
    let filled = into.count * words;
    let actor = first;
    for (; actor < roots.length; actor++) {
      const child = descend(data, data[roots[actor] as number] as number, numbers);
      if (child === UNKNOWN) break;
      const start = ~child + LEAF_HEAD;
      const length = (data[start - 1] as number) * words;
      flags |= data[start - 3] as number;
      steps += data[start - 2] as number;
      for (let word = 0; word < words; word++) {
        const bits = row[word] as number;
        for (let at = word; at < length; at += words) successors[filled + at] = bits ^ (data[start + at] as number);
      }
      filled += length;
    }
    into.count = (filled / words) | 0;
    this.flags = flags;
    this.steps = steps;
    return actor;
  }

  /** Undefined if it is yet to be learnt. */
  leafOf(actor: number, numbers: Int32Array): Leaf | undefined {
    const { data } = this;
    const child = descend(data, data[this.roots[actor] ?? 0] as number, numbers);
    return child === UNKNOWN ? undefined : this.leaves[data[~child] as number];
  }

  /** Records an actor's steps, for all states that have the same numbers in these fields. */
  learn(actor: number, numbers: Int32Array, fields: Set<number>, leaf: Leaf, words: number): void {
    while (this.roots.length <= actor) this.roots.push(this.append([UNKNOWN]));
    let link = this.roots[actor] as number;
    for (let node = this.at(link); node > 0; node = this.at(link)) {
      fields.delete(this.at(node));
      link = this.childFor(link, numbers[this.at(node)] as number);
    }
    for (const field of fields) link = this.attach(link, [field, numbers[field] as number, 1, UNKNOWN]) + NODE_HEAD;
    const changes = leaf.steps.filter(({ bits }) => bits.length > 0);
    this.widest = Math.max(this.widest, changes.length);
    const head = [this.leaves.push(leaf) - 1, leaf.flags, leaf.steps.length, changes.length];
    const offset = this.append([...head, ...changes.flatMap(({ bits }) => wordsOf(bits, words))]);
    this.data[link] = ~offset;
  }

  /** The offset of the child for this number, in the node that `link` points at. The node grows to have one. */
  private childFor(link: number, number: number): number {
    const node = this.at(link);
    const [field, lowest, count] = [this.at(node), this.at(node + 1), this.at(node + 2)];
    if (number >= lowest && number < lowest + count) return node + NODE_HEAD + number - lowest;
    // These settings never return to an earlier number.
    if (field === SETTINGS.era || field === SETTINGS.idling)
      return this.attach(link, [field, number, 1, UNKNOWN]) + NODE_HEAD;
    const from = number < lowest ? Math.max(0, number - count) : lowest;
    const to = number < lowest ? lowest + count : number + count;
    const children = new Int32Array(to - from);
    children.set(this.data.subarray(node + NODE_HEAD, node + NODE_HEAD + count), lowest - from);
    return this.attach(link, [field, from, to - from, ...children]) + NODE_HEAD + number - from;
  }

  private at(offset: number): number {
    return this.data[offset] as number;
  }

  private attach(link: number, node: readonly number[]): number {
    const offset = this.append(node);
    this.data[link] = offset;
    return offset;
  }

  private append(values: readonly number[]): number {
    const offset = this.used;
    this.used += values.length;
    if (this.used > this.data.length) this.data = enlarged(this.data, this.used);
    this.data.set(values, offset);
    return offset;
  }
}

function descend(data: Int32Array, root: number, numbers: Int32Array): number {
  let node = root;
  while (node > 0) {
    const child = (numbers[data[node] as number] as number) - (data[node + 1] as number);
    node = child >= 0 && child < (data[node + 2] as number) ? (data[node + NODE_HEAD + child] as number) : UNKNOWN;
  }
  return node;
}

function wordsOf(bits: readonly number[], count: number): number[] {
  const words = new Array<number>(count).fill(0);
  flipBits(words, bits);
  return words;
}
