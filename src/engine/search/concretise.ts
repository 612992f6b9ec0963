import type { Schedule, ScheduledInstant } from '../schedule.js';
import type { TimerSlot } from '../state/slots.js';
import type { InstantViolation } from './instant.js';
import { movesIn } from './reductions/chains.js';
import { drifts, type Passage, type TimedEdge } from './timed-graph.js';

/** `time[after] >= time[before] + gap + laps * period` */
interface Constraint {
  readonly before: number;
  readonly after: number;
  readonly gap: number;
  readonly laps: number;
}

/** So long after an instant. */
type Offset = { readonly instant: number; readonly delay: number };
type Hop = Passage & Partial<Pick<TimedEdge, 'ending' | 'replaced'>> & Pick<InstantViolation, 'lap'>;

const PERIODIC_LAPS = 3;

/** The timers that fire in a passage: those due, and the idle ones that joined in. */
function firedIn({ from, due, moves }: Passage): TimerSlot[] {
  const joins = (timer: TimerSlot): boolean =>
    moves.some(({ offer, optional }) => optional && offer.actor === timer.index);
  return [...due, ...[...(from?.idle.keys() ?? [])].filter(joins)];
}

function lapOf({
  ending,
  lap = ending?.settled.livelock?.steps.map(({ move }) => move),
}: Hop): Pick<ScheduledInstant, 'livelock'> {
  return lap ? { livelock: lap.flatMap(movesIn).map(({ label }) => label) } : {};
}

function constraintsOn(path: readonly Hop[]): Constraint[] {
  const constraints: Constraint[] = [];
  const armed = new Map<TimerSlot, { earliest: Offset; latest: Offset[] }>();
  path.forEach((hop, instant) => {
    if (instant > 0) constraints.push({ before: instant - 1, after: instant, gap: 0, laps: 0 });
    const fired = firedIn(hop);
    for (const [timer, clock] of armed) {
      const idle = hop.from && drifts(hop.from, timer) ? hop.from.idle.get(timer) : undefined;
      if (idle) clock.latest = [{ instant, delay: idle.period }];
      for (const limit of clock.latest)
        constraints.push({ before: instant, after: limit.instant, gap: -limit.delay, laps: 0 });
      const { earliest } = clock;
      if (fired.includes(timer))
        constraints.push({ before: earliest.instant, after: instant, gap: earliest.delay, laps: 0 });
    }
    for (const [timer, change] of hop.ending?.timers ?? []) {
      const [earliest, latest] = [change.earliest, change.latest].map((delay) => ({ instant, delay })) as [
        Offset,
        Offset,
      ];
      const old = change.phase === 'sooner' ? armed.get(timer) : undefined;
      if (change.phase === 'off') armed.delete(timer);
      else if (!old) armed.set(timer, { earliest, latest: [latest] });
      else
        armed.set(timer, {
          earliest: hop.replaced?.includes(timer) ? earliest : old.earliest,
          latest: [...old.latest, latest],
        });
    }
  });
  return constraints;
}

/** The earliest times that meet the constraints (Bellman-Ford), or a cycle of constraints that none can meet. */
function earliestTimes(count: number, constraints: readonly Constraint[], period: number): number[] | Set<Constraint> {
  const times = new Array<number>(count).fill(0);
  const causes = new Array<Constraint | undefined>(count);
  let last: number | undefined = 0;
  for (let round = 0; last !== undefined && round <= count; round++) {
    last = undefined;
    for (const constraint of constraints) {
      const least = (times[constraint.before] as number) + constraint.gap + constraint.laps * period;
      if ((times[constraint.after] as number) >= least) continue;
      times[constraint.after] = least;
      causes[constraint.after] = constraint;
      last = constraint.after;
    }
  }
  if (last === undefined) return times;
  let cause = causes[last];
  for (let back = 0; back < count; back++) cause = cause && causes[cause.before];
  const cycle = new Set<Constraint>();
  for (; cause && !cycle.has(cause); cause = causes[cause.before]) cycle.add(cause);
  return cycle;
}

/** Raises the period until the constraints can be met. */
function solve(count: number, constraints: readonly Constraint[]): { times: number[]; period: number } | undefined {
  for (let period = 1; ; ) {
    const solution = earliestTimes(count, constraints, period);
    if (Array.isArray(solution)) return { times: solution.map((time) => time - (solution[0] as number)), period };
    const total = (part: 'gap' | 'laps'): number =>
      [...solution].reduce((sum, constraint) => sum + constraint[part], 0);
    if (total('laps') >= 0) return undefined;
    period = Math.ceil(total('gap') / -total('laps'));
  }
}

/**
 * Exact times for a path through zones, and for a cycle after it, such that the cycle repeats with a fixed period.
 * Undefined if there are none: the path then rests on an idle timer firing early.
 */
export function concretise(prefix: readonly Hop[], cycle: readonly Hop[]): Schedule | undefined {
  for (const runIn of cycle.length > 0 ? [0, 2] : [0]) {
    const start = prefix.length + runIn * cycle.length;
    const path = [...prefix, ...Array.from({ length: runIn + PERIODIC_LAPS }, () => cycle).flat()];
    const constraints = constraintsOn(path);
    for (let before = start, after = start + cycle.length; after < path.length; before++, after++) {
      constraints.push({ before, after, gap: 0, laps: 1 }, { before: after, after: before, gap: 0, laps: -1 });
    }
    const solution = solve(path.length, constraints);
    if (!solution) continue;
    const instants = path.map(
      (hop, index): ScheduledInstant => ({
        at: solution.times[index] as number,
        timers: firedIn(hop).map(({ label }) => label),
        steps: hop.moves.map(({ label }) => label),
        ...lapOf(hop),
      }),
    );
    const loop = { period: solution.period, instants: instants.slice(start, start + cycle.length) };
    return { prefix: instants.slice(0, start), loop: cycle.length > 0 ? loop : undefined };
  }
  return undefined;
}
