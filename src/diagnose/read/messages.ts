import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';
/** A simulated message matches an observed one if their `likeness` is at least this. */
export const ALIKE = 0.6;
const MOST_WORDS = 120;

/** Hosts and client libraries say these in their own words, which no model can know. */
const SAME_MEANING: readonly (readonly [RegExp, string])[] = [
  [
    /i\/o timeout|connection (?:refused|reset by peer|timed out)|no such host|no route to host|network is unreachable|context deadline exceeded|(?:50[234]:? )?(?:service unavailable|bad gateway|gateway timeout)/g,
    'unreachable',
  ],
  [
    /authentication (?:required|failed)|authorization failed|unable to authenticate|permission denied \(publickey\)|401:? unauthorized|unauthorized/g,
    'unauthorized',
  ],
];

/** The clauses of a message, as words: without names, addresses, numbers and redactions, and without repeats. */
function clausesOf(message: string): string[][] {
  let text = message
    .slice(0, 4000)
    .toLowerCase()
    .replace(/\\"/g, '"')
    .replace(/"[^"\s]{0,400}"|'[^'\s]{0,400}'|<[^<>]{0,60}>|\*{1,20}\w{0,20}\*{1,20}|\bredacted\b|\bx{3,}\b/g, ' ');
  for (const [words, meaning] of SAME_MEANING) text = text.replace(words, meaning);
  const clauses = text.split(/: |\n/).map((clause) =>
    clause
      .split(/\s+/)
      .filter((word) => !/[/@\d]/.test(word))
      .flatMap((word) => word.match(/[a-z]+/g) ?? []),
  );
  const distinct = new Map(clauses.filter((words) => words.length > 0).map((words) => [words.join(' '), words]));
  return [...distinct.values()];
}

/** Equal for messages that differ only in names and numbers. */
export function wordingOf(message: string): string {
  return clausesOf(message).flat().join(' ');
}

function sharedWords(a: readonly string[], b: readonly string[]): number {
  let row = new Array<number>(b.length + 1).fill(0);
  for (const word of a) {
    const next = [0];
    b.forEach((other, index) => {
      next.push(word === other ? (row[index] ?? 0) + 1 : Math.max(row[index + 1] ?? 0, next[index] ?? 0));
    });
    row = next;
  }
  return row[b.length] ?? 0;
}

const overlap = (a: readonly string[], b: readonly string[]): number =>
  (2 * sharedWords(a, b)) / Math.max(1, a.length + b.length);

const statusCodeOf = (message: string): string | undefined => /(?:code|status|:) ([45]\d\d)\b/.exec(message)?.[1];

/**
 * How alike an observed message and a simulated one are, from 0 to 1. Go wraps errors from the outside in, so the
 * last clause is the cause: two messages that end differently are about different things, however alike they start.
 */
export function likeness(observed: string, simulated: string): number {
  const codes = [statusCodeOf(observed), statusCodeOf(simulated)];
  if (codes[0] && codes[1] && codes[0] !== codes[1] && `${codes[0][0]}${codes[1][0]}` !== '55') return 0;
  const [seen, made] = [clausesOf(observed), clausesOf(simulated)];
  const [seenWords, madeWords] = [seen.flat().slice(-MOST_WORDS), made.flat().slice(-MOST_WORDS)];
  const whole = overlap(seenWords, madeWords);
  const ending = overlap(seen.at(-1) ?? [], made.at(-1) ?? []);
  if (ending >= ALIKE) return 0.75 * whole + 0.25 * ending;
  return isCutFrom(observed, seenWords, madeWords) ? ALIKE : whole * ALIKE * 0.9;
}

function isCutFrom(observed: string, seen: readonly string[], made: readonly string[]): boolean {
  const marked = /(?:…|\.\.\.)\]?$/.test(observed);
  const start = seen.slice(0, -1);
  if (start.length < (marked ? 2 : 4)) return false;
  const shared = sharedWords(start, made.slice(0, marked ? undefined : start.length));
  if (marked) return shared >= 0.8 * start.length;
  return shared === start.length && made[start.length]?.startsWith(seen.at(-1) ?? '') === true;
}

/** Whether two messages start with the same clause, whatever another program added after it. */
export function startsAlike(observed: string, simulated: string): boolean {
  const [seen = [], made = []] = [clausesOf(observed)[0], clausesOf(simulated)[0]];
  const length = Math.min(seen.length, made.length, 3);
  return length > 0 && overlap(seen.slice(0, length), made.slice(0, length)) === 1;
}

/** Whether two messages have any of their cause in common, however differently two releases word the rest. */
export function endsAlike(observed: string, simulated: string): boolean {
  const [seen, made] = [clausesOf(observed), clausesOf(simulated)];
  return overlap(seen.flat().slice(-6), made.flat().slice(-6)) >= 0.3 || overlap(seen.at(-1) ?? [], made.flat()) >= 0.3;
}

/** The last resort for a status or a row that was pasted without its kind. */
export function kindByWording(message: string): string | undefined {
  // A later kind's message can quote that of its source, so the last match wins.
  return ALL_FLUX_KINDS.findLast(({ wording }) => wording?.test(message.slice(0, 2000)))?.kind;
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
