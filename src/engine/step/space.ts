import { memoize } from '../collections.js';
import type { Read } from '../state/memo.js';
import type { Mark, Slots, TimerSlot } from '../state/slots.js';
import { OFF, RUNNING, type TimerState, timerState } from '../state/timer-states.js';
import { patchOf, type State, Vectors } from '../state/vectors.js';
import type { Boot, Judgement, Property, View } from '../system.js';
import { type Attempt, attempt, isSpent, type Move, type Offer } from './moves.js';
import type { Runtime } from './runtime.js';
import { viewOf } from './view.js';

/** A state within an instant, with the steps on offer in it, in the default order. */
export interface Position {
  readonly state: State;
  readonly offers: readonly Offer[];
}

export interface PlayedStep {
  readonly move: Move;
  /** The state after it. */
  readonly state: State;
}

/** Steps that repeat without pause, while time passes. */
export interface Livelock {
  /** One lap. It starts and ends in the settled state that has it. */
  readonly steps: readonly PlayedStep[];
  /** What is bad somewhere in the lap, or busy all through it. */
  readonly verdicts: readonly PropertyVerdict[];
}

/** A state in which time passes: nothing more happens in it, or nothing but a livelock. */
export interface Settled extends Position {
  /** The timers that run down. */
  readonly timers: readonly TimerSlot[];
  /** The timers that a livelock starts afresh in every lap, so that they never run down. */
  readonly held: readonly number[];
  readonly livelock?: Livelock;
}

/** How an instant ends. */
export interface InstantOutcome {
  readonly settled: Settled;
  /** The timers that it armed or ended, or that joined it. */
  readonly timers: ReadonlyMap<TimerSlot, TimerState>;
  readonly marks: readonly Mark[];
}

export interface PropertyVerdict extends Judgement {
  readonly property: Property;
  /** It is about the livelock itself. */
  readonly isLivelock?: boolean;
}

/** To look through so many is quicker than to make a set of them. */
const FEW_SLOTS = 24;

/** The global states of one run or search, and the steps between them. */
export class Space {
  readonly vectors = new Vectors();
  readonly slots: Slots;
  /** The properties that have had something to judge. */
  readonly judged = new Set<Property>();
  private readonly patchOf = memoize(patchOf);
  private readonly imposed = new WeakMap<Boot, Offer>();
  private readonly settledStates = new Map<State, Settled>();
  private readonly verdicts = new Map<State, readonly PropertyVerdict[]>();

  constructor(
    readonly runtime: Runtime,
    /** Collects every step that is tried. */
    readonly attempted?: Set<Attempt>,
  ) {
    this.slots = runtime.slots;
  }

  get empty(): Settled {
    return this.settled(0);
  }

  /** A step that no component offers: the boot, or a remedy. */
  impose(state: State, label: string, run: Boot): Move | undefined {
    const offer: Offer = this.imposed.get(run) ?? { actor: -1, label, role: 'fair', priority: 0, run };
    this.imposed.set(run, offer);
    return this.attempt(state, offer, false).moves[0];
  }

  attempt(state: State, offer: Offer, isFull = true): Attempt {
    const found = attempt(offer, this.slots, (slot) => this.read(state, slot), isFull);
    this.attempted?.add(found);
    return found;
  }

  read(state: State, slot: number): number {
    return slot < 0
      ? this.slots.readDerived(slot, (owner) => this.vectors.get(state, owner))
      : this.vectors.get(state, slot);
  }

  take(position: Position, move: Move): Position {
    return this.moved(position, this.after(position.state, move));
  }

  after(state: State, move: Move): State {
    if (move.marks.length + move.restarts.length > 0) this.noteTaken(move, (slot) => this.vectors.get(state, slot));
    const after = this.vectors.apply(state, move.patch);
    return move.families.length === 0 || this.runtime.options.counters === 'real'
      ? after
      : this.renumber(after, move.families);
  }

  /** `read` is of the state before the move. */
  noteTaken({ marks, restarts }: Move, read: Read): void {
    for (const mark of marks) this.judged.add(mark.property);
    for (const family of restarts) this.runtime.ranks.restart(family, read, this.runtime.options.counters === 'real');
  }

  /** Sets timers: at the start of an instant, to be due or maybe due. */
  withTimers(from: Position, timers: readonly (readonly [slot: number, value: number])[]): Position {
    return this.moved(from, this.vectors.apply(from.state, patchOf(timers)));
  }

  /** A state near a known one, with its offers. */
  moved(from: Position, state: State): Position {
    const slots = this.vectors.differences(from.state, state);
    const changed = slots.length > FEW_SLOTS ? new Set(slots) : undefined;
    const offers = from.offers.filter(({ actor }) => !(changed?.has(actor) ?? slots.includes(actor)));
    for (const slot of slots) {
      for (const offer of this.runtime.offers(slot, this.vectors.get(state, slot))) {
        let low = 0;
        let high = offers.length;
        while (low < high) {
          const middle = (low + high) >> 1;
          if (inDefaultOrder(offers[middle] as Offer, offer) < 0) low = middle + 1;
          else high = middle;
        }
        offers.splice(low, 0, offer);
      }
    }
    return { state, offers };
  }

  /** Sorts what an instant left in the timers and marks out of its last state. A livelock holds the timers in `held`. */
  end(from: Settled, state: State, held: readonly number[] = []): InstantOutcome {
    const timers = new Map<TimerSlot, TimerState>();
    const marks: Mark[] = [];
    const writes: [number, number][] = [];
    for (const index of new Set([...this.vectors.differences(from.state, state), ...from.held])) {
      const slot = this.slots.at(index);
      if (slot.kind === 'mark') {
        marks.push(slot);
        writes.push([index, 0]);
      } else if (slot.kind === 'timer') {
        const timer = timerState(this.vectors.get(state, index));
        const isHeld = timer.phase === 'due' || (timer.phase === 'set' && held.includes(index));
        if (timer.phase !== 'maybe') timers.set(slot, isHeld ? timerState(OFF) : timer);
        if (!isHeld) writes.push([index, timer.phase === 'off' ? OFF : RUNNING]);
      }
    }
    return { settled: this.settled(this.vectors.apply(state, patchOf(writes))), timers, marks };
  }

  /** The same state with ranks for counters, so that two laps of a loop are equal. */
  canonical(state: State): State {
    return this.runtime.options.counters === 'ranks' ? state : this.renumber(state, this.slots.families());
  }

  view(state: State): View {
    return viewOf(this.slots, (slot) => this.read(state, slot));
  }

  /** What the properties say of a settled state: those of loops, or else those that must always hold. */
  judge({ state, livelock }: Pick<Settled, 'state' | 'livelock'>, lasting: boolean): readonly PropertyVerdict[] {
    if (livelock)
      return livelock.verdicts.filter(({ property }) => (property.mode === 'eventually-always') === lasting);
    const key = lasting ? state : -1 - state;
    let verdicts = this.verdicts.get(key);
    if (!verdicts) {
      const { properties } = this.runtime.system;
      verdicts = this.judgeBy(
        properties.filter(({ mode }) => (mode === 'eventually-always') === lasting),
        state,
      );
      this.verdicts.set(key, verdicts);
    }
    return verdicts;
  }

  judgeBy(properties: readonly Property[], state: State): PropertyVerdict[] {
    const view = this.view(state);
    const verdicts = properties.flatMap((property) =>
      (property.judge?.(view) ?? []).map((judgement) => ({ ...judgement, property })),
    );
    for (const { property } of verdicts) this.judged.add(property);
    return verdicts;
  }

  isSpent(state: State): boolean {
    return isSpent(this.slots, (slot) => this.vectors.get(state, slot));
  }

  isPunctual({ state }: Settled, { owner }: TimerSlot): boolean {
    return owner.component.isPunctual?.(this.view(state)) ?? false;
  }

  settled(state: State): Settled {
    let settled = this.settledStates.get(state);
    if (!settled) {
      const used = this.vectors.differences(0, state);
      const timers = used.map((index) => this.slots.at(index)).filter((slot) => slot.kind === 'timer');
      const offers = used.flatMap((index) => this.runtime.offers(index, this.vectors.get(state, index)));
      const runs = ({ index }: TimerSlot): boolean => this.vectors.get(state, index) === RUNNING;
      settled = {
        state,
        offers: offers.sort(inDefaultOrder),
        timers: timers.filter(runs).sort((a, b) => (a.label < b.label ? -1 : 1)),
        held: timers.flatMap((timer) => (runs(timer) ? [] : [timer.index])),
      };
      this.settledStates.set(state, settled);
    }
    return settled;
  }

  private renumber(start: State, families: Iterable<number>): State {
    let state = start;
    const read = (slot: number): number => this.vectors.get(state, slot);
    for (const family of families) {
      const writes = this.runtime.ranks.renumber(family, read);
      if (writes.length > 0) state = this.vectors.apply(state, this.patchOf(writes));
    }
    return state;
  }
}

/** By label, not by slot, so that the order does not depend on what the runtime met first. */
export function inDefaultOrder(a: Offer, b: Offer): number {
  return (
    Number(a.role === 'last') - Number(b.role === 'last') || a.priority - b.priority || (a.label < b.label ? -1 : 1)
  );
}

/** The timer's period, if the instant armed it again and did nothing else to timers and marks that a livelock doesn't. */
export function idlePeriod(timer: TimerSlot, { settled, timers, marks }: InstantOutcome): number | undefined {
  const armed = timers.get(timer);
  const lap = settled.livelock?.steps ?? [];
  const isLivelocks = (slot: number): boolean => lap.length > 0 && settled.held.includes(slot);
  const isAlone =
    [...timers].every(
      ([other, { phase }]) => other === timer || isLivelocks(other.index) || (lap.length > 0 && phase === 'sooner'),
    ) && marks.every((mark) => lap.some(({ move }) => move.marks.includes(mark)));
  return isAlone && armed?.phase === 'set' && armed.earliest === armed.latest ? armed.latest : undefined;
}
