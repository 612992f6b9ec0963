import { displayKey, type ObjectKey, parseKey } from '../../model/kubernetes/object.js';
import type { DiagnosedCase } from '../report/report.js';
import { isFluxKey, type Picture } from './picture.js';
import { isWorkload } from './rebuild/members.js';
import type { State } from './state.js';

const undecided = { affects: [], outcome: 'undecided', candidates: [] } as const;

/** Failures that no model can be tried on. They are reported, so that the verdict is not that all is well. */
export function beyondTheModels(
  picture: Picture,
  states: ReadonlyMap<ObjectKey, State>,
  explained: boolean,
): DiagnosedCase[] {
  const objects = [...states].flatMap(([key, { failing }]): DiagnosedCase[] => {
    if (!failing || isFluxKey(key) || (explained && isWorkload(key))) return [];
    const summary = `${displayKey(key)} is not Ready: ${failing.message.slice(0, 600)}. There is no model of ${parseKey(key).kind} to try causes on.`;
    return [{ ...undecided, object: displayKey(key), summary, evidence: [failing.quote], next: [] }];
  });
  const stray = picture.facts.logs.findLast(({ about, failed, message }) => failed && !about && message !== '');
  if (!stray || explained) return objects;
  const summary = `An error in the log names no object: ${stray.message.slice(0, 600)}`;
  return [
    ...objects,
    { ...undecided, object: 'log', summary, evidence: [stray.quote], next: ['flux get all --all-namespaces'] },
  ];
}

const MOST_QUOTES = 5;

/** One case for each file with lines that could not be read, since they may show a failure. */
export function unreadEvidence({ facts: { unread } }: Picture): DiagnosedCase[] {
  return [...new Set(unread.map(({ file }) => file))].map((file) => ({
    ...undecided,
    object: file,
    summary: `Part of ${file} could not be read, and may show a failure. Replace it with plain output of flux or kubectl.`,
    evidence: unread.filter((quote) => quote.file === file).slice(0, MOST_QUOTES),
    next: ['flux get all --all-namespaces'],
  }));
}
