import { LimitReached } from '../errors.js';
import type { TimerSlot } from '../state/slots.js';
import { DUE, type TimerState } from '../state/timer-states.js';
import type { Settled, Space } from '../step/space.js';
import type { Boot } from '../system.js';
import type { DefaultInstants } from './default-instants.js';
import { type Played, play, type Script } from './play.js';

/** When a timer may fire, and when it does if left alone. They differ for a window, and for a timer that drifts. */
export interface Clock {
  readonly earliest: number;
  readonly latest: number;
  readonly due: number;
  /** It has fired while idle. That may have been late, which makes it due at another time than `onTime`. */
  readonly drift?: { readonly period: number; readonly onTime: number };
}

export interface RunInstant {
  readonly steps: Played['steps'];
  /** Absent for an idle timer's instant. */
  readonly outcome?: Played['outcome'];
  readonly at: number;
  readonly from: Settled;
  readonly timers: readonly TimerSlot[];
  /** The clocks afterwards. Absent for an idle timer's instant. */
  readonly clocks?: Map<TimerSlot, Clock>;
  /** An idle timer's instant, `count` times or else for ever. With `every` 0, a lap of a livelock. */
  readonly idle?: { readonly every: number; readonly count?: number; readonly isLate?: boolean };
  /** The timers that are due now, or not yet, only because their last idle firing was late; and when that was. */
  readonly drifted?: readonly (readonly [timer: TimerSlot, lastIdle: number])[];
}

/** A run for all time: the instants from `loopFrom` on repeat. */
export interface Run {
  readonly space: Space;
  readonly instants: readonly RunInstant[];
  readonly loopFrom: number;
  /** 0 if only idle timers are left. */
  readonly period: number;
  readonly last: Settled;
  readonly isLikeness?: boolean;
}

interface Visit {
  readonly instant: number;
  readonly now: number;
  readonly clocks: ReadonlyMap<TimerSlot, Clock>;
}

const MAX_INSTANTS = 300_000;
const RECENT_VISITS = 32;

/** One run in exact time. */
export class Simulation {
  now = 0;
  settled: Settled;
  clocks = new Map<TimerSlot, Clock>();
  readonly instants: RunInstant[] = [];
  readonly space: Space;

  constructor(readonly defaults: DefaultInstants) {
    this.space = defaults.space;
    this.settled = this.space.empty;
  }

  /** The same situation, with no history. */
  fork(): Simulation {
    const copy = new Simulation(this.defaults);
    Object.assign(copy, { now: this.now, settled: this.settled, clocks: this.clocks });
    return copy;
  }

  /** The situation just after an earlier instant. */
  forkAfter({ at, outcome, clocks }: RunInstant): Simulation {
    return Object.assign(this.fork(), { now: at, settled: outcome?.settled, clocks });
  }

  /** An instant that starts with a step from outside the system: the boot, or a remedy. */
  impose(label: string, run: Boot, script: Script = {}): void {
    const { space, settled } = this;
    const move = space.impose(settled.state, label, run);
    if (!move) return;
    const start = space.take(settled, move);
    const { steps, outcome } = play(space, this.defaults.budget, settled, start, script);
    this.record([], { steps: [{ move, state: start.state }, ...steps], outcome });
  }

  /** An instant, now, in which these timers are due. */
  fire(timers: readonly TimerSlot[], script?: Script): void {
    const { space, settled, defaults } = this;
    if (!script) {
      this.record(timers, defaults.play(settled, timers));
      return;
    }
    const start = space.withTimers(
      settled,
      timers.map(({ index }) => [index, DUE]),
    );
    this.record(timers, play(space, defaults.budget, settled, start, script));
  }

  /** The next moment at which a timer that is not idle is due or, with `latest`, must fire. */
  nextEvent(bound: 'due' | 'latest' = 'due'): number | undefined {
    const clock = (timer: TimerSlot): number => (this.clocks.get(timer) as Clock)[bound];
    const next = [...this.settled.timers].sort((a, b) => clock(a) - clock(b)).find((timer) => !this.idlePeriod(timer));
    return next && clock(next);
  }

  idlePeriod(timer: TimerSlot): number | undefined {
    return this.defaults.idlePeriod(this.settled, timer);
  }

  /** The timer's period, if it is idle and may therefore be late. */
  driftPeriod(timer: TimerSlot): number | undefined {
    const period = this.idlePeriod(timer);
    return period && !this.space.isPunctual(this.settled, timer) ? period : undefined;
  }

  /** Lets time pass over idle timers. With `drifting`, those that have fired while idle may be due at any phase. */
  skipTo(time: number, drifting = false): void {
    const clocks = new Map(this.clocks);
    const skipped: RunInstant[] = [];
    for (const timer of this.settled.timers) {
      let clock = clocks.get(timer) as Clock;
      if (clock.due >= time && !(drifting && clock.drift)) continue;
      const every = this.idlePeriod(timer);
      const drifts = every && this.driftPeriod(timer);
      if (every && clock.due < time) {
        const count = Math.ceil((time - clock.due) / every);
        const due = clock.due + count * every;
        skipped.push(this.idleInstant(timer, clock.due, { every, count }));
        clock = drifts ? afterIdling(clock, every, due) : { earliest: due, latest: due, due };
      }
      const latest = drifts && drifting ? Math.max(clock.latest, time + drifts) : clock.latest;
      clocks.set(timer, { ...clock, latest, due: Math.max(clock.due, time) });
    }
    this.instants.push(...skipped.sort((a, b) => a.at - b.at));
    this.clocks = clocks;
    this.now = time;
  }

  /** An idle timer fires now, and nothing else happens. */
  idle(timer: TimerSlot, every: number): void {
    const { now } = this;
    this.instants.push({ ...this.idleInstant(timer, now, { every, count: 1 }), drifted: this.drifted([timer]) });
    const onTime = { earliest: now, latest: now, due: now };
    this.clocks = new Map(this.clocks).set(timer, afterIdling(onTime, every, now + every));
  }

  /** Plays the next instant in the default order, unless it comes after `limit`. */
  step(limit = Number.POSITIVE_INFINITY): boolean {
    const next = this.nextEvent();
    if (next === undefined || next > limit) return false;
    this.skipTo(next);
    this.fire(this.settled.timers.filter((timer) => this.clocks.get(timer)?.due === next));
    return true;
  }

  runUntil(time: number): void {
    while (this.step(time));
    this.skipTo(Math.max(time, this.now));
  }

  /**
   * Carries on in the default order until the state repeats. Timers that drift against each other can take thousands
   * of laps to do so. With `patience`, it gives up on their phases after so many laps, and the loop is only a likeness.
   */
  finish(patience = Number.POSITIVE_INFINITY): Run {
    const visits = new Map<number, Visit[]>();
    do {
      const state = this.defaults.canonical(this.settled);
      const earlier = visits.get(state) ?? [];
      // A loop longer than the recent visits is still found, once a power of two lies within it.
      const checkpoint = earlier[2 ** Math.floor(Math.log2(earlier.length)) - 1];
      const repeats = (visit: Visit): boolean => this.repeats(visit);
      const repeated =
        earlier.slice(-RECENT_VISITS).findLast(repeats) ?? (checkpoint && repeats(checkpoint) && checkpoint);
      if (repeated) return this.close(repeated.instant, this.now - repeated.now);
      const alike =
        earlier.length >= patience && this.firedAllSince(earlier[earlier.length >> 1] as Visit)
          ? earlier[earlier.length >> 1]
          : undefined;
      if (alike) return { ...this.close(alike.instant, this.now - alike.now), isLikeness: true };
      earlier.push({ instant: this.instants.length, now: this.now, clocks: this.clocks });
      visits.set(state, earlier);
    } while (this.step());
    return this.close(this.instants.length, 0);
  }

  /** The run, with the instants from `loopFrom` on repeated. An idle timer that is out of step with them has its own period. */
  close(loopFrom: number, period: number): Run {
    const own = new Map<TimerSlot, RunInstant>();
    const lap = this.instants.slice(loopFrom);
    const isOf = (timer: TimerSlot, { idle, timers }: RunInstant): boolean => idle !== undefined && timers[0] === timer;
    for (const timer of this.settled.timers) {
      const every = this.idlePeriod(timer);
      if (!every || (period > 0 && period % every === 0) || !this.staysIdle(timer, loopFrom)) continue;
      const at = lap.find((instant) => isOf(timer, instant))?.at ?? (this.clocks.get(timer) as Clock).due;
      own.set(timer, this.idleInstant(timer, at, { every }));
    }
    const { now: at, settled: from } = this;
    const livelock =
      period === 0 && from.livelock ? [{ at, from, timers: [], steps: from.livelock.steps, idle: { every: 0 } }] : [];
    const others = lap.filter((instant) => ![...own.keys()].some((timer) => isOf(timer, instant)));
    const loop = [...others, ...livelock, ...own.values()].sort((a, b) => a.at - b.at);
    return {
      space: this.space,
      instants: [...this.instants.slice(0, loopFrom), ...loop],
      loopFrom,
      period,
      last: from,
    };
  }

  /** Whether the timer has been idle from this instant on, so that its phase has made no difference. */
  staysIdle(timer: TimerSlot, since: number): boolean {
    const states = new Set([this.settled, ...this.instants.slice(since).map(({ from }) => from)]);
    return [...states].every((state) => state.timers.includes(timer) && this.defaults.idlePeriod(state, timer));
  }

  /** Whether no timer is still on its way to a first deadline, which could change everything. */
  private firedAllSince({ clocks }: Visit): boolean {
    return this.settled.timers.every(
      (timer) => this.clocks.get(timer)?.due !== clocks.get(timer)?.due || this.idlePeriod(timer),
    );
  }

  private repeats(visit: Visit): boolean {
    const lap = this.now - visit.now;
    const { timers } = this.settled;
    const isInStep = (timer: TimerSlot): boolean =>
      (this.clocks.get(timer) as Clock).due - (visit.clocks.get(timer) as Clock).due === lap;
    return (
      lap > 0 &&
      timers.every((timer) => isInStep(timer) || this.idlePeriod(timer)) &&
      timers.every((timer) => isInStep(timer) || this.staysIdle(timer, visit.instant))
    );
  }

  private idleInstant(timer: TimerSlot, at: number, idle: RunInstant['idle']): RunInstant {
    const { steps } = this.defaults.play(this.settled, [timer]);
    return { at, from: this.settled, timers: [timer], steps, idle };
  }

  private record(timers: readonly TimerSlot[], { steps, outcome }: Played): void {
    if (this.instants.length >= MAX_INSTANTS) {
      throw new LimitReached('length', `the state did not repeat within ${MAX_INSTANTS} instants`);
    }
    this.defaults.budget.tick();
    const clocks = new Map(this.clocks);
    const { timers: changes, settled } = outcome;
    const drifted = this.drifted(timers, changes);
    this.instants.push({ steps, outcome, at: this.now, from: this.settled, timers, clocks, drifted });
    for (const [timer, { phase, earliest, latest }] of changes) {
      const armed = { earliest: this.now + earliest, latest: this.now + latest, due: this.now + earliest };
      if (phase === 'off') clocks.delete(timer);
      else clocks.set(timer, phase === 'sooner' ? sooner(clocks.get(timer) as Clock, armed) : armed);
    }
    this.clocks = clocks;
    this.settled = settled;
  }

  private drifted(fired: readonly TimerSlot[], changes?: ReadonlyMap<TimerSlot, TimerState>): RunInstant['drifted'] {
    const { now } = this;
    const drifted: [TimerSlot, number][] = [];
    for (const [timer, { drift }] of this.clocks) {
      if (!drift || now === drift.onTime) continue;
      const endsOverdue = now > drift.onTime && (changes?.get(timer)?.phase ?? 'sooner') !== 'sooner';
      if (endsOverdue || fired.includes(timer)) drifted.push([timer, now - drift.period]);
    }
    return drifted;
  }
}

/** Any idle firing may have been late, so only the first of them bounds how soon the timer can be due again. */
function afterIdling({ earliest, latest, due, drift }: Clock, period: number, next: number): Clock {
  return {
    earliest: drift ? earliest : due + period,
    latest: Math.max(latest, next),
    due: next,
    drift: { period, onTime: next },
  };
}

function sooner(old: Clock, armed: Clock): Clock {
  const least = (bound: 'earliest' | 'latest' | 'due'): number => Math.min(old[bound], armed[bound]);
  const drift = old.drift && armed.earliest >= old.earliest ? old.drift : undefined;
  return { earliest: least('earliest'), latest: least('latest'), due: least('due'), drift };
}
