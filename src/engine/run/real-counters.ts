import { countOf, familyOf, MAX_COUNT } from '../counters.js';
import type { ComponentSlot } from '../state/slots.js';
import { patchOf, type State } from '../state/vectors.js';
import type { Settled, Space } from '../step/space.js';
import type { Played } from './play.js';

/** The values of a state's counters, in ascending order. Two states that differ only in these have the same future. */
export type Counts = readonly number[];

/** Reckons with the counters of a run apart from its states, so that what only repeats need not be executed again. */
export class RealCounters {
  private readonly held = new Map<State, Counts>();

  constructor(private readonly space: Space) {}

  in({ state }: Settled): Counts {
    let counts = this.held.get(state);
    if (!counts) {
      const { space } = this;
      const all = this.componentsIn(state).flatMap(({ index }) => space.slots.counters(space.read(state, index)));
      counts = [...new Set(all)].sort((a, b) => a - b);
      this.held.set(state, counts);
    }
    return counts;
  }

  /** The state with these values for its counters. */
  with(from: Settled, counts: Counts | undefined): Settled {
    if (!counts) return from;
    const { space } = this;
    const values = new Map(this.in(from).map((own, rank) => [own, counts[rank] as number]));
    const writes = this.componentsIn(from.state).flatMap((slot) => {
      const local = space.slots.local(slot, space.read(from.state, slot.index));
      if (local.counters.every((counter) => values.get(counter) === counter)) return [];
      return [[slot.index, space.slots.valueOf(slot, local.table.renumber(local, values))] as const];
    });
    if (writes.length === 0) return from;
    const { settled } = space.end(from, space.vectors.apply(from.state, patchOf(writes)), from.held);
    return from.livelock ? { ...settled, livelock: from.livelock } : settled;
  }

  /**
   * What an instant does to the counters, whatever their values: each is a copy, or so much above its family's
   * highest. It gives undefined where a family starts again from other values than it did in this instant.
   */
  effectOf(from: Settled, { steps, outcome }: Played): (counts: Counts) => Counts | undefined {
    const before = this.in(from);
    const ranks = new Map(before.map((counter, rank) => [counter, rank]));
    const highest = new Map(before.map((counter, rank) => [familyOf(counter), rank]));
    const restarted = new Set(steps.flatMap(({ move }) => move.restarts));
    const fixed = before.flatMap((counter, rank) => (restarted.has(familyOf(counter)) ? [rank] : []));
    const after = this.in(outcome.settled);
    const sources = after.map((counter) => ranks.get(counter) ?? highest.get(familyOf(counter)));
    const grown = (counts: Counts, rank?: number): number =>
      rank === undefined ? 0 : (counts[rank] as number) - (before[rank] as number);
    return (counts) =>
      fixed.some((rank) => grown(counts, rank) !== 0)
        ? undefined
        : after.map((counter, index) => counter + grown(counts, sources[index]));
  }

  private componentsIn(state: State): ComponentSlot[] {
    const { vectors, slots } = this.space;
    return vectors
      .differences(0, state)
      .map((index) => slots.at(index))
      .filter((slot) => slot.kind === 'component');
  }
}

/** A lap copies counters and adds to them, so if two laps make each grow by the same amount, all later laps do. */
export const growsEvenly = (first: Counts, second: Counts, third: Counts): boolean =>
  second.every((counter, rank) => {
    const step = counter - (first[rank] as number);
    return step >= 0 && step === (third[rank] as number) - counter;
  });

/** The counts so many laps later. They saturate at half their range, which leaves room for the laps still played. */
export function afterLaps(lapAgo: Counts, counts: Counts, laps: number): Counts {
  const most = new Map<number, number>();
  counts.forEach((counter, rank) => {
    const step = countOf(counter) - countOf(lapAgo[rank] as number);
    const room = step === 0 ? laps : Math.max(0, Math.floor((MAX_COUNT / 2 - countOf(counter)) / step));
    most.set(familyOf(counter), Math.min(most.get(familyOf(counter)) ?? laps, room));
  });
  return counts.map(
    (counter, rank) => counter + (counter - (lapAgo[rank] as number)) * (most.get(familyOf(counter)) as number),
  );
}
