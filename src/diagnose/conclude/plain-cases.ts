import { explain } from '../../../model/flux/errors/explain.js';
import { kindsReporting, rankOf, siteOf, sitesIn } from '../../../model/flux/errors/match.js';
import { SILENT_FAULTS } from '../../../model/flux/errors/silent.js';
import { NEVER_RECONCILED } from '../../../model/flux/errors/waiting.js';
import { ALL_FLUX_KINDS } from '../../../model/flux/kinds.js';
import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import { groupBy } from '../../engine/collections.js';
import type { DiagnosedCase, Quote } from '../../report/report.js';
import { type ClusterEvidence, isFluxKey, keyFor, liveAt, ofKind } from '../read/cluster-evidence.js';
import { UNNAMED } from '../read/facts.js';
import { reportsWaiting } from '../read/messages.js';
import type { States } from '../read/state.js';
import { itemsAt } from '../read/values.js';
import { getCommand } from '../rebuild/commands.js';
import { isWorkloadKey } from '../rebuild/members.js';
import { isLeftAlone } from '../symptoms/unobserved.js';
import { knownCase } from './candidates.js';
import type { Inquiry } from './explain.js';

/** A case with nothing to say about causes. */
function plainCase(outcome: DiagnosedCase['outcome'], object: string, summary: string, evidence: Quote[]) {
  return { object, affects: [], outcome, summary, evidence, candidates: [], next: [] };
}

const next = ['flux get all --all-namespaces'];
const MOST_STRAY = 4;

/** Objects of other kinds than Flux's that are not Ready. */
export function otherKinds(inquiry: Inquiry, states: States, isFaultFound: boolean): DiagnosedCase[] {
  return [...states].flatMap(([key, { failing }]): DiagnosedCase[] => {
    if (!failing || isFluxKey(key) || (isFaultFound && isWorkloadKey(key))) return [];
    const summary = `${displayKey(key)} ${failing.source === 'log' ? 'reports' : 'is not Ready'}: ${failing.message.slice(0, 600)}`;
    return [{ ...knownCase(inquiry, { key }, summary, explain(failing)), evidence: [failing.quote] }];
  });
}

/** Errors that belong to no object in the evidence. One that says little is left out where another says more. */
export function strayErrors(inquiry: Inquiry, isFaultFound: boolean): DiagnosedCase[] {
  const { stray } = inquiry.cluster;
  const explained = stray.flatMap((line) => explain(line) ?? []);
  const telling = explained.filter(({ site }) => rankOf(site) > rankOf({ role: 'sequel' }));
  const shown = telling.length > 0 || isFaultFound ? telling : explained;
  const cases = shown.slice(0, MOST_STRAY).map((explanation) => {
    const [kind, other] = kindsReporting(sitesIn(explanation.message));
    const { file, line } = explanation.quote;
    const subject = kind && !other ? { key: keyFor(kind, undefined, UNNAMED) } : { object: `${file}:${line}` };
    return knownCase(inquiry, subject, `The text quotes this error: ${explanation.message.slice(0, 600)}`, explanation);
  });
  const last = stray.at(-1);
  if (!last || cases.length > 0 || isFaultFound) return cases;
  const summary = `An error in the log names no object: ${last.message.slice(0, 600)}`;
  return [{ ...plainCase('undecided', 'log', summary, [last.quote]), next }];
}

/** The text says that something is wrong, and no status shows it. Its words suggest where to look. */
export function complaints(inquiry: Inquiry, isExplained: boolean): DiagnosedCase[] {
  const { cluster } = inquiry;
  const { remark, prose } = cluster.facts;
  // People seldom write a report about a cluster that does what they want.
  const complaint = cluster.facts.complaint ?? (isExplained ? undefined : remark);
  if (!complaint) return [];
  const titled = ALL_FLUX_KINDS.filter(({ kind }) => prose[0]?.includes(kind.slice(0, -1)));
  const scored = SILENT_FAULTS.map((site) => {
    const shown = (site.on ?? []).flatMap((kind) => ofKind(cluster, kind));
    const count = (text: string): number => (site.within && text.match(site.within)?.length) ?? 0;
    // The first sentence is the title, which says most.
    const mentions = 2 * Math.min(1, count(prose[0] ?? '')) + Math.log2(1 + count(prose.join('\n')));
    const isAside = titled.length > 0 && site.on && !titled.some(({ kind }) => site.on?.includes(kind));
    return {
      site,
      isAside,
      key: shown[0]?.key,
      score: mentions && (mentions + Math.min(1, shown.length)) / (isAside ? 3 : 1),
    };
  });
  const [best] = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const summary = `The text ${complaint === remark ? 'may describe' : 'describes'} a problem, and no status or log in it shows a failure that lasts.`;
  const explanation = best && { site: best.site, message: '', quote: complaint, retry: best.site.retry };
  const found = knownCase(inquiry, best?.key ? { key: best.key } : { object: complaint.file }, summary, explanation);
  if (found.candidates.length === 0 && cluster.objects.size === 0) return [];
  const isOfSite = (text = ''): boolean => best?.site.causes?.some((cause) => cause.text === text) === true;
  const isOnTopic = isOfSite(found.candidates[0]?.cause);
  const candidates = found.candidates.filter(({ cause }) => isOnTopic || !best?.isAside || !isOfSite(cause));
  return [
    {
      ...found,
      candidates,
      meaning: isOnTopic ? found.meaning : undefined,
      evidence: [],
      next: isOnTopic ? found.next : next,
    },
  ];
}

/** Flux objects from the cluster whose Ready condition is missing or cut off, so that they may be failing. */
export function unknownStatuses(inquiry: Inquiry, states: States, explained: ReadonlySet<ObjectKey>) {
  const { cluster } = inquiry;
  const cases = [...states].flatMap(([key, { ready, failing }]): DiagnosedCase[] => {
    if (!isFluxKey(key) || explained.has(key)) return [];
    const live = liveAt(cluster, key) ?? cluster.objects.get(key)?.observed.findLast(({ form }) => form === 'row');
    if (!live || isLeftAlone({ ...live.object, kind: live.kind })) return [];
    const conditions = itemsAt(live.object, 'status', 'conditions');
    if (live.form === 'row' && (ready || failing || conditions.length === 0)) return [];
    const isCutOff =
      live.object.status === null || conditions.some(({ type, status }) => !type || status === undefined);
    const isShown = conditions.some(({ type, status }) => type === 'Ready' && status !== undefined);
    if (isShown || ((ready || failing) && !isCutOff)) return [];
    const summary = `The Ready condition of ${displayKey(key)} is missing or cut off, so it may be failing.`;
    const quote = live.quoteAt('metadata', 'name');
    const isBlank = conditions.every(({ type, message }) => type && !message) && live.object.status !== null;
    const explanation = isBlank
      ? { site: NEVER_RECONCILED, message: '', quote, retry: NEVER_RECONCILED.retry }
      : undefined;
    const { candidates } = knownCase(inquiry, { key }, summary, explanation);
    return [
      { ...plainCase('undecided', displayKey(key), summary, [quote]), candidates, next: [getCommand(key, '-o yaml')] },
    ];
  });
  return [...groupBy(cases, ({ candidates, object }) => candidates[0]?.cause ?? object).values()].map(
    ([first, ...rest]) => ({ ...first, affects: rest.map(({ object }) => object) }),
  );
}

const MOST_QUOTES = 5;

/** One case for each file with lines that could not be read, since they may show a failure. */
export function unreadEvidence({ facts: { unread } }: ClusterEvidence): DiagnosedCase[] {
  return [...groupBy(unread, ({ file }) => file)].map(([file, quotes]) => {
    const summary = `Part of ${file} could not be read, and may show a failure. Replace it with plain output of flux or kubectl.`;
    return { ...plainCase('undecided', file, summary, quotes.slice(0, MOST_QUOTES)), next };
  });
}

/** Failures that the evidence itself shows to have ended, with no help. */
export function recoveries(
  inquiry: Inquiry,
  states: States,
  settled: ReadonlySet<ObjectKey>,
  isAnswered: boolean,
): DiagnosedCase[] {
  return [...states].flatMap(([key, { past }]): DiagnosedCase[] => {
    if (!past || settled.has(key)) return [];
    const { failure, success } = past;
    const said = failure.message.slice(0, 600);
    const evidence = [failure.quote, success.quote];
    if (isAnswered || !inquiry.cluster.facts.complaint || reportsWaiting(said))
      return [plainCase('recovered', displayKey(key), `It has succeeded since it reported: ${said}`, evidence)];
    const summary = `${displayKey(key)} is also shown to succeed, so it is mended or fails now and then: ${said}`;
    return [{ ...knownCase(inquiry, { key }, summary, explain(failure)), waiting: undefined, evidence }];
  });
}

/** Log lines that worry people and mean no harm. Only a report has people in it. */
export function harmlessLines({ facts }: ClusterEvidence): DiagnosedCase[] {
  const lines = facts.prose.length > 0 ? facts.logs.slice(-200) : [];
  return [...groupBy(lines, ({ message }) => siteOf(message))].flatMap(([site, [{ about, quote }]]) => {
    if (site?.role !== 'routine' || site.retry !== 'passing' || !about) return [];
    return [plainCase('harmless', displayKey(keyFor(about.kind, about.namespace, about.name)), site.means, [quote])];
  });
}
