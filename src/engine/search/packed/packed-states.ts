import type { Read } from '../../state/memo.js';
import { MAYBE } from '../../state/timer-states.js';
import { patchOf, type State } from '../../state/vectors.js';
import { attempt, isSpent, type Move, type Offer } from '../../step/moves.js';
import { inDefaultOrder, type Position, type Space } from '../../step/space.js';
import type { Monitor, Tally } from '../../system.js';
import { isJudgedOnLoops, needsRun } from '../../violation.js';
import { type InstantSteps, obliges, type Place } from '../instant-steps.js';
import { Decisions, type Question } from './decisions.js';
import { Inquiry } from './inquiry.js';
import { Layout, SETTINGS } from './layout.js';
import { flipBits, Rows } from './rows.js';
import { StateTable } from './state-table.js';
import { type Leaf, type PackedStep, StepForest } from './step-forest.js';

/** What is so of a state's steps. */
export const FLAGS = {
  /** One must be taken. */
  obliged: 1,
  /** One waits for all others to end. */
  waiting: 2,
  /** One notes something that takes a run to show. */
  marked: 4,
} as const;

/**
 * The packed states of one instant at a time, and the steps between them. One state is in hand. What is learnt of the
 * steps serves all the instants of a search.
 */
export class PackedStates {
  readonly layout: Layout;
  table = new StateTable(1);
  /** Successors that are yet to be added to the table. */
  readonly successors = new Rows(1);
  /** For instants with steps from outside, and without. */
  private forests = [new StepForest(), new StepForest()] as const;
  forest = this.forests[0];
  /** The fields that have had steps on offer, and those of timers that have been armed. */
  private readonly actors: number[] = [];
  readonly timers: number[] = [];
  private readonly monitors: readonly { monitor: Monitor; decisions: Decisions<PackedStep> }[];
  private readonly questions = new Map<number | Tally, Question>();
  private readonly unmonitored = new Map<Offer, Offer>();
  private readonly origin: State;
  private scratch = new Int32Array(1);

  constructor(
    readonly space: Space,
    private steps: InstantSteps,
    first: Position,
  ) {
    const { runtime, vectors, slots } = space;
    this.origin = first.state;
    this.monitors = (runtime.system.monitors ?? []).map((monitor) => ({ monitor, decisions: new Decisions() }));
    this.layout = new Layout(
      (slot) => vectors.get(first.state, slot),
      (field, slot, value) => {
        if (runtime.offers(slot, value).length > 0 && !this.actors.includes(field)) this.actors.push(field);
        if (slots.at(slot).kind === 'timer' && value !== 0 && !this.timers.includes(field)) this.timers.push(field);
      },
    );
    for (const { actor } of first.offers) this.layout.fieldOf(actor);
  }

  /** Begins an instant, with a table of its own. */
  begin(steps: InstantSteps, start: State, remembersMarks: boolean): void {
    const { layout, space } = this;
    if (steps.options.idleTimers.size + this.steps.options.idleTimers.size > 0) this.raise(SETTINGS.idling);
    layout.numbers[SETTINGS.marking] = Number(remembersMarks);
    this.steps = steps;
    this.table = new StateTable(layout.row.length);
    this.successors.count = 0;
    layout.takeOrigin();
    for (const slot of space.vectors.differences(this.origin, start))
      layout.flip(layout.bitsToward(layout.fieldOf(slot), space.vectors.get(start, slot)));
    this.keepUp();
    this.offer([]);
    this.addOffered();
  }

  /** Takes a state in hand. It is stored as its step left it, so the monitors look at it now. */
  load(node: number, reactions?: Move[]): void {
    const { layout, monitors } = this;
    layout.take(this.table.rows.data, node * layout.row.length);
    for (const { monitor, decisions } of monitors) {
      const { move, bits } =
        decisions.find(layout.numbers) ?? this.decide(decisions, (inquiry) => this.watch(monitor, inquiry));
      layout.flip(bits);
      reactions?.push(move);
    }
  }

  /** Adds the successors of the state in hand to those that wait for the table. The forest then has their flags. */
  gather(): void {
    const { layout, successors, actors } = this;
    this.forest.flags = 0;
    this.forest.steps = 0;
    let unknown = this.forest.gather(layout.row, layout.numbers, 0, successors);
    while (unknown < actors.length) {
      const { flags, steps } = this.forest;
      this.learn(unknown);
      unknown = Object.assign(this.forest, { flags, steps }).gather(layout.row, layout.numbers, unknown, successors);
    }
  }

  /** Each actor's steps in the state in hand. */
  leaves(): Leaf[] {
    const leaves: Leaf[] = [];
    while (leaves.length < this.actors.length) {
      const leaf = this.forest.leafOf(leaves.length, this.layout.numbers);
      if (leaf) leaves.push(leaf);
      else this.learn(leaves.length);
    }
    return leaves;
  }

  /** For steps that the forest does not hold: what is on offer in the state in hand, in the default order. */
  offers(): Offer[] {
    return this.actors.flatMap((field) => this.offersOf(field)).sort(inDefaultOrder);
  }

  /** Works out such steps. */
  stepsBy(movesIn: (place: Place) => readonly Move[]): PackedStep[] {
    const inquiry = this.inquiry();
    const steps = movesIn(this.placeOf(inquiry)).map((move) => this.packed(move, inquiry));
    this.keepUp();
    return steps;
  }

  /** Puts the state in hand, with these bits flipped, among the successors. */
  offer(bits: readonly number[]): void {
    this.successors.push(this.after(bits), 0);
  }

  addOffered(): void {
    this.table.addAll(this.successors);
    this.successors.count = 0;
  }

  find(bits: readonly number[]): number {
    return this.table.find(this.after(bits));
  }

  get state(): State {
    return this.space.vectors.apply(this.origin, patchOf(this.layout.writes()));
  }

  /** Runs a pure function of the state in hand, and keeps its result for all states that it can't tell from this one. */
  decide<Result>(decisions: Decisions<Result>, run: (inquiry: Inquiry) => Result): Result {
    const inquiry = this.inquiry();
    const result = run(inquiry);
    decisions.keep(this.layout.numbers, inquiry.asked, result);
    this.keepUp();
    return result;
  }

  private after(bits: readonly number[]): Int32Array {
    const { scratch } = this;
    scratch.set(this.layout.row);
    flipBits(scratch, bits);
    return scratch;
  }

  private inquiry(): Inquiry {
    return new Inquiry(this.space.slots, this.layout, this.questions);
  }

  private placeOf({ read }: Inquiry): Place {
    return { read, isSpent: isSpent(this.space.slots, read) };
  }

  /** Monitors would make each step read all that the properties do. So they look when a state is taken in hand. */
  private offersOf(field: number): readonly Offer[] {
    const { layout, unmonitored } = this;
    const offers = this.space.runtime.offers(layout.slotOf(field), layout.valueIn(field));
    if (this.monitors.length === 0) return offers;
    return offers.map((offer) => {
      const bare = unmonitored.get(offer) ?? { ...offer, memo: undefined, fullMemo: undefined, isUnmonitored: true };
      unmonitored.set(offer, bare);
      return bare;
    });
  }

  private watch(monitor: Monitor, inquiry: Inquiry): PackedStep {
    const run: Offer['run'] = (tx) => monitor(inquiry.view, tx);
    const offer: Offer = { actor: -1, label: 'monitor', role: 'fair', priority: 0, run, isUnmonitored: true };
    return this.packed(attempt(offer, this.space.slots, inquiry.read).moves[0] as Move, inquiry);
  }

  private learn(actor: number): void {
    const { layout, steps } = this;
    const field = this.actors[actor] as number;
    const inquiry = this.inquiry();
    inquiry.ask(field);
    const offers = this.offersOf(field);
    const attempts = offers.flatMap((offer) =>
      offer.role === 'last' ? [] : steps.attempt(offer, this.placeOf(inquiry)),
    );
    const moves = attempts.flatMap((tried) => steps.movesOf(tried));
    const flags =
      (attempts.some(obliges) ? FLAGS.obliged : 0) |
      (attempts.length < offers.length ? FLAGS.waiting : 0) |
      (moves.some(({ marks }) => marks.some(needsRun)) ? FLAGS.marked : 0);
    const leaf = { steps: moves.map((move) => this.packed(move, inquiry)), attempts, flags };
    const fields = new Set(Array.from(inquiry.asked, (question) => question.fields[0] as number));
    this.widen();
    this.forest.learn(actor, layout.numbers, fields, leaf, layout.row.length);
    this.keepUp();
  }

  private packed(move: Move, inquiry: Inquiry): PackedStep {
    const { layout, space } = this;
    const writes = new Map(move.writes);
    const read: Read = (slot) => writes.get(slot) ?? inquiry.read(slot);
    space.noteTaken(move, inquiry.read);
    if (move.families.length + move.restarts.length > 0) inquiry.ask(SETTINGS.era);
    for (const family of move.families)
      for (const [slot, value] of space.runtime.ranks.renumber(family, read)) writes.set(slot, value);
    for (const mark of move.marks)
      if (isJudgedOnLoops(mark) && inquiry.ask(SETTINGS.marking)) writes.set(mark.index, 1);
    if ([...writes.keys()].some((slot) => space.slots.at(slot).kind === 'timer')) inquiry.ask(SETTINGS.idling);
    for (const timer of this.steps.leftUnfired(move)) writes.set(timer, MAYBE);
    const bits = [...writes].flatMap(([slot, value]) => {
      inquiry.read(slot);
      return layout.bitsToward(layout.fieldOf(slot), value);
    });
    return { move, bits };
  }

  private raise(setting: number): void {
    this.layout.numbers[setting] = (this.layout.numbers[setting] as number) + 1;
  }

  /** To be called once what was learnt is kept, so that it does not pass for knowledge of the next era. */
  private keepUp(): void {
    const { slots, ranks } = this.space.runtime;
    this.layout.numbers[SETTINGS.era] = slots.all.length + ranks.version;
    this.widen();
  }

  private widen(): void {
    const words = this.layout.row.length;
    if (words > this.successors.words) {
      this.successors.widen(words);
      this.table.widen(words);
      this.scratch = new Int32Array(words);
      this.forests = [new StepForest(), new StepForest()];
    }
    this.forest = this.forests[this.steps.options.outside ? 0 : 1];
  }
}
