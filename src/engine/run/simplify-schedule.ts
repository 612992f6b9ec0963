import type { Schedule } from '../schedule.js';
import type { Run } from './simulation.js';

const MOST_INSTANTS_TRIED = 20;

/** Leaves each instant, or what follows its last fault, to the default order, where that still `serves`. */
export function simplifySchedule(schedule: Schedule, run: Run, serves: (plainer: Schedule) => boolean): Schedule {
  const moves = run.instants.flatMap(({ steps }) => steps.map(({ move }) => move));
  const optional = new Set(moves.filter((move) => move.optional).map(({ label }) => label));
  let best = schedule;
  // From the end, as a later instant may name a retry that only an earlier one's order causes.
  for (const [index, instant] of [...schedule.prefix.entries()].reverse().slice(0, MOST_INSTANTS_TRIED)) {
    const steps = instant.steps.slice(0, instant.steps.findLastIndex((label) => optional.has(label)) + 1);
    const without = index === 0 ? [{ ...instant, steps: [], livelock: undefined }] : [];
    const options = steps.length > 0 ? [without, [{ ...instant, steps, livelock: undefined }]] : [without];
    best = options.map((kept) => ({ ...best, prefix: best.prefix.toSpliced(index, 1, ...kept) })).find(serves) ?? best;
  }
  return best;
}
