import { countOf, familyOf, MAX_COUNT } from '../counters.js';
import type { ComponentSlot } from '../state/slots.js';
import { patchOf, type State } from '../state/vectors.js';
import type { Settled, Space } from '../step/space.js';

/** How much each counter of a state grows in a lap. Those that don't are left out. */
export type Growth = ReadonlyMap<number, number>;

function componentsIn({ vectors, slots }: Space, state: State): ComponentSlot[] {
  return vectors
    .differences(0, state)
    .map((index) => slots.at(index))
    .filter((slot) => slot.kind === 'component');
}

function countersIn(space: Space, state: State): number[] {
  const held = componentsIn(space, state).flatMap(({ index }) => space.slots.counters(space.read(state, index)));
  return [...new Set(held)].sort((a, b) => a - b);
}

/**
 * Takes the states after three laps in a row, which differ only in their counters. A lap copies counters and adds to
 * them, so if two laps make each grow by the same amount, all later laps do. Undefined if these two don't.
 */
export function growthOver(space: Space, states: readonly State[]): Growth | undefined {
  const [first = [], second = [], third = []] = states.map((state) => countersIn(space, state));
  const growth = new Map<number, number>();
  for (const [rank, counter] of third.entries()) {
    const step = counter - (second[rank] as number);
    if (step < 0 || step !== (second[rank] as number) - (first[rank] as number)) return undefined;
    if (step > 0) growth.set(counter, step);
  }
  return growth;
}

/** The state so many laps later. A count saturates at half its range, which leaves room for the laps still played. */
export function afterLaps(space: Space, from: Settled, growth: Growth, laps: number): Settled {
  if (growth.size === 0) return from;
  const most = new Map<number, number>();
  for (const [counter, step] of growth) {
    const room = Math.floor((MAX_COUNT / 2 - countOf(counter)) / (countOf(counter + step) - countOf(counter)));
    most.set(familyOf(counter), Math.min(most.get(familyOf(counter)) ?? laps, Math.max(0, room)));
  }
  const later = new Map([...growth].map(([old, step]) => [old, old + step * (most.get(familyOf(old)) as number)]));
  const writes = componentsIn(space, from.state).flatMap((slot) => {
    const local = space.slots.local(slot, space.read(from.state, slot.index));
    if (!local.counters.some((counter) => later.has(counter))) return [];
    return [[slot.index, space.slots.valueOf(slot, local.table.renumber(local, later))] as const];
  });
  const { settled } = space.end(from, space.vectors.apply(from.state, patchOf(writes)), from.held);
  return from.livelock ? { ...settled, livelock: from.livelock } : settled;
}
