import type { Schedule } from '../schedule.js';
import type { Run } from './simulation.js';

const MOST_INSTANTS_TRIED = 20;
/** Each try is a whole run, so a long run gets fewer. */
const INSTANTS_TO_SPEND = 3000;

/** Leaves as much to the default order as still `serves`: the loop, whole instants, and what follows a fault. */
export function simplifySchedule(schedule: Schedule, run: Run, serves: (plainer: Schedule) => boolean): Schedule {
  const moves = run.instants.flatMap(({ steps }) => steps.map(({ move }) => move));
  const optional = new Set(moves.filter((move) => move.optional).map(({ label }) => label));
  const lastFault = schedule.prefix.findLastIndex(({ steps }) => steps.some((label) => optional.has(label)));
  const shorter = [schedule.prefix.slice(0, Math.max(0, lastFault) + 1), schedule.prefix];
  const tries = Math.min(MOST_INSTANTS_TRIED, Math.floor(INSTANTS_TO_SPEND / run.instants.length));
  if (tries === 0) return schedule;
  let best = shorter.map((prefix): Schedule => ({ prefix })).find(serves) ?? schedule;
  // From the end, as a later instant may name a retry that only an earlier one's order causes.
  for (const [index, instant] of [...best.prefix.entries()].reverse().slice(0, tries)) {
    const steps = instant.steps.slice(0, instant.steps.findLastIndex((label) => optional.has(label)) + 1);
    const without = index === 0 ? [{ ...instant, steps: [], livelock: undefined }] : [];
    const isShorter = steps.length > 0 && steps.length < instant.steps.length;
    const options = isShorter ? [without, [{ ...instant, steps, livelock: undefined }]] : [without];
    best = options.map((kept) => ({ ...best, prefix: best.prefix.toSpliced(index, 1, ...kept) })).find(serves) ?? best;
  }
  return best;
}
