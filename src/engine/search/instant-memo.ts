import { Memo, type Read } from '../state/memo.js';
import { patchOf } from '../state/vectors.js';
import type { Settled, Space } from '../step/space.js';
import type { InstantSummary } from './instant.js';
import type { InstantGraph } from './reductions/instant-graph.js';

/** From here on, a read stands for how many components have held a counter of a family. */
const HOLDERS = 2 ** 28;

interface Entry<Result> {
  readonly reads: readonly number[];
  readonly from: Settled;
  readonly result: Result;
}

/**
 * An instant goes the same way from every settled state that agrees on all that its steps read. So the retries of one
 * object are explored once, however far those of another have got.
 */
export class InstantMemo<Result> {
  private readonly memos = new Map<string, Memo<Entry<Result>>>();

  constructor(private readonly space: Space) {}

  /** `name` says which timers are due, and whatever else the instant depends on. */
  find(name: string, from: Settled): Entry<Result> | undefined {
    return this.memos.get(keyOf(name, from))?.find(this.reader(from));
  }

  keep(name: string, from: Settled, graph: InstantGraph, result: Result): void {
    const { slots } = this.space;
    // A listing that was read before its last member was known says too little.
    if (slots.all.length !== graph.slotsAtFirst) return;
    const reads = graph.steps.reads();
    for (const { actor } of from.offers) reads.add(actor);
    if (slots.allowance) reads.add(slots.allowance.index);
    // Renumbering reads every holder of a counter, which no step's reads show.
    for (const family of graph.families) {
      reads.add(HOLDERS + family);
      for (const { index } of slots.holdersOf(family)) reads.add(index);
    }
    const key = keyOf(name, from);
    const memo = this.memos.get(key) ?? new Memo();
    this.memos.set(key, memo);
    memo.recall(this.reader(from), () => ({ reads: [...reads], from, result }));
  }

  private reader({ state }: Settled): Read {
    const { space } = this;
    return (slot) => (slot < HOLDERS ? space.read(state, slot) : space.slots.holdersOf(slot - HOLDERS).size);
  }
}

/** A step that waits in the wings takes part in the instant, though nothing else may read its slot. */
function keyOf(name: string, { offers }: Settled): string {
  let key = name;
  for (const { actor } of offers) key += ` ${actor}`;
  return key;
}

/** The summary of an instant that began in `origin`, for another state from which it goes the same way. */
export function movedTo(space: Space, from: Settled, origin: Settled, summary: InstantSummary): InstantSummary {
  const { vectors } = space;
  const others = vectors.differences(origin.state, from.state);
  const patch = patchOf(others.map((slot) => [slot, vectors.get(from.state, slot)]));
  const endings = summary.endings.map((ending) => ({
    ...ending,
    settled: space.settled(vectors.apply(ending.settled.state, patch)),
  }));
  return { endings, violations: summary.violations };
}
