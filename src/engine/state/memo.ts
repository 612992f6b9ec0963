export type Read = (slot: number) => number;

interface Entry<Result> {
  readonly result: Result;
  /** What each of its reads gave. */
  readonly values: readonly number[];
  /** The way here has checked the reads before this one. */
  readonly from: number;
  /** By read, and by what that gave instead. */
  forks?: (Map<number, Entry<Result>> | undefined)[];
}

/** A decision tree over the slots that a pure function reads. Most reads never fork, so an entry holds a run of them. */
export class Memo<Result extends { readonly reads: readonly number[] }> {
  private first: Entry<Result> | undefined;

  recall(read: Read, run: () => Result): Result {
    if (!this.first) {
      const result = run();
      this.first = { result, values: result.reads.map((slot) => read(slot)), from: 0 };
      return result;
    }
    for (let entry = this.first; ; ) {
      const { values, result } = entry;
      const { reads } = result;
      let at = entry.from;
      let value = 0;
      for (; at < reads.length; at++) {
        value = read(reads[at] as number);
        if (value !== values[at]) break;
      }
      if (at === reads.length) return result;
      const next = entry.forks?.[at]?.get(value);
      if (!next) return fork(entry, at, value, run(), read);
      entry = next;
    }
  }
}

function fork<Result extends { readonly reads: readonly number[] }>(
  entry: Entry<Result>,
  at: number,
  value: number,
  result: Result,
  read: Read,
): Result {
  const values = result.reads.map((slot) => read(slot));
  const isChecked = (index: number): boolean =>
    result.reads[index] === entry.result.reads[index] && values[index] === (index < at ? entry.values[index] : value);
  let from = 0;
  while (from <= at && isChecked(from)) from++;
  entry.forks ??= [];
  entry.forks[at] = (entry.forks[at] ?? new Map()).set(value, { result, values, from });
  return result;
}
