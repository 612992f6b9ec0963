// Finds the ages at which a reconciler starts to treat a time differently, by running it as though more time had passed.
import { DAY, SECOND } from '../../../src/engine/duration.js';
import { type Json, jsonEqual } from '../../../src/engine/json.js';
import type { Modelled } from '../needs.js';
import type { SeenMoment } from './stamps.js';
import { MISMATCH, spread, Valuation } from './valuation.js';

type Trial = (valuation: Valuation) => Json | typeof MISMATCH;

const OLDEST = 20 * 365 * DAY;
/** With the clock half a second on, `age > limit` and `age >= limit` change at the same whole second. */
const LATE = SECOND / 2;

/** The ages to try in a range. To try only its end would miss what is done between two ages. */
function ladder(from: number, to: number): number[] {
  const ages: number[] = [];
  for (let step = 4 * SECOND; from + step < to; step *= 3) ages.push(from + step);
  return to > from ? [...ages, to] : [];
}

/** The first whole second after `same` at which the answer differs. */
function bisect(same: number, other: number, differs: (age: number) => boolean): number {
  const middle = same + Math.floor((other - same) / (2 * SECOND)) * SECOND;
  if (middle === same) return other;
  return differs(middle) ? bisect(same, middle, differs) : bisect(middle, other, differs);
}

/** An age of one moment that makes a difference, short of the next that is known to. */
function unknownAge(seen: readonly SeenMoment[], rank: number, modelled: Modelled, trial: Trial): number | undefined {
  const { age, holder } = seen[rank] as SeenMoment;
  const limit = modelled.agesOf(holder).find((known) => known > age) ?? OLDEST;
  const at = (own: number, ofOlder: number): ReturnType<Trial> => {
    const least = (index: number): number => (index < rank ? 0 : index === rank ? own : ofOlder);
    const aged = seen.map((each, index) => ({ ...each, age: Math.max(each.age, least(index)) }));
    return trial(new Valuation(aged, LATE));
  };
  // Older moments age with it, so the ages that matter for those divide the range.
  const known = seen.slice(rank + 1).flatMap((older) => modelled.agesOf(older.holder));
  const starts = [age, ...new Set(known.filter((each) => each > age && each < limit))].sort((a, b) => a - b);
  for (const [index, from] of starts.entries()) {
    const usual = at(age, from);
    const differs = (tried: number): boolean => {
      const answer = at(tried, tried);
      return answer === MISMATCH || usual === MISMATCH || !jsonEqual(answer, usual);
    };
    if (from > age && differs(from)) return from;
    const ages = ladder(from, (starts[index + 1] ?? limit) - spread(seen.length, 2));
    const first = ages.findIndex(differs);
    if (first >= 0) return bisect(ages[first - 1] ?? from, ages[first] as number, differs) + spread(rank, 2);
  }
  return undefined;
}

/** Ends the analysis if the reconciler tells two ages apart that the search does not. */
export function requireAges(seen: readonly SeenMoment[], modelled: Modelled, trial: Trial): void {
  for (const [rank, { holder }] of [...seen.entries()].reverse()) {
    const age = unknownAge(seen, rank, modelled, trial);
    if (age !== undefined) modelled.requireAges(holder, [age]);
  }
}
