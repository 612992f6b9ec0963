import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Budget } from '../engine/budget.js';
import { Prover, simulation } from '../engine/prove.js';
import { type Perturbation, perturb } from '../engine/run/perturb.js';
import type { Schedule } from '../engine/schedule.js';
import type { Boot, System } from '../engine/system.js';
import { InputError } from '../scenario/input-error.js';

const MAX_BYTES = 64 * 1024 * 1024;

/** One word, to paste into a test. */
export const packSchedule = (schedule: Schedule): string =>
  deflateRawSync(JSON.stringify(schedule), { level: 9 }).toString('base64url');

function unpack(text: string): Schedule {
  try {
    const schedule = JSON.parse(String(inflateRawSync(Buffer.from(text, 'base64url'), { maxOutputLength: MAX_BYTES })));
    if (Array.isArray(schedule.prefix)) return schedule;
  } catch {
    // Whatever went wrong, the text is not ours.
  }
  throw new InputError('the schedule is not one that a result gave, or is cut short');
}

/** A result's schedule, or one from `arbitraries.schedules`, as the steps that it takes in a system. */
export function scheduleFor(given: string | Perturbation, make: () => { system: System; boot: Boot }): Schedule {
  if (typeof given === 'string') return unpack(given);
  const { system, boot } = make();
  return perturb(simulation(new Prover(system).fast, new Budget()), boot, given).schedule();
}
