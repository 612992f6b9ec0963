import type { Layout } from './layout.js';

export const UNKNOWN = 0;

/**
 * The step trees of all components in one array. A node is a field and a child for each of its values. A child is
 * a node's offset, UNKNOWN, or the complement of a leaf's offset. A leaf is a count of steps, a count of those that
 * change something, and for each of those the words to XOR the state with.
 */
export class StepForest {
  data = new Int32Array(4096);
  /** Offset 0 stays unused, as it means UNKNOWN. */
  private used = 1;
  readonly roots: Int32Array;

  constructor(private readonly layout: Layout) {
    this.roots = Int32Array.from(layout.bits, (_, field) => this.node(field));
  }

  /** Records a component's steps, in all states that agree with `fields` on what they read. It reads itself first. */
  learn(component: number, fields: Int32Array, reads: readonly number[], changes: readonly Int32Array[]): void {
    let at = (this.roots[component] as number) + 1 + (fields[component] as number);
    for (const field of reads.filter((read) => read !== component)) {
      const node = this.data[at] || this.node(field);
      this.data[at] = node;
      at = node + 1 + (fields[field] as number);
    }
    const real = changes.filter((change) => change.some(Boolean));
    const leaf = this.allocate(2 + real.length * this.layout.words);
    this.data.set([changes.length, real.length, ...real.flatMap((change) => [...change])], leaf);
    this.data[at] = ~leaf;
  }

  private node(field: number): number {
    const at = this.allocate(2 + (this.layout.mask[field] as number));
    this.data[at] = field;
    return at;
  }

  private allocate(length: number): number {
    if (this.used + length > this.data.length) {
      const data = new Int32Array(2 * (this.used + length));
      data.set(this.data);
      this.data = data;
    }
    this.used += length;
    return this.used - length;
  }
}
