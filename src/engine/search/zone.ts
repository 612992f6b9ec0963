/** A bound `< c` is 2c, and `<= c` is 2c + 1, so that the tighter is the smaller. Doubles, as 25 days overflow 32 bits. */
type Bound = number;

const UNBOUNDED = Number.POSITIVE_INFINITY;
const atMost = (value: number): Bound => 2 * value + 1;
const below = (value: number): Bound => 2 * value;
const ZERO = atMost(0);

function sum(a: Bound, b: Bound): Bound {
  if (a === UNBOUNDED || b === UNBOUNDED) return UNBOUNDED;
  return a + b - (a % 2 === 0 && b % 2 === 0 ? 0 : 1);
}

/**
 * A difference-bound matrix over the remaining times of timers, always in its tightest form. Row and column 0 stand
 * for the constant 0. Each operation gives a new zone, or undefined where none is left.
 */
export class Zone {
  static readonly EMPTY = new Zone([], [ZERO]);

  private constructor(
    /** In ascending order, so that equal zones have equal keys. */
    readonly timers: readonly number[],
    private readonly bounds: readonly Bound[],
  ) {}

  get key(): string {
    return `${this.timers}|${this.bounds}`;
  }

  has(timer: number): boolean {
    return this.timers.includes(timer);
  }

  upper(timer: number): number {
    return Math.floor(this.at(this.indexOf(timer), 0) / 2);
  }

  /** With the timer armed afresh. */
  with(timer: number, earliest: number, latest: number): Zone {
    const timers = [...this.timers.filter((other) => other !== timer), timer].sort((a, b) => a - b);
    const sources = [0, ...timers.map((other) => (other === timer ? -1 : this.indexOf(other)))];
    return Zone.build(timers, (row, column) => {
      const [from, to] = [sources[row] as number, sources[column] as number];
      if (from < 0) return to < 0 ? ZERO : sum(atMost(latest), this.at(0, to));
      return to < 0 ? sum(this.at(from, 0), atMost(-earliest)) : this.at(from, to);
    });
  }

  without(timer: number): Zone {
    if (!this.has(timer)) return this;
    const timers = this.timers.filter((other) => other !== timer);
    const sources = [0, ...timers.map((other) => this.indexOf(other))];
    return Zone.build(timers, (row, column) => this.at(sources[row] as number, sources[column] as number));
  }

  /** The timer may now be late by any amount. */
  withoutDeadline(timer: number): Zone {
    const index = this.indexOf(timer);
    return Zone.build(this.timers, (row, column) =>
      row === index && column !== index ? UNBOUNDED : this.at(row, column),
    );
  }

  /** Every moment from now until the first deadline. */
  elapsed(): Zone {
    const lowest = (column: number): Bound =>
      this.timers.reduce((bound, _, index) => Math.min(bound, this.at(index + 1, column)), ZERO);
    return Zone.build(this.timers, (row, column) => (row === 0 && column > 0 ? lowest(column) : this.at(row, column)));
  }

  /** These timers may have run down further, together, while the others stood still. */
  withHeadStart(ahead: readonly number[]): Zone {
    const rows = ahead.map((timer) => this.indexOf(timer));
    const size = this.timers.length + 1;
    const lowest = (column: number): Bound => Math.min(...rows.map((row) => this.at(row, column)));
    const { bounds } = Zone.build(this.timers, (row, column) =>
      rows.includes(column) && !rows.includes(row) ? sum(this.at(row, 0), lowest(column)) : this.at(row, column),
    );
    const tight = [...bounds];
    const at = (row: number, column: number): Bound => tight[row * size + column] as Bound;
    for (let via = 0; via < size; via++) {
      for (let row = 0; row < size; row++) {
        for (let column = 0; column < size; column++)
          tight[row * size + column] = Math.min(at(row, column), sum(at(row, via), at(via, column)));
      }
    }
    return new Zone(this.timers, tight);
  }

  /** For two zones of the same timers. */
  includes(other: Zone): boolean {
    return this.bounds.every((bound, index) => bound >= (other.bounds[index] as Bound));
  }

  whereAtMost(timer: number, value: number): Zone | undefined {
    return this.constrained(this.indexOf(timer), 0, atMost(value));
  }

  whereAbove(timer: number, value: number): Zone | undefined {
    return this.constrained(0, this.indexOf(timer), below(-value));
  }

  private constrained(from: number, to: number, bound: Bound): Zone | undefined {
    if (bound >= this.at(from, to)) return this;
    if (sum(bound, this.at(to, from)) < ZERO) return undefined;
    return Zone.build(this.timers, (row, column) =>
      Math.min(this.at(row, column), sum(sum(this.at(row, from), bound), this.at(to, column))),
    );
  }

  private indexOf(timer: number): number {
    return this.timers.indexOf(timer) + 1;
  }

  private at(row: number, column: number): Bound {
    return this.bounds[row * (this.timers.length + 1) + column] as Bound;
  }

  private static build(timers: readonly number[], bound: (row: number, column: number) => Bound): Zone {
    const bounds: Bound[] = [];
    for (let row = 0; row <= timers.length; row++) {
      for (let column = 0; column <= timers.length; column++) bounds.push(bound(row, column));
    }
    return new Zone(timers, bounds);
  }
}
