export type Read = (slot: number) => number;

interface Entry<Result> {
  readonly result: Result;
  /** What each of its reads gave. */
  readonly values: readonly number[];
  /** The way here has checked the reads before this one. */
  readonly from: number;
  /** By read, and by what that gave instead. */
  forks: (Map<number, Entry<Result>> | undefined)[] | undefined;
}

/** A decision tree over the slots that a pure function reads. Most reads never fork, so an entry holds a run of them. */
export class Memo<Result extends { readonly reads: readonly number[] }> {
  private first: Entry<Result> | undefined;
  /** Where the last search that found nothing left the tree. */
  private miss: { readonly entry: Entry<Result>; readonly at: number; readonly value: number } | undefined;

  find(read: Read): Result | undefined {
    for (let entry = this.first; entry; ) {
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
      if (!next) this.miss = { entry, at, value };
      entry = next;
    }
    return undefined;
  }

  recall(read: Read, run: () => Result): Result {
    const known = this.find(read);
    if (known) return known;
    const { miss } = this;
    const result = run();
    const values = result.reads.map((slot) => read(slot));
    if (miss) fork(miss.entry, miss.at, miss.value, result, values);
    else this.first = { result, values, from: 0, forks: undefined };
    return result;
  }
}

function fork<Result extends { readonly reads: readonly number[] }>(
  entry: Entry<Result>,
  at: number,
  value: number,
  result: Result,
  values: readonly number[],
): void {
  const isChecked = (index: number): boolean =>
    result.reads[index] === entry.result.reads[index] && values[index] === (index < at ? entry.values[index] : value);
  let from = 0;
  while (from <= at && isChecked(from)) from++;
  entry.forks ??= [];
  entry.forks[at] = (entry.forks[at] ?? new Map()).set(value, { result, values, from, forks: undefined });
}
