import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import type { DiagnosedCase, Quote } from '../../report/report.js';
import { type ClusterEvidence, isFluxKey } from '../read/cluster-evidence.js';
import type { State } from '../read/state.js';
import { isWorkload } from '../rebuild/members.js';

/** A case on which no hypothesis was tried. */
export function plainCase(
  outcome: DiagnosedCase['outcome'],
  object: string,
  summary: string,
  evidence: Quote[],
): DiagnosedCase {
  return { object, affects: [], outcome, summary, evidence, candidates: [], next: [] };
}

const next = ['flux get all --all-namespaces'];

/** Failures that no model can be tried on. They are reported, so that the verdict is not that all is well. */
export function beyondTheModels(
  cluster: ClusterEvidence,
  states: ReadonlyMap<ObjectKey, State>,
  isFaultFound: boolean,
): DiagnosedCase[] {
  const objects = [...states].flatMap(([key, { failing }]): DiagnosedCase[] => {
    if (!failing || isFluxKey(key) || (isFaultFound && isWorkload(key))) return [];
    const summary = `${displayKey(key)} is not Ready: ${failing.message.slice(0, 600)}. There is no model of ${parseKey(key).kind} to try causes on.`;
    return [plainCase('undecided', displayKey(key), summary, [failing.quote])];
  });
  const stray = cluster.facts.logs.findLast(({ about, failed, message }) => failed && !about && message !== '');
  if (!stray || isFaultFound) return objects;
  const summary = `An error in the log names no object: ${stray.message.slice(0, 600)}`;
  return [...objects, { ...plainCase('undecided', 'log', summary, [stray.quote]), next }];
}

const MOST_QUOTES = 5;

/** One case for each file with lines that could not be read, since they may show a failure. */
export function unreadEvidence({ facts: { unread } }: ClusterEvidence): DiagnosedCase[] {
  return [...groupBy(unread, ({ file }) => file)].map(([file, quotes]) => {
    const summary = `Part of ${file} could not be read, and may show a failure. Replace it with plain output of flux or kubectl.`;
    return { ...plainCase('undecided', file, summary, quotes.slice(0, MOST_QUOTES)), next };
  });
}
