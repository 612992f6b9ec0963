import { formatDuration } from '../../engine/duration.js';
import type { Run } from '../../engine/run/simulation.js';
import type { RootCause } from '../result-builder.js';
import { factsIn, latestReconciles } from './run-facts.js';

/** What the controller does about it, as the loop shows. */
export function outlook(run: Run, { root }: RootCause): string[] {
  const { subject, property, instant } = root;
  if (!property.judge || property.name === 'converges-to-source') return [];
  const reconciles = latestReconciles(run, root, subject);
  const last = factsIn(reconciles, 'result').findLast(({ by }) => by === subject);
  if (!last) return [];
  if (instant !== undefined) {
    const backoff = last.failures > 0 ? ': after failures the delay is the backoff, whatever the interval' : '';
    return last.next === undefined
      ? []
      : [`Its last reconcile set the next for ${formatDuration(last.next)} later${backoff}.`];
  }
  const looping = reconciles.some((instant) => run.instants.indexOf(instant) >= run.loopFrom);
  if (!looping) return [`${last.actor} has no further reconcile planned for it.`];
  const pace = last.next === undefined ? '' : ` every ${formatDuration(last.next)}`;
  const error = last.error !== undefined && !String(root.detail).includes(last.error) ? `: ${last.error}` : '';
  return [`${last.actor} tries again${pace}, with the same result${error}.`];
}
