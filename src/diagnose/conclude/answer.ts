import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { DiagnosedCase, Finding, Quote, Result } from '../../report/report.js';
import { isFluxKey, liveOf } from '../read/cluster-evidence.js';
import { getCommand, IN_FULL } from '../rebuild/commands.js';
import { chartKeyOf } from '../rebuild/references.js';
import type { Symptom } from '../symptoms/symptom.js';
import type { Explanations, Inquiry } from './explain.js';
import { listed } from './gaps.js';
import type { Trial } from './trial.js';

/** A trial that reproduces the evidence, with what a replay of it finds. */
export interface Judged extends Trial {
  readonly findings: readonly Finding[];
  readonly result?: Result;
}

export const MOST_CANDIDATES = 3;

export const sentenceOn = (key: ObjectKey, description: string): string =>
  `${displayKey(key)} ${description}`.replace(/\.?$/, '.');

/** The best candidates. If some recover and some stay stuck, at least one of each is listed. */
export function shortlist(judged: readonly Judged[]): Judged[] {
  const ends = (trial: Judged | undefined): boolean => trial?.fit?.endsWithin !== undefined;
  const other = judged
    .slice(MOST_CANDIDATES)
    .find((trial) => judged.slice(0, MOST_CANDIDATES).every((listed) => ends(listed) !== ends(trial)));
  return other ? [...judged.slice(0, MOST_CANDIDATES - 1), other] : judged.slice(0, MOST_CANDIDATES);
}

interface Answer {
  readonly outcome: DiagnosedCase['outcome'];
  readonly within: string | undefined;
  readonly judged: readonly Judged[];
  readonly explanations: Explanations;
}

export function summaryOf(
  { key, description, alike = [], doubt }: Symptom,
  { outcome, within, judged, explanations }: Answer,
): string {
  const seen = sentenceOn(key, description);
  const same = alike.length > 0 ? ` The same error shows on ${listed(alike)}.` : '';
  if (explanations.cutShort) return `${seen}${same} Time ran out before every cause was tried.`;
  if (doubt) return `${seen} ${doubt}`;
  if (outcome === 'recovers') return `${seen}${same} It will recover by itself within ${within}.`;
  if (judged.length === 0)
    return `${seen}${same} No cause that was tried reproduces this, so it may lie outside what is modelled.`;
  return `${seen}${same}${judged.length > 1 ? ` ${judged.length} causes reproduce this.` : ''}`;
}

export function evidenceOf(symptom: Symptom, judged: readonly Judged[]): Quote[] {
  const quotes = [
    ...symptom.observations.flatMap((observation) => observation.quotes),
    ...(symptom.background ?? []),
    ...(judged[0]?.hypothesis.quotes ?? []),
  ];
  return [...new Map(quotes.map((quote) => [`${quote.file}:${quote.line}:${quote.text}`, quote])).values()];
}

export function nextCommands({ cluster, installed }: Inquiry, symptom: Symptom, judged: readonly Judged[]): string[] {
  const unsure = installed === undefined || installed.basis === 'stated';
  const version = unsure ? ['flux version'] : [];
  if (symptom.settledBy) return [symptom.settledBy, ...version];
  const isOwnerUnknown = symptom.leftover && !symptom.leftover.owner;
  if (judged.length === 1) return [...(isOwnerUnknown ? [getCommand(symptom.key, IN_FULL)] : []), ...version];
  const manifest = symptom.draft().manifests.get(symptom.key);
  const roots = new Set(judged.flatMap(({ findings }) => findings[0]?.object ?? []));
  const others = [(manifest && chartKeyOf(manifest)) ?? [], ...symptom.draft().manifests.keys()].flat();
  const keys = [symptom.key, ...others.filter((key) => roots.has(displayKey(key)))];
  const unseen = keys.filter((key) => !liveOf(cluster.objects.get(key))).map((key) => getCommand(key, IN_FULL));
  const logs = judged.length === 0 && isFluxKey(symptom.key) ? ['flux logs --all-namespaces --level=error'] : [];
  const checks = shortlist(judged).flatMap(({ hypothesis }) => hypothesis.check ?? []);
  const commands = [...new Set([...checks, ...unseen, ...logs, ...version])];
  return commands.length > 0 ? commands : [getCommand(symptom.key, IN_FULL)];
}

export function releaseNotes({ installed, plausible }: Inquiry, object: string, { release }: Judged): string[] {
  if (installed ? installed.release === release : plausible.includes(release)) return [];
  const against = installed
    ? `names Flux ${installed.release.flux}`
    : `has API versions of Flux ${plausible[0]?.flux} to ${plausible.at(-1)?.flux}`;
  return [
    `What ${object} shows is reproduced on Flux ${release.flux}, but the evidence ${against}, where it is not. Check the controllers' own versions.`,
  ];
}
