import type { Layout } from './layout.js';

const UNKNOWN = 0;
const LEAF_HEAD = 3;

export interface PackedStep {
  /** The words to XOR the state with. */
  readonly change: Int32Array;
  readonly isFair: boolean;
}

/**
 * The step trees of all components in one array. A node is a field and a child for each of its values. A child is
 * a node's offset, UNKNOWN, or the complement of a leaf's offset. A leaf is a count of steps; a count of those that
 * change something; twice the count of the fair ones among these, plus 1 if a fair step changes nothing; and the
 * changes, the fair ones first.
 */
export class StepForest {
  /** What has been gathered: states laid end to end, how many words they fill, and the steps, self-loops included. */
  successors = new Int32Array(4096);
  filled = 0;
  steps = 0;
  /** Whether a step was gathered that must be taken. */
  isObliged = false;
  data = new Int32Array(4096);
  /** Offset 0 stays unused, as it means UNKNOWN. */
  private used = 1;
  private readonly roots: Int32Array;

  constructor(
    private readonly layout: Layout,
    components: number,
  ) {
    this.roots = Int32Array.from({ length: components }, (_, field) => this.node(field));
  }

  clear(): void {
    this.filled = 0;
    this.steps = 0;
  }

  /** Gathers a state's successors, by the components from `first` on. It stops at one that is yet to be learnt. */
  gather(state: Int32Array, fields: Int32Array, first: number): number {
    const { data, roots } = this;
    const words = state.length;
    let { successors, filled, steps } = this;
    let component = first;
    for (; component < roots.length; component++) {
      let node = data[(roots[component] as number) + 1 + (fields[component] as number)] as number;
      while (node > 0) node = data[node + 1 + (fields[data[node] as number] as number)] as number;
      if (node === UNKNOWN) break;
      steps += data[~node] as number;
      const start = ~node + LEAF_HEAD;
      const length = (data[start - 2] as number) * words;
      if (data[start - 1] !== 0) this.isObliged = true;
      if (filled + length > successors.length) successors = enlarged(successors, filled + length);
      for (let word = 0; word < words; word++) {
        const bits = state[word] as number;
        for (let at = word; at < length; at += words) successors[filled + at] = bits ^ (data[start + at] as number);
      }
      filled += length;
    }
    this.successors = successors;
    this.filled = filled;
    this.steps = steps;
    return component;
  }

  /** Undefined if it is yet to be learnt. */
  leafOf(component: number, fields: Int32Array): number | undefined {
    const { data } = this;
    let node = this.roots[component] as number;
    while (node > 0) node = data[node + 1 + (fields[data[node] as number] as number)] as number;
    return node === UNKNOWN ? undefined : ~node;
  }

  hasFair(leaf: number): boolean {
    return this.data[leaf + 2] !== 0;
  }

  fairChanges(leaf: number): number {
    return (this.data[leaf + 2] as number) >> 1;
  }

  staysFairly(leaf: number): boolean {
    return ((this.data[leaf + 2] as number) & 1) === 1;
  }

  changesAt(leaf: number): number {
    return leaf + LEAF_HEAD;
  }

  /** Records a component's steps, in all states that agree with `fields` on what they read. It reads itself first. */
  learn(component: number, fields: Int32Array, reads: readonly number[], steps: readonly PackedStep[]): void {
    let at = (this.roots[component] as number) + 1 + (fields[component] as number);
    for (const field of reads.filter((read) => read !== component)) {
      const node = this.data[at] || this.node(field);
      this.data[at] = node;
      at = node + 1 + (fields[field] as number);
    }
    const real = steps.filter(({ change }) => change.some(Boolean)).sort((a, b) => Number(b.isFair) - Number(a.isFair));
    const stays = steps.some((step) => step.isFair && !real.includes(step));
    const fair = 2 * real.filter(({ isFair }) => isFair).length + Number(stays);
    const leaf = this.allocate(LEAF_HEAD + real.length * this.layout.words);
    this.data.set([steps.length, real.length, fair, ...real.flatMap(({ change }) => [...change])], leaf);
    this.data[at] = ~leaf;
  }

  private node(field: number): number {
    const at = this.allocate(2 + (this.layout.mask[field] as number));
    this.data[at] = field;
    return at;
  }

  private allocate(length: number): number {
    if (this.used + length > this.data.length) this.data = enlarged(this.data, this.used + length);
    this.used += length;
    return this.used - length;
  }
}

function enlarged(array: Int32Array, needed: number): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * needed);
  larger.set(array);
  return larger;
}
