// Runs a reconciler on ordinary times, and turns the times that it gives back into stamps. It is run twice, with another
// date and other gaps between the moments. How a value moves between the runs shows the moment that it was made from.
import { parseDuration, SECOND } from '../../../src/engine/duration.js';
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import type { Reply } from '../request.js';
import { withClock } from '../user-code.js';
import { EPOCH, type Form, type Moment, PRESENT, type SeenMoment, stampOf, withTimes } from './stamps.js';

/** What `requeueAfter` comes to if it is the time left until a moment has an age. */
export type Alarm = { readonly moment: number; readonly age: number };

/** Any date that a design could name lies between the two runs, so that a comparison with it shows. */
const LATER_EPOCH = Date.parse('2200-01-01T00:00:00Z');
const TIME_IN_TEXT = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3})?Z|(?<!\d)\d{9,13}(?!\d))/;

/** The runs differ in more than their times. */
export const MISMATCH = Symbol('mismatch');

/** The newest first. The reconcile's own moment is left out. */
export function momentsSeen(replies: readonly Reply[]): SeenMoment[] {
  const seen = new Map<number, SeenMoment>();
  for (const { moments = [] } of replies) {
    for (const each of moments) if (!seen.has(each.moment)) seen.set(each.moment, each);
  }
  for (const { present } of replies) if (present) seen.delete(present);
  return [...seen.values()].sort((a, b) => b.moment - a.moment);
}

/** A moment is a second older for each newer one, to keep them apart. In the second run it is two seconds. */
export const spread = (rank: number, run: 1 | 2): number => (rank + 1) * run * SECOND;

export class Valuation {
  private readonly ages: number[] = [];
  readsClock = false;

  /** `late` is added to the clock alone. */
  constructor(
    private readonly seen: readonly SeenMoment[],
    private readonly late = 0,
  ) {
    for (const { age } of seen) this.ages.push(Math.max(age, this.ages.at(-1) ?? 0));
  }

  /** What `code` gives for these replies, with stamps for its times. */
  run(replies: readonly Reply[], code: (replies: readonly Reply[]) => Json): Json | typeof MISMATCH {
    const once = (run: 1 | 2): Json => {
      const read = (): number => {
        this.readsClock = true;
        return this.timeOf(-1, run) + this.late;
      };
      const rankOf = (moment: number): number => this.seen.findIndex((each) => each.moment === moment);
      const shown = withTimes(replies as Json, (moment) => this.timeOf(rankOf(moment), run));
      return withClock(read, () => code(shown as readonly Reply[]));
    };
    const first = once(1);
    if (!this.readsClock && this.seen.length === 0) return first;
    const second = once(2);
    try {
      return this.stamped(first, second, '') as Json;
    } catch (error) {
      if (error !== MISMATCH) throw error;
      return MISMATCH;
    }
  }

  /** The rank -1 is the present. */
  private timeOf(rank: number, run: 1 | 2): number {
    return (run === 1 ? EPOCH : LATER_EPOCH) - (this.ages[rank] ?? 0) - spread(rank, run);
  }

  private stamped(first: Json | undefined, second: Json | undefined, path: string): Json | undefined {
    if (first === second || path.endsWith('.location')) return first;
    if (path === '.returned.requeueAfter') return this.alarm(signed(first), signed(second));
    if (typeof first === 'number' && typeof second === 'number') return this.ofNumbers(first, second, '.number');
    if (typeof first === 'string' && typeof second === 'string') return this.ofTexts(first, second);
    if (Array.isArray(first) && Array.isArray(second) && first.length === second.length)
      return first.map((item, index) => this.stamped(item, second[index], `${path}.`)) as Json;
    if (!isJsonObject(first) || !isJsonObject(second)) throw MISMATCH;
    const keys = Object.keys({ ...first, ...second });
    return Object.fromEntries(keys.map((key) => [key, this.stamped(first[key], second[key], `${path}.${key}`)]));
  }

  private ofTexts(first: string, second: string): string {
    const [parts, others] = [first.split(TIME_IN_TEXT), second.split(TIME_IN_TEXT)];
    if (parts.length !== others.length) throw MISMATCH;
    const stamped = parts.map((part, index) => {
      const other = others[index] as string;
      if (part === other) return part;
      if (index % 2 === 0) throw MISMATCH;
      if (!part.endsWith('Z')) return this.ofNumbers(Number(part), Number(other), '');
      return this.stamp(Date.parse(part), Date.parse(other), part.includes('.') ? 'date' : 'second');
    });
    return stamped.join('');
  }

  private ofNumbers(first: number, second: number, suffix: '' | '.number'): string {
    const isInSeconds = second - first < (LATER_EPOCH - EPOCH) / 2;
    return isInSeconds
      ? this.stamp(first * SECOND, second * SECOND, `s${suffix}`)
      : this.stamp(first, second, `ms${suffix}`);
  }

  private stamp(first: number, second: number, form: Form): string {
    const rank = (LATER_EPOCH - EPOCH - (second - first)) / SECOND - 1;
    const moment: Moment | undefined = rank === -1 ? PRESENT : this.seen[rank]?.moment;
    if (moment === undefined) throw MISMATCH;
    return stampOf(moment, first - this.timeOf(rank, 1), form);
  }

  private alarm(first: number, second: number): Alarm {
    const rank = (first - second) / SECOND - 1;
    const moment = this.seen[rank]?.moment;
    if (moment === undefined) throw MISMATCH;
    return { moment, age: first + EPOCH - this.timeOf(rank, 1) };
  }
}

/** The time that is left can be negative. */
function signed(duration: Json | undefined): number {
  const text = String(duration);
  return (text.startsWith('-') ? -1 : 1) * (parseDuration(text.replace(/^-/, '')) ?? Number.NaN);
}
