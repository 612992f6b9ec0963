import { innermost, kindsReporting, plainText, sitesIn } from '../../../model/flux/errors/match.js';
import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';
import { UNNAMED } from './facts.js';

/** A message's words, without names, addresses and numbers. */
const wordsOf = (message: string): string[] =>
  plainText(message)
    .toLowerCase()
    .replace(/'[^'\s]*'|<[^<>]{0,60}>|\S{0,300}[/@\d*]\S*/g, ' ')
    .match(/[a-z]+/g) ?? [];

/** Equal for messages that differ only in names and numbers. */
export const wordingOf = (message: string): string => wordsOf(message).join(' ');

/** The share of their words that two messages have in common. */
function overlap(first: string, second: string): number {
  const [a, b] = [new Set(wordsOf(first)), new Set(wordsOf(second))];
  return (2 * [...a].filter((word) => b.has(word)).length) / Math.max(1, a.size + b.size);
}

/** The site that explains a message, and the name of the object that it finds missing. */
function gistOf(message: string) {
  const { site, start, end } = innermost(sitesIn(message)) ?? {};
  const name = /'(?:[^']*\/)?([a-z0-9.-]+)' not found/.exec(plainText(message).slice(start, end))?.[1];
  return { site, name: name?.startsWith(UNNAMED) ? undefined : name };
}

/**
 * How well a simulated message stands for an observed one: 0 unless both come from the same site, and up to 1 the closer
 * the rest of their wording. Each network has its own words for a host that is out of reach, so those count as one.
 */
export function likeness(observed: string, simulated: string): number {
  const [seen, made, shared] = [gistOf(observed), gistOf(simulated), overlap(observed, simulated)];
  if (!seen.site || seen.site.role === 'wrapper') return shared >= 0.9 ? shared : 0;
  const isOutage = [seen, made].every(({ site }) => site?.needs?.[0] === 'unreachable');
  const isOtherObject = seen.name && made.name && seen.name !== made.name;
  return (seen.site === made.site || isOutage) && !isOtherObject ? 0.7 + 0.3 * shared : 0;
}

/** The last resort for a status or a row that was pasted without its kind. `usual` is that of the row above. */
export function kindByWording(message: string, usual?: string): string | undefined {
  const kinds: readonly string[] = kindsReporting(sitesIn(message));
  // A later kind's message can quote that of its source, so the last match wins.
  const worded = ALL_FLUX_KINDS.findLast(({ wording }) => wording?.test(message.slice(0, 2000)))?.kind;
  return kinds.length === 0 ? worded : ([worded, usual].find((kind) => kinds.includes(kind ?? '')) ?? kinds[0]);
}

/** Whether a log line that is not an error says that the object's work went through. */
export function reportsSuccess(message: string): boolean {
  return /^(?:stored |pulled |artifact up-to-date|no changes since|successful scan|Reconciliation finished|Applied revision|Fetched revision|Helm repository is ready|release in-sync|Latest image)|^(?!Helm (?:rollback|uninstall|test)\b).*succeeded/.test(
    message,
  );
}

/** A reconcile that finds nothing to do may leave an old failure in the status, so it proves no recovery. */
export function reportsNothingNew(message: string): boolean {
  return /up-to-date|no changes since|in-sync/.test(message);
}

/** Controllers log that they wait for another object at level info, although the object is not Ready. */
export function reportsWaiting(message: string): boolean {
  return /is not ready|do not meet ready condition|artifact not found/i.test(message);
}
