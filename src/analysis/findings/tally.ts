import { formatDuration, HOUR, MINUTE, SECOND } from '../../engine/duration.js';
import type { RunInstant } from '../../engine/run/run.js';
import type { Queue, TraceStep } from '../../report/report.js';

type Repeats = TraceStep['repeats'];

/** When one line of a trace happens. */
export class Tally {
  count = 0;
  /** The queue of the line's object, after its latest time. */
  queue: Queue | undefined;
  private first = 0;
  private last = 0;
  private readonly gaps = new Set<number>();
  /** The periods of the idle timers that repeat it for ever. They are not counted. */
  private readonly endless: number[] = [];

  add(at: number, idle: RunInstant['idle']): void {
    if (idle && idle.count === undefined) return void this.endless.push(idle.every);
    const { count = 1, every = 0 } = idle ?? {};
    if (this.count === 0) this.first = at;
    else this.gaps.add(at - this.last);
    if (count > 1) this.gaps.add(every);
    this.count += count;
    this.last = at + (count - 1) * every;
  }

  /** Adds `laps` like the one in which the count has just grown from `before`. */
  repeatLap(before: number, laps: number, every: number): void {
    if (this.count === before || laps === 0) return;
    if (before === 0) this.gaps.add(this.first + every - this.last);
    this.count += laps * (this.count - before);
    this.last += laps * every;
  }

  /** For a line that comes to an end. */
  counted(): Repeats {
    const { count, gaps, last, queue } = this;
    return count > 1 ? { count, every: onlyOf(gaps), until: formatDuration(last), queue } : undefined;
  }

  /** For a line in a loop of this period. */
  forEver(period: number): Repeats {
    const { count, first, last, endless } = this;
    const periods = [...endless, ...(count > 0 ? [period / count] : [])];
    if (periods.includes(0)) return {};
    // A loop also goes from a line's last time to its first in the next lap.
    const gaps = count > 0 ? [...this.gaps, first + period - last] : endless;
    const every = periods.length === 1 ? onlyOf(new Set(gaps)) : undefined;
    return every ? { every } : { average: roughly(1 / periods.reduce((rate, each) => rate + 1 / each, 0)) };
  }
}

function onlyOf([gap, other]: ReadonlySet<number>): string | undefined {
  return gap && other === undefined ? formatDuration(gap) : undefined;
}

function roughly(milliseconds: number): string {
  const unit = [HOUR, MINUTE, SECOND].find((each) => milliseconds >= 10 * each) ?? SECOND / 10;
  return formatDuration(Math.max(1, Math.round(milliseconds / unit)) * unit);
}
