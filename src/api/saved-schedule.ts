import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Schedule } from '../engine/schedule.js';
import { InputError } from '../scenario/input-error.js';

const MAX_BYTES = 64 * 1024 * 1024;

/** One word, to paste into a test. */
export const packSchedule = (schedule: Schedule): string =>
  deflateRawSync(JSON.stringify(schedule), { level: 9 }).toString('base64url');

export function unpackSchedule(text: string): Schedule {
  try {
    const schedule = JSON.parse(String(inflateRawSync(Buffer.from(text, 'base64url'), { maxOutputLength: MAX_BYTES })));
    if (Array.isArray(schedule.prefix)) return schedule;
  } catch {
    // Whatever went wrong, the text is not ours.
  }
  throw new InputError('the schedule is not one that a result gave, or is cut short');
}
