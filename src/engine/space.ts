import { counterOf, countOf, exactCounts, familyOf } from './counters.js';
import type { LocalState } from './machine-table.js';
import { type Attempt, attempt, type Move, type Offer } from './moves.js';
import type { Runtime } from './runtime.js';
import type { ComponentSlot, Mark, Slots, TimerSlot } from './slots.js';
import type { Boot, Judgement, Local, Property, View } from './system.js';
import { OFF, RUNNING, type TimerState, timerState } from './timer-states.js';
import { patchOf, type State, Vectors } from './vectors.js';

/** A state within an instant, with the steps on offer in it, in the default order. */
export interface Position {
  readonly state: State;
  readonly offers: readonly Offer[];
}

/** A state in which nothing more happens until time passes. */
export interface Settled extends Position {
  readonly timers: readonly TimerSlot[];
}

/** How an instant ends. */
export interface Outcome {
  readonly settled: Settled;
  /** The timers that it armed or ended, or that joined it. */
  readonly timers: ReadonlyMap<TimerSlot, TimerState>;
  readonly marks: readonly Mark[];
}

export interface Verdict extends Judgement {
  readonly property: Property;
}

const renumbered = new WeakMap<LocalState, Map<string, LocalState>>();

/** The global states of one run or search, and the steps between them. */
export class Space {
  readonly vectors = new Vectors();
  readonly slots: Slots;
  /** The properties that have had something to judge. */
  readonly judged = new Set<Property>();
  private readonly imposed = new WeakMap<Boot, Offer>();
  private readonly settledStates = new Map<State, Settled>();
  private readonly verdicts = new Map<State, readonly Verdict[]>();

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
    const offer: Offer = this.imposed.get(run) ?? { actor: -1, label, role: 'fair', priority: 0, run, memo: new Map() };
    this.imposed.set(run, offer);
    return this.attempt(state, offer).moves[0];
  }

  attempt(state: State, offer: Offer): Attempt {
    const found = attempt(offer, this.slots, (slot) => this.read(state, slot));
    this.attempted?.add(found);
    return found;
  }

  read(state: State, slot: number): number {
    return slot < 0
      ? this.slots.readDerived(slot, (owner) => this.vectors.get(state, owner))
      : this.vectors.get(state, slot);
  }

  take(position: Position, move: Move): Position {
    for (const mark of move.marks) this.judged.add(mark.property);
    const patched = this.vectors.apply(position.state, move.patch);
    const changed = [...move.writes.keys()];
    const state = this.runtime.options.counters === 'ranks' ? this.renumber(patched, move.families, changed) : patched;
    return this.moved(position, state, changed);
  }

  /** Sets timers: at the start of an instant, to be due or maybe due. */
  withTimers(from: Position, timers: readonly (readonly [slot: number, value: number])[]): Position {
    return this.moved(
      from,
      this.vectors.apply(from.state, patchOf(timers)),
      timers.map(([slot]) => slot),
    );
  }

  private moved(from: Position, state: State, changed: readonly number[]): Position {
    const slots = new Set(changed);
    const offers = from.offers.filter(({ actor }) => !slots.has(actor));
    for (const slot of slots) {
      for (const offer of this.runtime.offers(slot, this.vectors.get(state, slot))) {
        let [low, high] = [0, offers.length];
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

  /** Sorts what an instant left in the timers and marks out of its last state. */
  end(from: Settled, state: State): Outcome {
    const timers = new Map<TimerSlot, TimerState>();
    const marks: Mark[] = [];
    const writes: [number, number][] = [];
    for (const index of this.vectors.differences(from.state, state)) {
      const slot = this.slots.at(index);
      if (slot.kind === 'mark') {
        marks.push(slot);
        writes.push([index, 0]);
      } else if (slot.kind === 'timer') {
        const timer = timerState(this.vectors.get(state, index));
        if (timer.phase !== 'maybe') timers.set(slot, timer);
        writes.push([index, timer.phase === 'off' ? OFF : RUNNING]);
      }
    }
    return { settled: this.settled(this.vectors.apply(state, patchOf(writes))), timers, marks };
  }

  /** The same state with ranks for counters, so that two laps of a loop are equal. */
  canonical(state: State): State {
    return this.runtime.options.counters === 'ranks' ? state : this.renumber(state, this.slots.families());
  }

  view(state: State): View {
    const value = (slot: ComponentSlot): number => this.vectors.get(state, slot.index);
    return {
      peek: <Context>(at: string) => {
        const slot = this.slots.component(at);
        return this.slots.local(slot, value(slot)) as Local as Local<Context>;
      },
      isAwake: (at) => value(this.slots.component(at)) !== 0,
      list: (prefix) =>
        this.slots
          .listing(prefix)
          .members.flatMap((slot) => (value(slot) === 0 ? [] : [slot.address]))
          .sort(),
    };
  }

  /** What the properties say of a settled state: those of loops, or else those that must always hold. */
  judge(state: State, lasting: boolean): readonly Verdict[] {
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

  judgeBy(properties: readonly Property[], state: State): Verdict[] {
    const view = this.view(state);
    const verdicts = properties.flatMap((property) =>
      (property.judge?.(view) ?? []).map((judgement) => ({ ...judgement, property })),
    );
    for (const { property } of verdicts) this.judged.add(property);
    return verdicts;
  }

  private settled(state: State): Settled {
    let settled = this.settledStates.get(state);
    if (!settled) {
      const used = this.vectors.differences(0, state);
      const timers = used.map((index) => this.slots.at(index)).filter((slot) => slot.kind === 'timer');
      const offers = used.flatMap((index) => this.runtime.offers(index, this.vectors.get(state, index)));
      settled = {
        state,
        offers: offers.sort(inDefaultOrder),
        timers: timers.sort((a, b) => (a.label < b.label ? -1 : 1)),
      };
      this.settledStates.set(state, settled);
    }
    return settled;
  }

  /** Adds the slots that it changes to `changed`. */
  private renumber(start: State, families: Iterable<number>, changed: number[] = []): State {
    let state = start;
    for (const family of families) {
      const exact = exactCounts(family);
      const live: number[] = [];
      const holders: ComponentSlot[] = [];
      for (const slot of this.slots.holdersOf(family)) {
        for (const counter of this.slots.counters(this.vectors.get(state, slot.index))) {
          if (familyOf(counter) !== family || countOf(counter) <= exact) continue;
          if (!live.includes(counter)) live.push(counter);
          if (holders.at(-1) !== slot) holders.push(slot);
        }
      }
      if (live.length === 0 || Math.max(...live) === counterOf(family, exact + live.length)) continue;
      live.sort((a, b) => a - b);
      const writes = holders.map((slot): [number, number] => {
        const local = this.slots.local(slot, this.vectors.get(state, slot.index));
        return [slot.index, this.slots.valueOf(slot, ranked(local, family, live))];
      });
      for (const { index } of holders) changed.push(index);
      state = this.vectors.apply(state, patchOf(writes));
    }
    return state;
  }
}

function ranked(local: LocalState, family: number, live: readonly number[]): LocalState {
  const memo = renumbered.get(local) ?? new Map<string, LocalState>();
  renumbered.set(local, memo);
  const held = local.counters.filter((counter) => live.includes(counter));
  const key = `${family} ${held.map((counter) => live.indexOf(counter))}`;
  let result = memo.get(key);
  if (!result) {
    const first = exactCounts(family) + 1;
    const replacements = new Map(held.map((counter) => [counter, counterOf(family, first + live.indexOf(counter))]));
    result = local.table.renumber(local, replacements);
    memo.set(key, result);
  }
  return result;
}

/** By label, not by slot, so that the order does not depend on what the runtime met first. */
export function inDefaultOrder(a: Offer, b: Offer): number {
  return (
    Number(a.role === 'last') - Number(b.role === 'last') || a.priority - b.priority || (a.label < b.label ? -1 : 1)
  );
}

/** The timer's period, if all that the instant did to timers and marks was to arm it again. */
export function idlePeriod(timer: TimerSlot, { timers, marks }: Outcome): number | undefined {
  const armed = timers.get(timer);
  const only = timers.size === 1 && marks.length === 0 && armed?.phase === 'set' && armed.earliest === armed.latest;
  return only ? armed.latest : undefined;
}
