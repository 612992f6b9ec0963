import type { ComponentSlot } from '../../state/slots.js';
import { type Attempt, attempt, type Move, type Offer } from '../../step/moves.js';
import type { Runtime } from '../../step/runtime.js';
import type { Judgement } from '../../system.js';
import { Layout } from './layout.js';
import { StateJudge } from './state-judge.js';
import { StateTable } from './state-table.js';
import { StepForest } from './step-forest.js';

/** The system has a timer, a counter, or a component that comes later. */
export class NeedsZones {}
export class FieldOutgrown {}

const REPACKED_TOGETHER = 256;

/**
 * States packed into as few bits as their local states need, with the steps between them. A field for each component
 * is followed by one for each property that remembers whether its subject was busy. One state at a time is in hand.
 */
export class PackedStates {
  readonly judges: readonly StateJudge[];
  /** What each property says of the state in hand. */
  readonly judgements: (Judgement | undefined)[];
  readonly fields: Int32Array;
  layout: Layout;
  forest: StepForest;
  table: StateTable;
  /** The state in hand, with what its successors are to remember of it. */
  state: Int32Array;
  /** Counts the rounds of the search, to tell which fields still grow. */
  round = 0;
  /** For each field, the slot's value that each of its own values stands for. */
  private readonly values: number[][];
  private readonly numbers: Map<number, number>[];
  private readonly fieldOf: Map<number, number>;
  /** For each field, the round in which it last had a new value. */
  private readonly grewAt: number[];
  /** For each property its field, or 0 if it remembers nothing. */
  private readonly memories: Int32Array;
  private readonly offers = new Map<Offer, Offer>();

  constructor(
    private readonly runtime: Runtime,
    readonly slots: readonly ComponentSlot[],
    start: readonly number[],
  ) {
    const { properties } = runtime.system;
    this.values = start.map((value) => [value]);
    this.numbers = start.map((value) => new Map([[value, 0]]));
    this.grewAt = start.map(() => 0);
    this.fieldOf = new Map(slots.map(({ index }, field) => [index, field]));
    let fieldCount = slots.length;
    this.memories = Int32Array.from(properties, ({ judgeAfter }) => (judgeAfter ? fieldCount++ : 0));
    this.fields = new Int32Array(fieldCount);
    const system = {
      addresses: slots.map(({ address }) => address),
      localOf: (field: number, value: number) =>
        runtime.slots.local(slots[field] as ComponentSlot, this.values[field]?.[value] as number),
    };
    this.judges = properties.map((property) => new StateJudge(property, system));
    this.judgements = properties.map(() => undefined);
    this.layout = Layout.holding([...this.fields].fill(1));
    this.forest = new StepForest(this.layout, slots.length);
    this.table = new StateTable(this.layout.words);
    this.state = new Int32Array(this.layout.words);
  }

  /** Takes a state in hand, and judges it. */
  load(index: number): void {
    const { layout, state, fields, judges, judgements, memories } = this;
    this.table.read(index, state);
    layout.unpack(state, fields);
    for (let at = 0; at < judges.length; at++) {
      const memory = memories[at] as number;
      const wasBusy = memory === 0 ? 0 : (fields[memory] as number);
      const judgement = (judges[at] as StateJudge).of(fields, wasBusy);
      judgements[at] = judgement;
      if (memory !== 0 && Number(judgement?.status === 'busy') !== wasBusy) layout.flip(state, memory);
    }
  }

  /** Adds the successors of the state in hand to the forest's. */
  gather(): void {
    const { forest, state, fields } = this;
    const components = this.slots.length;
    forest.isObliged = false;
    let unknown = forest.gather(state, fields, 0);
    for (; unknown < components; unknown = forest.gather(state, fields, unknown)) this.learn(unknown);
  }

  /** The component's leaf in the forest, for the state in hand. */
  leafOf(component: number): number {
    if (this.forest.leafOf(component, this.fields) === undefined) this.learn(component);
    return this.forest.leafOf(component, this.fields) as number;
  }

  /** The component's moves from the state in hand, each with the words to XOR the state with. */
  movesOf(component: number): { move: Move; change: Int32Array }[] {
    const moves = this.attempts(component).flatMap((each) => each.moves);
    const changes = moves.map((move) => this.changeBy(move));
    if (this.values.some(({ length }, field) => length > (this.layout.mask[field] as number) + 1))
      throw new FieldOutgrown();
    return moves.map((move, index) => ({ move, change: this.layout.pack(changes[index] as Int32Array) }));
  }

  /** Components that run one machine are likely to need as many bits as each other. */
  repack(): void {
    const { layout: old, table: stored, state, fields, slots } = this;
    const likely = slots.map(({ table }) =>
      Math.max(...slots.map((other, field) => (other.table === table ? (this.values[field]?.length ?? 1) : 1))),
    );
    const latest = Math.max(...this.grewAt);
    const growing = this.grewAt.flatMap((round, field) => (round === latest ? [field] : []));
    this.layout = Layout.holding(
      Array.from(fields, (_, field) => likely[field] ?? 1),
      growing,
    );
    const { words } = this.layout;
    this.forest = new StepForest(this.layout, slots.length);
    this.table = new StateTable(words);
    this.state = new Int32Array(words);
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

  private learn(component: number): void {
    const steps = this.movesOf(component).map(({ move, change }) => ({ change, isFair: !move.optional }));
    const reads = new Set(this.attempts(component).flatMap((each) => each.reads.map((slot) => this.field(slot))));
    this.forest.learn(component, this.fields, [...reads], steps);
  }

  /** Monitors would make each step read all that the properties do. The judges stand in for them. */
  private attempts(component: number): Attempt[] {
    const read = (slot: number): number =>
      this.values[this.field(slot)]?.[this.fields[this.field(slot)] as number] as number;
    const { index } = this.slots[component] as ComponentSlot;
    return this.runtime.offers(index, read(index)).map((offer) => {
      const bare = this.offers.get(offer) ?? { ...offer, memo: undefined, fullMemo: undefined, isUnmonitored: true };
      this.offers.set(offer, bare);
      const tried = attempt(bare, this.runtime.slots, read);
      if (offer.role === 'last' || tried.moves.some(({ families }) => families.length > 0)) throw new NeedsZones();
      return tried;
    });
  }

  private field(slot: number): number {
    const field = this.fieldOf.get(slot);
    if (field === undefined) throw new NeedsZones();
    return field;
  }

  private changeBy({ writes }: Move): Int32Array {
    const change = new Int32Array(this.fields.length);
    for (const [slot, value] of writes) {
      const field = this.field(slot);
      const numbers = this.numbers[field] as Map<number, number>;
      if (!numbers.has(value)) {
        numbers.set(value, (this.values[field] as number[]).push(value) - 1);
        this.grewAt[field] = this.round;
      }
      change[field] = (numbers.get(value) as number) ^ (this.fields[field] as number);
    }
    return change;
  }
}
