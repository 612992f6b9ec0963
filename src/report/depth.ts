import type { Depth, Interruptions } from './report.js';
import { plural } from './terminal.js';

const rank = (interruptions: Interruptions): number => (interruptions === 'all' ? Infinity : interruptions);
const least = (all: readonly Interruptions[]): Interruptions =>
  all.reduce((a, b) => (rank(b) < rank(a) ? b : a), 'all');

function joined(parts: readonly Omit<Depth, 'interruptions'>[], better: (a: number, b: number) => boolean): Depth {
  const objects = new Map<string, Interruptions>();
  for (const [object, level] of parts.flatMap((part) => Object.entries(part.objects))) {
    const known = objects.get(object);
    if (known === undefined || better(rank(level), rank(known))) objects.set(object, level);
  }
  const faults = Math.min(...parts.map((part) => part.faults));
  return { faults, interruptions: least([...objects.values()]), objects: Object.fromEntries(objects) };
}

/** Of two searches that a verdict needs both of. */
export const shallower = (one: Depth | undefined, other: Omit<Depth, 'interruptions'>): Depth =>
  joined(one ? [one, other] : [other], (a, b) => a < b);

/** Of shards, any of which can prove an object. */
export const deepest = (parts: readonly Depth[]): Depth => joined(parts, (a, b) => a > b);

/** As in `with 1 fault and up to 2 interruptions`. */
export function depthInWords(interruptions: Interruptions, faults = 0): string {
  const withFaults = faults > 0 ? `with ${plural(faults, 'fault')}` : '';
  if (interruptions === 'all') return `in every order ${withFaults}`.trim();
  const cuts = interruptions === 0 ? 'no interruptions' : `up to ${plural(interruptions, 'interruption')}`;
  return `${withFaults ? `${withFaults} and` : 'with'} ${cuts}`;
}
