import { enlarged } from './packed/rows.js';

/** Whole numbers in a typed array that grows. What was never set is 0. */
export class Integers {
  length = 0;
  private data = new Int32Array(16);

  get(index: number): number {
    return index < this.data.length ? (this.data[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.data.length) this.data = enlarged(this.data, index);
    this.data[index] = value;
  }

  push(value: number): void {
    this.set(this.length++, value);
  }

  pop(): number {
    return this.data[--this.length] as number;
  }

  /** A view, which the next change spoils. */
  from(start: number): Int32Array {
    return this.data.subarray(start, this.length);
  }
}

const CLOSED = -1;

/**
 * The strongly connected components that have a cycle, among the numbered nodes that the roots lead to. `expand` pushes
 * a node's successors, and is asked once, so no edge need be stored. This is Gabow's algorithm without recursion.
 */
export function* cyclicComponentsFrom(
  roots: Iterable<number>,
  expand: (node: number, successors: Integers) => void,
): Generator<Int32Array> {
  /** For each open node its place among them, counted from 1. */
  const places = new Integers();
  const open = new Integers();
  /** The place at which each open component starts, negated once it has a cycle. */
  const starts = new Integers();
  /** The nodes to visit, and the complements of those to leave. */
  const work = new Integers();
  for (const root of roots) {
    if (places.get(root) === 0) work.push(root);
    while (work.length > 0) {
      const node = work.pop();
      const place = places.get(node < 0 ? ~node : node);
      if (node < 0) {
        if (Math.abs(starts.get(starts.length - 1)) !== place) continue;
        if (starts.pop() < 0) yield open.from(place - 1);
        while (open.length >= place) places.set(open.pop(), CLOSED);
      } else if (place === 0) {
        open.push(node);
        places.set(node, open.length);
        starts.push(open.length);
        work.push(~node);
        expand(node, work);
      } else if (place !== CLOSED) {
        let start = Math.abs(starts.pop());
        while (start > place) start = Math.abs(starts.pop());
        starts.push(-start);
      }
    }
  }
}
