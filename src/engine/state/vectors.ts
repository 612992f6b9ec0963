/** A global state: the id of an interned vector of integers, one for each slot. 0 is the vector of zeros. */
export type State = number;

/** Writes to a vector, arranged like the vector's own tree. */
export interface Patch {
  /** The place of this node in its parent. */
  readonly branch: number;
  /** Places and their values, in turn. */
  readonly values: number[];
  readonly children: Patch[];
}

const WIDTH = 8;
const NODE = 2 * WIDTH;
const MAX_DEPTH = 12;

export function patchOf(writes: Iterable<readonly [slot: number, value: number]>): Patch {
  const root: Patch = { branch: 0, values: [], children: [] };
  for (const [slot, value] of writes) {
    let patch = root;
    for (let block = slot >> 3; block > 0; block = (block - 1) >> 3) patch = childOf(patch, WIDTH + ((block - 1) & 7));
    patch.values.push(slot & 7, value);
  }
  return root;
}

function childOf({ children }: Patch, branch: number): Patch {
  for (const child of children) if (child.branch === branch) return child;
  const child = { branch, values: [], children: [] };
  children.push(child);
  return child;
}

/**
 * Interned vectors of any length. Each node holds eight values and eight sub-vectors, so a state costs only the
 * nodes in which it differs from those before it, and a new slot changes no existing state. Neighbouring slots share a
 * node, as those that are met together mostly change together.
 */
export class Vectors {
  private nodes = new Int32Array(NODE * 1024);
  private table = new Int32Array(4096);
  private count = 1;
  private readonly scratch = new Int32Array(NODE * MAX_DEPTH);

  get bytes(): number {
    return this.nodes.byteLength + this.table.byteLength;
  }

  get(state: State, slot: number): number {
    const { nodes } = this;
    let node = state;
    for (let block = slot >> 3; block > 0; block = (block - 1) >> 3)
      node = nodes[node * NODE + WIDTH + ((block - 1) & 7)] as number;
    return nodes[node * NODE + (slot & 7)] as number;
  }

  apply(state: State, patch: Patch, depth = 0): State {
    const { scratch } = this;
    const base = depth * NODE;
    for (let index = 0; index < NODE; index++) scratch[base + index] = this.nodes[state * NODE + index] as number;
    const { values, children } = patch;
    for (let index = 0; index < values.length; index += 2) {
      scratch[base + (values[index] as number)] = values[index + 1] as number;
    }
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as Patch;
      scratch[base + child.branch] = this.apply(scratch[base + child.branch] as number, child, depth + 1);
    }
    return this.intern(base);
  }

  /** Stands for the states made so far. */
  get mark(): number {
    return this.count;
  }

  /** Drops the states made since the mark, but for those `kept`, whose new ids it returns. Each is near `base`. */
  forgetSince(mark: number, base: State, kept: readonly State[]): State[] {
    const patches = kept.map((state) =>
      patchOf(this.differences(base, state).map((slot) => [slot, this.get(state, slot)])),
    );
    const { nodes, table } = this;
    const mask = table.length - 1;
    // The last one in goes first, so that none leaves a gap before another.
    while (this.count > mark) {
      let bucket = hashNode(nodes, --this.count * NODE) & mask;
      while (table[bucket] !== this.count) bucket = (bucket + 1) & mask;
      table[bucket] = 0;
    }
    return patches.map((patch) => this.apply(base, patch));
  }

  /** The slots in which two states differ. */
  differences(a: State, b: State): number[] {
    const slots: number[] = [];
    this.compare(a, b, 0, 1, slots);
    return slots;
  }

  private compare(left: State, right: State, block: number, stride: number, slots: number[]): void {
    const { nodes } = this;
    for (let index = 0; index < WIDTH; index++) {
      if (nodes[left * NODE + index] !== nodes[right * NODE + index]) slots.push(block * WIDTH + index);
      const leftChild = nodes[left * NODE + WIDTH + index] as number;
      const rightChild = nodes[right * NODE + WIDTH + index] as number;
      if (leftChild !== rightChild)
        this.compare(leftChild, rightChild, block + (index + 1) * stride, stride * WIDTH, slots);
    }
  }

  private intern(base: number): State {
    const { scratch, nodes, table } = this;
    const hash = hashNode(scratch, base);
    if (hash === 0 && sameNode(scratch, base, nodes, 0)) return 0;
    const mask = table.length - 1;
    let bucket = hash & mask;
    for (let node = table[bucket] as number; node !== 0; node = table[bucket] as number) {
      if (sameNode(scratch, base, nodes, node * NODE)) return node;
      bucket = (bucket + 1) & mask;
    }
    const id = this.count++;
    for (let index = 0; index < NODE; index++) nodes[id * NODE + index] = scratch[base + index] as number;
    table[bucket] = id;
    if (this.count * NODE === nodes.length) this.grow();
    return id;
  }

  private grow(): void {
    const nodes = new Int32Array(this.nodes.length * 2);
    nodes.set(this.nodes);
    const table = new Int32Array(this.table.length * 2);
    const mask = table.length - 1;
    for (let id = 1; id < this.count; id++) {
      let bucket = hashNode(nodes, id * NODE) & mask;
      while (table[bucket] !== 0) bucket = (bucket + 1) & mask;
      table[bucket] = id;
    }
    this.nodes = nodes;
    this.table = table;
  }
}

function hashNode(data: Int32Array, base: number): number {
  let hash = 0;
  for (let index = 0; index < NODE; index++) {
    hash = Math.imul(hash ^ (data[base + index] as number), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

function sameNode(a: Int32Array, aBase: number, b: Int32Array, bBase: number): boolean {
  for (let index = 0; index < NODE; index++) if (a[aBase + index] !== b[bBase + index]) return false;
  return true;
}
