/** A bound `< c` is 2c, and `<= c` is 2c + 1, so that the tighter is the smaller. Doubles, as 25 days overflow 32 bits. */
type Bound = number;

const UNBOUNDED = Number.POSITIVE_INFINITY;
const atMost = (value: number): Bound => 2 * value + 1;
const below = (value: number): Bound => 2 * value;
const ZERO = atMost(0);

/** The lowest bit survives the cut to 32 bits. */
const sum = (a: Bound, b: Bound): Bound => a + b - ((a | b) & 1);

/**
 * A difference-bound matrix over the remaining times of timers, always in its tightest form. Row and column 0 stand
 * for the constant 0. Each operation gives a new zone, or undefined where none is left.
 */
export class Zone {
  static readonly EMPTY = new Zone([], [ZERO]);

  private constructor(
    /** In ascending order, so that equal zones have equal bounds. */
    private readonly timers: readonly number[],
    private readonly bounds: readonly Bound[],
  ) {}

  has(timer: number): boolean {
    return this.timers.includes(timer);
  }

  upper(timer: number): number {
    return Math.floor((this.bounds[this.indexOf(timer) * this.size] as Bound) / 2);
  }

  /** With the timer armed afresh. */
  with(timer: number, earliest: number, latest: number): Zone {
    const zone = this.has(timer) ? this : this.over([...this.timers, timer].sort((a, b) => a - b));
    const { size, timers } = zone;
    const index = zone.indexOf(timer);
    const bounds = zone.bounds.slice();
    for (let other = 0; other < size; other++) {
      bounds[index * size + other] = sum(atMost(latest), bounds[other] as Bound);
      bounds[other * size + index] = sum(bounds[other * size] as Bound, atMost(-earliest));
    }
    bounds[index * size + index] = ZERO;
    return new Zone(timers, bounds);
  }

  without(timer: number): Zone {
    return this.has(timer) ? this.over(this.timers.filter((other) => other !== timer)) : this;
  }

  /** The timer may now be late by any amount. */
  withoutDeadline(timer: number): Zone {
    const { size } = this;
    const index = this.indexOf(timer);
    const bounds = this.bounds.slice().fill(UNBOUNDED, index * size, (index + 1) * size);
    bounds[index * size + index] = ZERO;
    return new Zone(this.timers, bounds);
  }

  /** Every moment from now until the first deadline. */
  elapsed(): Zone {
    const { size } = this;
    const bounds = this.bounds.slice();
    for (let column = 1; column < size; column++) {
      let lowest = ZERO;
      for (let row = 1; row < size; row++) lowest = Math.min(lowest, bounds[row * size + column] as Bound);
      bounds[column] = lowest;
    }
    return new Zone(this.timers, bounds);
  }

  /** These timers may have run down further, together, while the others stood still. */
  withHeadStart(ahead: readonly number[]): Zone {
    const { size } = this;
    const rows = ahead.map((timer) => this.indexOf(timer));
    const bounds = this.bounds.slice();
    const at = (row: number, column: number): Bound => bounds[row * size + column] as Bound;
    for (const column of rows) {
      let lowest = ZERO;
      for (const row of rows) lowest = Math.min(lowest, at(row, column));
      for (let row = 0; row < size; row++)
        if (!rows.includes(row)) bounds[row * size + column] = sum(at(row, 0), lowest);
    }
    return new Zone(this.timers, bounds);
  }

  /** False for zones of different timers. */
  includes(other: Zone): boolean {
    const { bounds, timers } = this;
    if (bounds.length !== other.bounds.length) return false;
    for (let at = 1; at < bounds.length; at++) if ((bounds[at] as Bound) < (other.bounds[at] as Bound)) return false;
    return timers.every((timer, index) => timer === other.timers[index]);
  }

  /** A small integer, which is the same for equal zones. */
  hash(): number {
    let hash = 0;
    for (const bound of this.bounds) hash = Math.imul(hash ^ bound, 0x9e3779b1) ^ (hash >>> 15);
    return hash >> 2;
  }

  whereAtMost(timer: number, value: number): Zone | undefined {
    return this.constrained(this.indexOf(timer), 0, atMost(value));
  }

  whereAbove(timer: number, value: number): Zone | undefined {
    return this.constrained(0, this.indexOf(timer), below(-value));
  }

  private get size(): number {
    return this.timers.length + 1;
  }

  private constrained(from: number, to: number, bound: Bound): Zone | undefined {
    const { size, bounds: old } = this;
    if (bound >= (old[from * size + to] as Bound)) return this;
    if (sum(bound, old[to * size + from] as Bound) < ZERO) return undefined;
    const bounds = old.slice();
    for (let row = 0; row < size; row++) {
      const toBound = sum(old[row * size + from] as Bound, bound);
      for (let column = 0; column < size; column++) {
        const through = sum(toBound, old[to * size + column] as Bound);
        if (through < (bounds[row * size + column] as Bound)) bounds[row * size + column] = through;
      }
    }
    return new Zone(this.timers, bounds);
  }

  private indexOf(timer: number): number {
    return this.timers.indexOf(timer) + 1;
  }

  /** The same bounds, for these timers. One that is new stands at 0. */
  private over(timers: readonly number[]): Zone {
    const sources = [0];
    for (const timer of timers) sources.push(this.indexOf(timer));
    const bounds: Bound[] = [];
    for (const row of sources)
      for (const column of sources) bounds.push(this.bounds[row * this.size + column] as Bound);
    return new Zone(timers, bounds);
  }
}
