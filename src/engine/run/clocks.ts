import type { TimerSlot } from '../state/slots.js';
import type { TimerState } from '../state/timer-states.js';

/** When a timer may fire, and when it does if left alone. They differ for a window, and for a timer that drifts. */
export interface Clock {
  readonly earliest: number;
  readonly latest: number;
  readonly due: number;
  /** It has fired while idle. That may have been late, which makes it due at another time than `onTime`. */
  readonly drift?: { readonly period: number; readonly onTime: number };
}

export type Clocks = ReadonlyMap<TimerSlot, Clock>;

/** The clocks after an instant that armed and ended these timers. */
export function afterInstant(
  before: Clocks,
  now: number,
  changes: ReadonlyMap<TimerSlot, TimerState>,
): Map<TimerSlot, Clock> {
  const clocks = new Map(before);
  changes.forEach(({ phase, earliest, latest }, timer) => {
    const armed = { earliest: now + earliest, latest: now + latest, due: now + earliest, drift: undefined };
    if (phase === 'off') clocks.delete(timer);
    else clocks.set(timer, phase === 'sooner' ? sooner(clocks.get(timer) as Clock, armed) : armed);
  });
  return clocks;
}

/** Any idle firing may have been late, so only the first of them bounds how soon the timer can be due again. */
export function afterIdling({ earliest, latest, due, drift }: Clock, period: number, next: number): Clock {
  return {
    earliest: drift ? earliest : due + period,
    latest: Math.max(latest, next),
    due: next,
    drift: { period, onTime: next },
  };
}

/** The clock so much later, given what it was a lap ago. A bound that the lap left alone stays. */
export function shifted(clock: Clock, lapAgo: Clock, shift: number): Clock {
  const { earliest, latest, due, drift } = clock;
  return {
    earliest: earliest === lapAgo.earliest ? earliest : earliest + shift,
    latest: latest === lapAgo.latest ? Math.max(latest, due + shift) : latest + shift,
    due: due + shift,
    drift: drift && { period: drift.period, onTime: drift.onTime + shift },
  };
}

function sooner(old: Clock, armed: Clock): Clock {
  const least = (bound: 'earliest' | 'latest' | 'due'): number => Math.min(old[bound], armed[bound]);
  const drift = old.drift && armed.earliest >= old.earliest ? old.drift : undefined;
  return { earliest: least('earliest'), latest: least('latest'), due: least('due'), drift };
}
