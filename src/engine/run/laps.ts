import type { TimerSlot } from '../state/slots.js';
import type { Settled } from '../step/space.js';
import { type Clock, type Clocks, shifted } from './clocks.js';
import type { DefaultInstants } from './default-instants.js';
import { afterLaps, type Counts, growsEvenly } from './real-counters.js';
import { type Laps, type RunInstant, withoutIdling } from './run.js';

/** A run, just after one of its instants. */
export interface Visit {
  /** How many instants it had then. */
  readonly instant: number;
  readonly now: number;
  readonly settled: Settled;
  /** The real values of the counters, if `settled` only stands in for the state. */
  readonly counts?: Counts;
  readonly clocks: Clocks;
}

/** Where a jump lands. Idle timers that keep their own period have yet to catch up. */
export interface Jump {
  readonly laps: Laps;
  readonly counts?: Counts;
  readonly clocks: Map<TimerSlot, Clock>;
}

const RECENT_VISITS = 32;
/** To play fewer instants than this is cheap, and leaves a plainer run. */
const LEAST_SKIPPED = 64;

/** The visits worth comparing, latest first. A longer loop is still found, once a power of two lies within it. */
export function likelyRepeats(earlier: readonly Visit[]): Visit[] {
  const recent = earlier.slice(-RECENT_VISITS).reverse();
  const checkpoint = 2 ** Math.floor(Math.log2(earlier.length)) - 1;
  return checkpoint < earlier.length - RECENT_VISITS && checkpoint >= 0
    ? [...recent, earlier[checkpoint] as Visit]
    : recent;
}

const dueIn = ({ clocks }: Visit, timer: TimerSlot): number => (clocks.get(timer) as Clock).due;

/**
 * Finds laps in a stretch of the default order. A lap ends in the state in which it began, and each timer has either
 * kept step with it, or idled, or stood by with a deadline further off. It then repeats until the first such deadline.
 */
export class LapFinder {
  /** By state and by the timers that led there, so that a rare timer's visits don't drown among a frequent one's. */
  private readonly visits = new Map<string, Visit[]>();

  constructor(
    private readonly defaults: DefaultInstants,
    private readonly instants: readonly RunInstant[],
  ) {}

  /** Notes the visit, and gives a jump from it that lands a lap or more before `limit`, if there is one. */
  jumpFrom(visit: Visit, limit: number): Jump | undefined {
    const fired = this.instants[visit.instant - 1]?.timers ?? [];
    const key = `${this.defaults.canonical(visit.settled)} ${fired.map(({ index }) => index)}`;
    const earlier = this.visits.get(key) ?? [];
    let jump: Jump | undefined;
    for (const start of likelyRepeats(earlier)) jump ??= this.jump(earlier, start, visit, limit);
    earlier.push(visit);
    this.visits.set(key, earlier);
    return jump;
  }

  private jump(earlier: readonly Visit[], start: Visit, end: Visit, limit: number): Jump | undefined {
    const { defaults } = this;
    const every = end.now - start.now;
    const countBefore = (deadline: number): number => Math.ceil((deadline - end.now) / every) - 2;
    const isFar = (deadline: number): boolean => countBefore(deadline) * (end.instant - start.instant) >= LEAST_SKIPPED;
    if (every === 0 || !isFar(limit)) return undefined;
    const isInStep = (timer: TimerSlot): boolean => dueIn(end, timer) - dueIn(start, timer) === every;
    const mayStand = (timer: TimerSlot): boolean =>
      dueIn(end, timer) === dueIn(start, timer) && isFar(dueIn(end, timer));
    for (const timer of end.settled.timers)
      if (!isInStep(timer) && !mayStand(timer) && !defaults.idlePeriod(end.settled, timer)) return undefined;
    const others = end.settled.timers.filter((timer) => !isInStep(timer));
    if (others.length === 0 && !Number.isFinite(limit)) return undefined;

    const standing = others.filter((timer) => !this.staysIdle(timer, start, end));
    if (!standing.every(mayStand)) return undefined;
    const lap = this.instants.slice(start.instant, end.instant);
    const stands = (timer: TimerSlot): boolean => mayStand(timer) && isLeftRunning(timer, lap);
    if (!standing.every(stands)) return undefined;
    // With no deadline ahead this is the run's loop, which is not for a jump to close.
    if (standing.length === 0 && !Number.isFinite(limit)) return undefined;
    const grows = start.settled.state !== end.settled.state || start.counts !== end.counts;
    if (grows && !this.growsEvenly(earlier, start, end, others)) return undefined;
    const idlers = others.filter((timer) => !standing.includes(timer) && this.joinsUnseen(timer, lap));
    const bounds = others.filter((timer) => !idlers.includes(timer));
    if (!bounds.every(stands)) return undefined;

    const inStep = end.settled.timers.filter(isInStep);
    // A schedule may have put off a timer to the end of its window.
    const slack = Math.max(0, ...inStep.map((timer) => (end.clocks.get(timer) as Clock).latest - dueIn(end, timer)));
    const count = countBefore(Math.min(limit - slack, ...bounds.map((timer) => dueIn(end, timer))));
    if (count < 1) return undefined;
    const clocks = new Map(end.clocks);
    for (const timer of inStep)
      clocks.set(timer, shifted(end.clocks.get(timer) as Clock, start.clocks.get(timer) as Clock, count * every));
    return {
      laps: { instants: withoutIdling(lap, idlers), every, count },
      counts: grows ? afterLaps(this.countsIn(start), this.countsIn(end), count) : end.counts,
      clocks,
    };
  }

  /** Real counters grow from lap to lap. It takes one more lap, the same but for idle timers, to see how. */
  private growsEvenly(earlier: readonly Visit[], start: Visit, end: Visit, others: TimerSlot[]): boolean {
    const every = end.now - start.now;
    const first = earlier.findLast(({ now }) => now <= start.now - every);
    if (first?.now !== start.now - every) return false;
    const isAlike = (timer: TimerSlot): boolean =>
      dueIn(start, timer) - dueIn(first, timer) === (others.includes(timer) ? 0 : every) ||
      this.staysIdle(timer, first, end);
    return (
      end.settled.timers.every(isAlike) && growsEvenly(this.countsIn(first), this.countsIn(start), this.countsIn(end))
    );
  }

  private countsIn({ settled, counts }: Visit): Counts {
    return counts ?? this.defaults.counters.in(settled);
  }

  /** Whether it idles with one period all through the lap, and nothing but its own firing sets its deadline. */
  private staysIdle(timer: TimerSlot, start: Visit, end: Visit): boolean {
    const period = this.defaults.idlePeriod(end.settled, timer);
    const leavesAlone = ({ from, outcome }: RunInstant): boolean => {
      const change = outcome?.timers.get(timer);
      const isKept = !change || (change.phase === 'sooner' && change.earliest >= (period as number));
      return isKept && from.timers.includes(timer) && this.defaults.idlePeriod(from, timer) === period;
    };
    for (let index = end.instant - 1; period && index >= start.instant; index--)
      if (!leavesAlone(this.instants[index] as RunInstant)) return false;
    return period !== undefined;
  }

  /** An idle timer that is out of step can fall due in any instant of a later lap. That must make no difference. */
  private joinsUnseen(timer: TimerSlot, lap: readonly RunInstant[]): boolean {
    const { defaults } = this;
    const gist = ({ settled, timers, marks }: NonNullable<RunInstant['outcome']>): string =>
      JSON.stringify([defaults.canonical(settled), [...timers].flatMap(other), marks.map(({ index }) => index)]);
    const other = ([each, state]: readonly [TimerSlot, unknown]): unknown[] =>
      each === timer ? [] : [each.index, state];
    return lap.every(({ from, timers, outcome }) => {
      if (!outcome) return true;
      const due = from.timers.filter((each) => each === timer || timers.includes(each));
      const joined = defaults.play(from, due).outcome;
      const armed = joined.timers.get(timer);
      const isRearmed = armed?.phase === 'set' && armed.latest === defaults.idlePeriod(from, timer);
      return isRearmed && gist(joined) === gist(outcome);
    });
  }
}

/** A deadline that the lap sets anew only happens to be the same. */
const isLeftRunning = (timer: TimerSlot, lap: readonly RunInstant[]): boolean =>
  lap.every(({ outcome }) => (outcome?.timers.get(timer)?.phase ?? 'sooner') === 'sooner');
