import type { Budget } from '../../budget.js';
import { LimitReached } from '../../errors.js';
import type { Schedule } from '../../schedule.js';
import type { ComponentSlot } from '../../state/slots.js';
import { type Attempt, attempt } from '../../step/moves.js';
import type { Runtime } from '../../step/runtime.js';
import { Space } from '../../step/space.js';
import type { Boot, Property } from '../../system.js';
import { Invariants } from './invariants.js';
import { Layout } from './layout.js';
import { StateTable } from './state-table.js';
import { StepForest } from './step-forest.js';

export interface PackedResult {
  /** A shortest run to a state that breaks an invariant, for each one that can be broken. */
  readonly schedules: readonly Schedule[];
  readonly judged: ReadonlySet<Property>;
  readonly limit?: LimitReached;
}

/** The system has a timer, a step that must be taken, or a component that comes later. */
class NeedsGeneralSearch {}
class FieldOutgrown {}

/** Successors are gathered from this many states, and then looked up together. */
const BATCH = 32;
const REPACKED_TOGETHER = 256;
/** By now it shows which fields go on growing, and packing again is still cheap. */
const STATES_BEFORE_REPLANNING = 10_000;

/** A breadth-first search of invariants, on states packed into as few bits as their local states need. */
class PackedSearch {
  /** For each field, the slot's value that each of its own values stands for. */
  private readonly values: number[][];
  private readonly numbers: Map<number, number>[];
  private readonly fieldOf: Map<number, number>;
  private readonly invariants: Invariants;
  private readonly fields: Int32Array;
  /** Where each depth starts. It stands in for parent pointers, which would double the memory. */
  private readonly depths = [0];
  private readonly broken = new Map<Property, number>();
  private layout: Layout;
  private forest: StepForest;
  private table: StateTable;
  private next = 0;
  /** For each field, the depth at which it last had a new value. */
  private readonly grewAt: number[];

  constructor(
    private readonly runtime: Runtime,
    private readonly slots: readonly ComponentSlot[],
    start: readonly number[],
    private readonly budget: Budget,
  ) {
    this.values = start.map((value) => [value]);
    this.numbers = start.map((value) => new Map([[value, 0]]));
    this.grewAt = start.map(() => 0);
    this.fieldOf = new Map(slots.map(({ index }, field) => [index, field]));
    this.fields = new Int32Array(slots.length);
    this.invariants = new Invariants(runtime.system.properties, {
      slots,
      localOf: (field, value) =>
        runtime.slots.local(slots[field] as ComponentSlot, this.values[field]?.[value] as number),
    });
    this.layout = Layout.holding(start.map(() => 1));
    this.forest = new StepForest(this.layout);
    this.table = new StateTable(this.layout.words);
  }

  run(): PackedResult {
    let limit: LimitReached | undefined;
    const invariants = this.runtime.system.properties.filter(({ mode }) => mode === 'always').length;
    const hasMore = (): boolean => this.next < this.table.size;
    try {
      while (hasMore() && (this.broken.size === 0 || this.broken.size < invariants)) this.expandDepth();
      if (hasMore()) limit = new LimitReached('length', 'the search stopped once every invariant was broken');
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      limit = error;
    }
    return {
      schedules: [...this.broken.values()].map((index) => this.scheduleTo(index)),
      judged: this.invariants.judged,
      limit,
    };
  }

  private expandDepth(): void {
    const end = this.table.size;
    if (this.next <= STATES_BEFORE_REPLANNING && end > STATES_BEFORE_REPLANNING) this.repack();
    this.depths.push(end);
    while (this.next < end) {
      try {
        this.expandBatch(Math.min(end, this.next + BATCH));
      } catch (error) {
        if (!(error instanceof FieldOutgrown)) throw error;
        this.repack();
      }
    }
  }

  private expandBatch(last: number): void {
    const { layout, table, forest, fields, invariants, budget } = this;
    const state = new Int32Array(layout.words);
    forest.clear();
    for (let index = this.next; index < last; index++) {
      table.read(index, state);
      layout.unpack(state, fields);
      const broken = invariants.brokenIn(fields);
      if (broken) this.noteBroken(broken, index);
      let unknown = forest.gather(state, fields, 0);
      for (; unknown < fields.length; unknown = forest.gather(state, fields, unknown)) this.learn(unknown);
    }
    table.addAll(forest.successors, forest.filled / layout.words);
    budget.transitions += forest.steps;
    budget.countStates(last - this.next);
    this.next = last;
  }

  private noteBroken(properties: readonly Property[], index: number): void {
    for (const property of properties) if (!this.broken.has(property)) this.broken.set(property, index);
  }

  private learn(component: number): void {
    const attempts = this.attempts(component);
    const changes = attempts
      .flatMap(({ moves }) => moves)
      .map(({ writes }) => this.after(writes).map((value, field) => value ^ (this.fields[field] as number)));
    if (this.values.some(({ length }, field) => length > (this.layout.mask[field] as number) + 1))
      throw new FieldOutgrown();
    const reads = new Set(attempts.flatMap((each) => each.reads.map((slot) => this.field(slot))));
    this.forest.learn(
      component,
      this.fields,
      [...reads],
      changes.map((change) => this.layout.pack(change)),
    );
  }

  /** The component's steps in the state that is unpacked, by the same memo as any other search. */
  private attempts(component: number): Attempt[] {
    const read = (slot: number): number =>
      this.values[this.field(slot)]?.[this.fields[this.field(slot)] as number] as number;
    const { index } = this.slots[component] as ComponentSlot;
    const attempts = this.runtime.offers(index, read(index)).map((offer) => attempt(offer, this.runtime.slots, read));
    if (attempts.some(({ moves }) => moves.some((move) => !move.optional || move.families.length > 0)))
      throw new NeedsGeneralSearch();
    return attempts;
  }

  private field(slot: number): number {
    const field = this.fieldOf.get(slot);
    if (field === undefined) throw new NeedsGeneralSearch();
    return field;
  }

  private after(writes: ReadonlyMap<number, number>): Int32Array {
    const fields = this.fields.slice();
    for (const [slot, value] of writes) {
      const field = this.field(slot);
      const numbers = this.numbers[field] as Map<number, number>;
      if (!numbers.has(value)) {
        numbers.set(value, (this.values[field] as number[]).push(value) - 1);
        this.grewAt[field] = this.depths.length;
      }
      fields[field] = numbers.get(value) as number;
    }
    return fields;
  }

  /** Components that run one machine are likely to need as many bits as each other. */
  private repack(): void {
    const { layout: old, table: stored, fields, slots } = this;
    const likely = slots.map(({ table }) =>
      Math.max(...slots.map((other, field) => (other.table === table ? (this.values[field]?.length ?? 1) : 1))),
    );
    const latest = Math.max(...this.grewAt);
    const growing = this.grewAt.flatMap((depth, field) => (depth === latest ? [field] : []));
    this.layout = Layout.holding(likely, growing);
    this.forest = new StepForest(this.layout);
    this.table = new StateTable(this.layout.words);
    const state = new Int32Array(old.words);
    const { words } = this.layout;
    const batch = new Int32Array(REPACKED_TOGETHER * words);
    for (let first = 0; first < stored.size; first += REPACKED_TOGETHER) {
      const count = Math.min(REPACKED_TOGETHER, stored.size - first);
      batch.fill(0);
      for (let index = 0; index < count; index++) {
        stored.read(first + index, state);
        old.unpack(state, fields);
        this.layout.pack(fields, batch, index * words);
      }
      this.table.addAll(batch, count);
    }
  }

  private unpack(index: number): Int32Array {
    const state = new Int32Array(this.layout.words);
    this.table.read(index, state);
    this.layout.unpack(state, this.fields);
    return this.fields;
  }

  /** Finds each state's parent again, among those one step nearer the start. */
  private scheduleTo(target: number): Schedule {
    const steps: string[] = [];
    for (let child = target, depth = this.depths.findLastIndex((first) => first <= target); depth > 0; depth--) {
      const wanted = this.unpack(child).slice();
      let label: string | undefined;
      for (child = (this.depths[depth - 1] as number) - 1; label === undefined; )
        label = this.stepBetween(++child, wanted);
      steps.unshift(label);
    }
    return { prefix: [{ at: 0, timers: [], steps }] };
  }

  private stepBetween(parent: number, wanted: Int32Array): string | undefined {
    const fields = this.unpack(parent);
    const differing = fields.reduce((count, value, field) => count + Number(value !== wanted[field]), 0);
    const moves = this.slots.flatMap((_, component) => this.attempts(component).flatMap((each) => each.moves));
    return moves.find(
      ({ writes }) => writes.size === differing && this.after(writes).every((value, field) => value === wanted[field]),
    )?.label;
  }
}

/**
 * Searches a system of these components alone, if it has no timers, only optional steps, and only properties of
 * every state. Otherwise it returns undefined, and the general search is needed.
 */
export function searchPacked(
  runtime: Runtime,
  boot: Boot,
  addresses: readonly string[],
  budget: Budget,
): PackedResult | undefined {
  const { properties, afterStep } = runtime.system;
  if (afterStep || properties.some(({ everyStep, judgeFact }) => !everyStep || judgeFact)) return undefined;
  const writes = new Space(runtime).impose(0, 'boot', boot)?.writes ?? new Map<number, number>();
  const slots = addresses.map((address) => runtime.slots.component(address));
  if ([...writes.keys()].some((index) => !slots.some((slot) => slot.index === index))) return undefined;
  try {
    return new PackedSearch(
      runtime,
      slots,
      slots.map(({ index }) => writes.get(index) ?? 0),
      budget,
    ).run();
  } catch (error) {
    if (error instanceof NeedsGeneralSearch) return undefined;
    throw error;
  }
}
