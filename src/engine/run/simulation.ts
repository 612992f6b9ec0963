import { LimitReached } from '../errors.js';
import type { TimerSlot } from '../state/slots.js';
import type { TimerState } from '../state/timer-states.js';
import type { PlayedStep, Settled, Space } from '../step/space.js';
import type { Boot } from '../system.js';
import { afterIdling, afterInstant, type Clock } from './clocks.js';
import type { DefaultInstants } from './default-instants.js';
import { LapFinder, likelyRepeats, type Visit } from './laps.js';
import { EndlessInstant, type Played, play, type Script } from './play.js';
import type { Counts } from './real-counters.js';
import { type Run, type RunInstant, withoutIdling } from './run.js';

export type { Clock, Run, RunInstant };

const MAX_INSTANTS = 300_000;

/** One run in exact time. */
export class Simulation {
  now = 0;
  settled: Settled;
  clocks = new Map<TimerSlot, Clock>();
  readonly instants: RunInstant[] = [];
  readonly space: Space;
  /** Within a stretch of the default order, `settled` may stand in for the state that has these counts. */
  private counts: Counts | undefined;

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
    const start = script.crossroads?.at(settled).take(move) ?? space.take(settled, move);
    const first = { move, state: start.state };
    const { steps, outcome } = this.within([], () => play(space, this.defaults.budget, settled, start, script), [
      first,
    ]);
    this.record([], { steps: [first, ...steps], outcome });
  }

  /** An instant, now, in which these timers are due. */
  fire(timers: readonly TimerSlot[], script?: Script): void {
    const { space, settled, defaults } = this;
    const played = this.within(timers, () =>
      script
        ? play(space, defaults.budget, settled, defaults.start(settled, timers), script)
        : defaults.play(settled, timers),
    );
    this.record(timers, played);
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
    return this.defaults.driftPeriod(this.settled, timer);
  }

  /** Lets time pass over idle timers. With `drifting`, those that have fired while idle may be due at any phase. */
  skipTo(time: number, drifting = false): void {
    let clocks: Map<TimerSlot, Clock> | undefined;
    const skipped: RunInstant[] = [];
    for (const timer of this.settled.timers) {
      let clock = this.clocks.get(timer) as Clock;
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
      clocks ??= new Map(this.clocks);
      clocks.set(timer, { earliest: clock.earliest, latest, due: Math.max(clock.due, time), drift: clock.drift });
    }
    if (skipped.length > 0) this.instants.push(...skipped.sort((a, b) => a.at - b.at));
    this.clocks = clocks ?? this.clocks;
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
    const stepped = this.advance(limit);
    this.endStretch();
    return stepped;
  }

  runUntil(time: number): void {
    const finder = new LapFinder(this.defaults, this.instants);
    while (this.advance(time)) this.jump(finder, time);
    this.endStretch();
    this.skipTo(Math.max(time, this.now));
  }

  /** Carries on in the default order for as long as some timer must fire before the time. */
  approach(time: number): void {
    const finder = new LapFinder(this.defaults, this.instants);
    while ((this.nextEvent('latest') ?? time) < time && this.advance(time)) this.jump(finder, time);
    this.endStretch();
  }

  /**
   * Carries on in the default order until the state repeats. Timers that drift against each other can take thousands
   * of laps to do so. With `patience`, it gives up on their phases after so many laps, and the loop is only a likeness.
   */
  finish(patience = Number.POSITIVE_INFINITY): Run {
    const visits = new Map<number, Visit[]>();
    const finder = new LapFinder(this.defaults, this.instants);
    do {
      const state = this.defaults.canonical(this.settled);
      const earlier = visits.get(state) ?? [];
      const repeated = likelyRepeats(earlier).find((visit) => this.repeats(visit));
      if (repeated) return this.close(repeated.instant, this.now - repeated.now);
      const alike =
        earlier.length >= patience && this.firedAllSince(earlier[earlier.length >> 1] as Visit)
          ? earlier[earlier.length >> 1]
          : undefined;
      if (alike) return { ...this.close(alike.instant, this.now - alike.now), isLikeness: true };
      earlier.push(this.visit);
      visits.set(state, earlier);
      this.jump(finder, Number.POSITIVE_INFINITY);
    } while (this.advance(Number.POSITIVE_INFINITY));
    return this.close(this.instants.length, 0);
  }

  /** The run, with the instants from `loopFrom` on repeated. An idle timer that is out of step with them has its own period. */
  close(loopFrom: number, period: number): Run {
    this.endStretch();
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
    const loop = [...withoutIdling(lap, [...own.keys()]), ...livelock, ...own.values()].sort((a, b) => a.at - b.at);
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
    let state = this.settled;
    for (let index = this.instants.length - 1; state.timers.includes(timer); index--) {
      if (!this.defaults.idlePeriod(state, timer)) return false;
      if (index < since) return true;
      state = (this.instants[index] as RunInstant).from;
    }
    return false;
  }

  private get visit(): Visit {
    const { now, settled, counts, clocks } = this;
    return { instant: this.instants.length, now, settled, counts, clocks };
  }

  private advance(limit: number): boolean {
    const next = this.nextEvent();
    if (next === undefined || next > limit) return false;
    this.skipTo(next);
    const timers = this.settled.timers.filter((timer) => this.clocks.get(timer)?.due === next);
    const { from, played, counts } = this.within(timers, () => this.defaults.recall(this.settled, this.counts, timers));
    this.settled = from;
    this.counts = counts;
    this.record(timers, played);
    return true;
  }

  /** The steps of an instant that never ends are kept, as they can break a property on the way. */
  private within<Value>(timers: readonly TimerSlot[], work: () => Value, first: readonly PlayedStep[] = []): Value {
    try {
      return work();
    } catch (error) {
      if (error instanceof EndlessInstant)
        this.instants.push({ at: this.now, from: this.settled, timers, steps: [...first, ...error.steps] });
      throw error;
    }
  }

  private endStretch(): void {
    this.settled = this.defaults.counters.with(this.settled, this.counts);
    this.counts = undefined;
  }

  /** Skips the laps that would only repeat the last one until a far deadline, or until `limit`. */
  private jump(finder: LapFinder, limit: number): void {
    const jump = finder.jumpFrom(this.visit, limit);
    if (!jump) return;
    const { laps, counts, clocks } = jump;
    this.instants.push({ at: this.now, from: this.settled, timers: [], steps: [], laps });
    this.counts = counts;
    this.clocks = clocks;
    this.skipTo(this.now + laps.count * laps.every);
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
    const { maxInstants = MAX_INSTANTS } = this.defaults.budget.limits;
    if (this.instants.length >= maxInstants) {
      throw new LimitReached('length', `the state did not repeat within ${maxInstants} instants`);
    }
    this.defaults.budget.tick();
    const { timers: changes, settled } = outcome;
    const clocks = afterInstant(this.clocks, this.now, changes);
    const drifted = this.drifted(timers, changes);
    this.instants.push({ steps, outcome, at: this.now, from: this.settled, timers, clocks, drifted });
    this.clocks = clocks;
    this.settled = settled;
  }

  private drifted(fired: readonly TimerSlot[], changes?: ReadonlyMap<TimerSlot, TimerState>): RunInstant['drifted'] {
    const { now } = this;
    const drifted: [TimerSlot, number][] = [];
    this.clocks.forEach(({ drift }, timer) => {
      if (!drift || now === drift.onTime) return;
      const endsOverdue = now > drift.onTime && (changes?.get(timer)?.phase ?? 'sooner') !== 'sooner';
      if (endsOverdue || fired.includes(timer)) drifted.push([timer, now - drift.period]);
    });
    return drifted;
  }
}
