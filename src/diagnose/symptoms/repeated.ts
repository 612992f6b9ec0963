import { siteOf } from '../../../model/flux/errors/match.js';
import { groupBy } from '../../engine/collections.js';
import { DAY } from '../../engine/duration.js';
import type { ClusterEvidence, ObjectEvidence } from '../read/cluster-evidence.js';
import type { LogLine } from '../read/facts.js';
import { draftAround } from '../rebuild/draft.js';
import { observation } from './observations.js';
import type { Symptom } from './symptom.js';

/** Two repeats may be just a commit and its revert. */
const TOO_OFTEN = 3;
const MANY_EVENTS = 10;
const NAMES_AN_OBJECT = /\b[A-Z]\w{0,62}\/[a-z0-9]/;

/** Commits come at irregular times, so work at even intervals, up to the end of the evidence, is not theirs. */
function goesOnEvenly(times: readonly number[], now = 0): boolean {
  const [gap = 0, ...gaps] = times.slice(1).map((time, index) => time - (times[index] ?? 0));
  const isEven = gaps.length >= 2 && gaps.every((other) => Math.abs(other - gap) <= gap / 4);
  return isEven && now - (times.at(-1) ?? 0) <= 2 * gap;
}

/** Work that a healthy object does once, and that its log shows again and again. */
export function repeatedIn({ now }: ClusterEvidence, { logs }: ObjectEvidence) {
  const isCounted = (lines: readonly LogLine[]): boolean => lines.some(({ count = 1 }) => count >= MANY_EVENTS);
  for (const [message, lines] of groupBy(logs, (line) => line.message)) {
    const site = lines.length >= TOO_OFTEN || isCounted(lines) ? siteOf(message) : undefined;
    if (site?.role !== 'routine' || site.retry === 'passing') continue;
    // A log line and an event can report the same work.
    const times = [...new Set(lines.flatMap(({ time }) => (time === undefined ? [] : Math.round(time / 5000) * 5000)))];
    // What a commit can also cause counts only if it is regular.
    const isOften =
      site.retry === 'futile'
        ? times.length >= TOO_OFTEN && (now ?? 0) - Math.max(...times.slice(-9)) < DAY
        : goesOnEvenly(times.slice(-4), now);
    if (!isOften && !isCounted(lines)) continue;
    // The log may only count the objects that an event of the same work names.
    const naming = NAMES_AN_OBJECT.test(message)
      ? undefined
      : logs.findLast((line) => NAMES_AN_OBJECT.test(line.message) && siteOf(line.message) === site);
    const quotes = [naming ?? [], lines.slice(-TOO_OFTEN)].flat().map(({ quote }) => quote);
    return { site, message: naming?.message ?? message, quotes };
  }
  return undefined;
}

export function repeatedWork(cluster: ClusterEvidence, evidence: ObjectEvidence): Symptom | undefined {
  const { site, message = '', quotes = [] } = repeatedIn(cluster, evidence) ?? {};
  if (!site?.on || !quotes[0]) return undefined;
  return {
    key: evidence.key,
    description: `logs again and again: ${message}`,
    explanation: { site, message, quote: quotes[0], retry: site.retry },
    observations: [observation(quotes, () => false)],
    draft: () => draftAround(cluster, [evidence.key]),
  };
}
