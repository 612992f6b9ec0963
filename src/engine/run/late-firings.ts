import type { RunInstant } from './simulation.js';

/** An instant, and its place in the run. */
type Placed = { readonly instant: RunInstant; readonly index: number };

/**
 * A run notes idle firings as though they were on time. Where a timer then turns out to have drifted, this puts the
 * late firing that it takes in place of the punctual ones that it rules out.
 */
export function withLateFirings(instants: readonly RunInstant[]): Placed[] {
  let placed: Placed[] = [];
  instants.forEach((instant, index) => {
    for (const [timer, at] of instant.drifted ?? []) {
      const isIdling = ({ instant: { idle, timers } }: Placed): boolean => idle !== undefined && timers[0] === timer;
      const armed = placed.findLastIndex((each) => each.instant.outcome?.timers.get(timer)?.phase === 'set');
      const sample = placed.findLast(isIdling);
      if (!sample) continue;
      placed = placed.flatMap((each, position) =>
        position > armed && isIdling(each) ? endedBefore(each, at) : [each],
      );
      const before = placed.findLastIndex((each) => each.instant.at < at);
      const idle = { every: sample.instant.idle?.every ?? 0, count: 1, isLate: true };
      const place = Math.max(before, armed) + 1;
      placed.splice(place, 0, { instant: { ...sample.instant, at, idle }, index: placed[place - 1]?.index ?? 0 });
    }
    placed.push({ instant, index });
  });
  return placed;
}

/** Keeps the idle firings that come at least a period before the time. */
function endedBefore({ instant, index }: Placed, time: number): Placed[] {
  const { every = 1, count = 1 } = instant.idle ?? {};
  const kept = Math.min(count, Math.floor((time - instant.at) / every));
  return kept > 0 ? [{ instant: { ...instant, idle: { ...instant.idle, every, count: kept } }, index }] : [];
}
