import type { Budget } from '../budget.js';
import { memoize } from '../collections.js';
import { isEndless } from '../errors.js';
import type { TimerSlot } from '../state/slots.js';
import { DUE } from '../state/timer-states.js';
import type { State } from '../state/vectors.js';
import type { Attempt } from '../step/moves.js';
import { idlePeriod, type Position, type Settled, type Space } from '../step/space.js';
import { IdleInstants } from './idle-instants.js';
import { type Played, play } from './play.js';
import { type Counts, RealCounters } from './real-counters.js';

/** An instant. With `counts`, its states only stand in for the real ones, and these are the counters at its end. */
export interface Recalled {
  readonly from: Settled;
  readonly played: Played;
  readonly counts?: Counts;
}

/** So many instants that differ from an earlier one only in their counters are still executed. */
const RECURRENCES_EXECUTED = 100;

function keyOf(state: State, timers: readonly TimerSlot[]): string {
  let key = String(state);
  for (const timer of timers) key += ` ${timer.index}`;
  return key;
}

/** What has been worked out for a state and a list of due timers. The periods are a single timer's, and 0 for none. */
interface Known {
  start: Position | undefined;
  played: Played | undefined;
  period: number | undefined;
  drift: number | undefined;
  /** The same with one more timer. */
  more: Map<TimerSlot, Known> | undefined;
}

const NO_TIMERS: readonly TimerSlot[] = [];
const unknown = (): Known => ({
  start: undefined,
  played: undefined,
  period: undefined,
  drift: undefined,
  more: undefined,
});

function furtherOn(known: Known, timer: TimerSlot): Known {
  known.more ??= new Map();
  let further = known.more.get(timer);
  if (!further) {
    further = unknown();
    known.more.set(timer, further);
  }
  return further;
}

/** Instants in the default order. Each is run once for each state and set of due timers. */
export class DefaultInstants {
  private readonly known = new Map<State, Known>();
  private readonly canonicalStates = new Map<State, State>();
  private readonly firsts = new Map<string, Recalled & { effect?: (counts: Counts) => Counts | undefined }>();
  private recurrences = 0;
  private readonly idle: IdleInstants;
  readonly counters: RealCounters;

  constructor(
    readonly space: Space,
    readonly budget: Budget,
  ) {
    this.idle = new IdleInstants(space);
    this.counters = new RealCounters(space);
  }

  /** The state in which an instant with these timers starts. */
  start(from: Settled, timers: readonly TimerSlot[]): Position {
    const instant = this.instantOf(from, timers);
    instant.start ??= this.due(from, timers);
    return instant.start;
  }

  play(from: Settled, timers: readonly TimerSlot[]): Played {
    const instant = this.instantOf(from, timers);
    if (!instant.played) {
      const start = instant.start ?? this.due(from, timers);
      const [only] = timers.length === 1 ? timers : [];
      instant.played = only ? this.playAlone(from, only, start) : play(this.space, this.budget, from, start);
    }
    return instant.played;
  }

  /** As `play`, from the state with these counts. In a long run, the first instant like it stands in for it. */
  recall(state: Settled, counts: Counts | undefined, timers: readonly TimerSlot[]): Recalled {
    if (this.space.runtime.options.counters === 'ranks') return { from: state, played: this.play(state, timers) };
    const key = keyOf(this.canonical(state), timers);
    const first = this.firsts.get(key);
    if (first && ++this.recurrences > RECURRENCES_EXECUTED) {
      first.effect ??= this.counters.effectOf(first.from, first.played);
      const after = first.effect(counts ?? this.counters.in(state));
      if (after) return { from: first.from, played: first.played, counts: after };
    }
    const from = this.counters.with(state, counts);
    const recalled = { from, played: this.play(from, timers) };
    if (!first) this.firsts.set(key, recalled);
    return recalled;
  }

  /** The timer's period, if firing it here does nothing but arm it again. */
  idlePeriod(from: Settled, timer: TimerSlot): number | undefined {
    const alone = furtherOn(this.instantOf(from, NO_TIMERS), timer);
    alone.period ??= this.tryIdling(from, timer) ?? 0;
    return alone.period || undefined;
  }

  /** The timer's period, if it is idle and may therefore be late. */
  driftPeriod(from: Settled, timer: TimerSlot): number | undefined {
    const alone = furtherOn(this.instantOf(from, NO_TIMERS), timer);
    alone.drift ??= this.idlePeriod(from, timer) && !this.space.isPunctual(from, timer) ? alone.period : 0;
    return alone.drift || undefined;
  }

  /** The state's timers that may be late, and the others. */
  readonly byDrift = memoize((from: Settled) => {
    const idle = from.timers.filter((timer) => this.driftPeriod(from, timer));
    return { idle, running: from.timers.filter((timer) => !idle.includes(timer)) };
  });

  private instantOf({ state }: Settled, timers: readonly TimerSlot[]): Known {
    let instant = this.known.get(state);
    if (!instant) {
      instant = unknown();
      this.known.set(state, instant);
    }
    for (let index = 0; index < timers.length; index++) instant = furtherOn(instant, timers[index] as TimerSlot);
    return instant;
  }

  private due(from: Settled, timers: readonly TimerSlot[]): Position {
    return this.space.withTimers(
      from,
      timers.map(({ index }) => [index, DUE]),
    );
  }

  private playAlone(from: Settled, timer: TimerSlot, start: Position): Played {
    const { space, budget } = this;
    const moves = this.idle.find(from, timer)?.moves;
    if (moves) {
      let position = start;
      const steps = moves.map((move) => {
        position = space.take(position, move);
        return { move, state: position.state };
      });
      return { steps, outcome: space.end(from, position.state) };
    }
    const [tried, slotCount]: [Attempt[], number] = [[], space.slots.all.length];
    const played = play(space, budget, from, start, { tried });
    const period = idlePeriod(timer, played.outcome);
    // A listing that was read before its last member was known says too little.
    if (period && space.slots.all.length === slotCount) this.idle.learn(from, timer, period, start, played, tried);
    if (!period || this.differBeyondCounters(from, played.outcome.settled)) this.idle.learnBusy(from, timer, tried);
    return played;
  }

  /** Whether new counts make a difference depends on who else holds the old ones, which no step reads. */
  private differBeyondCounters(one: Settled, other: Settled): boolean {
    const { slots, vectors } = this.space;
    const hasCounters = (slot: number): boolean =>
      slots.at(slot).kind === 'component' && slots.counters(vectors.get(one.state, slot)).length > 0;
    return !vectors.differences(one.state, other.state).every(hasCounters);
  }

  private tryIdling(from: Settled, timer: TimerSlot): number | undefined {
    if (timer.owner.component.isEventful) return undefined;
    const known = this.idle.find(from, timer);
    if (known) return known.period;
    if (this.idle.isBusy(from, timer)) return undefined;
    try {
      const { outcome } = this.play(from, [timer]);
      const period = idlePeriod(timer, outcome);
      return period && this.canonical(outcome.settled) === this.canonical(from) ? period : undefined;
    } catch (error) {
      // The run meets the same limit if the timer does fire.
      if (isEndless(error)) return undefined;
      throw error;
    }
  }

  canonical({ state }: Settled): State {
    if (this.space.runtime.options.counters === 'ranks') return state;
    const canonical = this.canonicalStates.get(state) ?? this.space.canonical(state);
    this.canonicalStates.set(state, canonical);
    return canonical;
  }
}
