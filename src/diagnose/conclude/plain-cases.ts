import { displayKey, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { Action } from '../../../model/world/action.js';
import { groupBy } from '../../engine/collections.js';
import { HOUR } from '../../engine/duration.js';
import type { DiagnosedCase, Quote } from '../../report/report.js';
import { type ClusterEvidence, isFluxKey, liveAt } from '../read/cluster-evidence.js';
import type { LogLine } from '../read/facts.js';
import { ALIKE, likeness, wordingOf } from '../read/messages.js';
import type { States } from '../read/state.js';
import { itemsAt } from '../read/values.js';
import { getCommand } from '../rebuild/commands.js';
import { type Draft, draftAround, INJECTED, longestInterval, withAction } from '../rebuild/draft.js';
import { isWorkloadKey } from '../rebuild/members.js';
import { toScenario } from '../rebuild/to-scenario.js';
import { isLeftAlone } from '../symptoms/unobserved.js';
import { coveringReleases } from './candidate-releases.js';
import type { Inquiry } from './explain.js';

/** A case on which no hypothesis was tried. */
function plainCase(outcome: DiagnosedCase['outcome'], object: string, summary: string, evidence: Quote[]) {
  return { object, affects: [], outcome, summary, evidence, candidates: [], next: [] };
}

const next = ['flux get all --all-namespaces'];

/** Failures that no model can be tried on. They are reported, so that the verdict is not that all is well. */
export function beyondTheModels(cluster: ClusterEvidence, states: States, isFaultFound: boolean): DiagnosedCase[] {
  const objects = [...states].flatMap(([key, { failing }]): DiagnosedCase[] => {
    if (!failing || isFluxKey(key) || (isFaultFound && isWorkloadKey(key))) return [];
    const summary = `${displayKey(key)} is not Ready: ${failing.message.slice(0, 600)}. There is no model of ${parseKey(key).kind} to try causes on.`;
    return [plainCase('undecided', displayKey(key), summary, [failing.quote])];
  });
  const stray = cluster.facts.logs.findLast(({ about, failed, message }) => failed && !about && message !== '');
  if (!stray || isFaultFound) return objects;
  const summary = `An error in the log names no object: ${stray.message.slice(0, 600)}`;
  return [...objects, { ...plainCase('undecided', 'log', summary, [stray.quote]), next }];
}

/** Flux objects from the cluster whose Ready condition is missing or cut off, so that they may be failing. */
export function unknownStatuses(cluster: ClusterEvidence, states: States, explained: ReadonlySet<ObjectKey>) {
  return [...states].flatMap(([key, { ready, failing }]): DiagnosedCase[] => {
    const live = isFluxKey(key) && !explained.has(key) ? liveAt(cluster, key) : undefined;
    if (!live || isLeftAlone(live.object)) return [];
    const conditions = itemsAt(live.object, 'status', 'conditions');
    const isCutOff =
      live.object.status === null || conditions.some(({ type, status }) => !type || status === undefined);
    const isShown = conditions.some(({ type, status }) => type === 'Ready' && status !== undefined);
    if (isShown || ((ready || failing) && !isCutOff)) return [];
    const summary = `The Ready condition of ${displayKey(key)} is missing or cut off, so it may be failing.`;
    const unknown = plainCase('undecided', displayKey(key), summary, [live.quoteAt('metadata', 'name')]);
    return [{ ...unknown, next: [getCommand(key, '-o yaml')] }];
  });
}

const MOST_QUOTES = 5;

/** One case for each file with lines that could not be read, since they may show a failure. */
export function unreadEvidence({ facts: { unread } }: ClusterEvidence): DiagnosedCase[] {
  return [...groupBy(unread, ({ file }) => file)].map(([file, quotes]) => {
    const summary = `Part of ${file} could not be read, and may show a failure. Replace it with plain output of flux or kubectl.`;
    return { ...plainCase('undecided', file, summary, quotes.slice(0, MOST_QUOTES)), next };
  });
}

const ALARMING = /garbage collected|deleted|pruned|removed/i;
const MOST_LINES = 3;

/** Failures that the evidence itself shows to have ended, with no help. */
export function recoveries(states: States, settled: ReadonlySet<ObjectKey>): DiagnosedCase[] {
  return [...states].flatMap(([key, { past }]) => {
    if (!past || settled.has(key)) return [];
    const summary = `It has succeeded since it reported: ${past.failure.message.slice(0, 600)}`;
    return [plainCase('recovered', displayKey(key), summary, [past.failure.quote, past.success.quote])];
  });
}

/** Log lines that sound like a deletion, and that the models also log in a run in which every object stays. */
export function harmlessLines(inquiry: Inquiry): DiagnosedCase[] {
  return alarmingLines(inquiry.cluster).flatMap(([key, line]) => {
    if (inquiry.outOfTime() || !loggedWithoutLoss(inquiry, key, line)) return [];
    const counted = /artifact/.test(line.message) ? " It counts files on the controller's own disk, not objects." : '';
    const summary = `Nothing was deleted from the cluster: the models log "${line.message.slice(0, 200)}" while every object stays.${counted}`;
    return [plainCase('harmless', displayKey(key), summary, [line.quote])];
  });
}

function alarmingLines({ objects }: ClusterEvidence): [ObjectKey, LogLine][] {
  const lines = [...objects.values()].flatMap(({ key, logs }): [ObjectKey, LogLine][] => {
    const line = logs.find(({ failed, message }) => !failed && ALARMING.test(message));
    return line ? [[key, line]] : [];
  });
  const lastFirst = lines.sort(([, a], [, b]) => b.order - a.order);
  return [...new Map(lastFirst.map((entry) => [wordingOf(entry[1].message), entry])).values()].slice(0, MOST_LINES);
}

function loggedWithoutLoss({ cluster, simulator, installed, plausible }: Inquiry, key: ObjectKey, line: LogLine) {
  const objects = new Map([...cluster.objects].filter(([other]) => other === key));
  const healthy = draftAround({ ...cluster, objects }, [key]);
  const news = [INJECTED, 4 * INJECTED].reduce((draft, at) => withAction(draft, at, ...newsFor(healthy, at)), healthy);
  return (installed ? [installed.release] : coveringReleases(news, plausible)).some(({ flux }) => {
    const run = simulator.watch(toScenario(news, flux, 'diagnosis'), HOUR + 3 * longestInterval(news));
    const same = run?.logs.some(
      ({ object, message }) => object === key && likeness(line.message, message) > (1 + ALIKE) / 2,
    );
    return same === true && run?.deleted.length === 0;
  });
}

/** A new commit or chart version on each remote. */
function newsFor(draft: Draft, at: number): Action[] {
  return Object.entries(toScenario(draft, '', '').remotes).flatMap(([remote, { files, charts }]): Action[] => {
    if (files) return [{ type: 'commit', remote, files: { [`notes/${at}.yaml`]: [] } }];
    return charts ? [{ type: 'publish', remote, chart: Object.keys(charts)[0] ?? 'app', version: `${at}.0.0` }] : [];
  });
}
