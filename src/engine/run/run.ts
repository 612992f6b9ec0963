import type { TimerSlot } from '../state/slots.js';
import type { Settled, Space } from '../step/space.js';
import type { Clock } from './clocks.js';
import type { Played } from './play.js';

/** Laps that were not played, as each is the last one over again. */
export interface Laps {
  /** The last lap that was played. It lacks the idle timers that keep a period of their own. */
  readonly instants: readonly RunInstant[];
  readonly every: number;
  readonly count: number;
}

export interface RunInstant {
  readonly steps: Played['steps'];
  /** Absent for an idle timer's instant, for a jump, and for an instant that never ends. */
  readonly outcome?: Played['outcome'];
  readonly at: number;
  readonly from: Settled;
  readonly timers: readonly TimerSlot[];
  /** The clocks afterwards. Absent for an idle timer's instant, and for a jump. */
  readonly clocks?: Map<TimerSlot, Clock>;
  /** An idle timer's instant, `count` times or else for ever. With `every` 0, a lap of a livelock. */
  readonly idle?: { readonly every: number; readonly count?: number; readonly isLate?: boolean };
  /** The timers that are due now, or not yet, only because their last idle firing was late; and when that was. */
  readonly drifted?: readonly (readonly [timer: TimerSlot, lastIdle: number])[];
  /** Time jumps over these. A jump has no steps of its own, and one more such lap is played after it. */
  readonly laps?: Laps;
}

/** A run for all time: the instants from `loopFrom` on repeat. */
export interface Run {
  readonly space: Space;
  readonly instants: readonly RunInstant[];
  readonly loopFrom: number;
  /** 0 if only idle timers are left. */
  readonly period: number;
  readonly last: Settled;
  readonly isLikeness?: boolean;
}

/** The instants without the idle ones of these timers, within jumps as well. */
export function withoutIdling(instants: readonly RunInstant[], idlers: readonly TimerSlot[]): RunInstant[] {
  return instants.flatMap((instant) => {
    const { idle, timers, laps } = instant;
    if (laps) return [{ ...instant, laps: { ...laps, instants: withoutIdling(laps.instants, idlers) } }];
    return idle && idlers.includes(timers[0] as TimerSlot) ? [] : [instant];
  });
}
