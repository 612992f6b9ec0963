import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import type { DiagnosedCase, Finding, Quote, Result } from '../report/report.js';
import { getCommand, IN_FULL } from './causes/cause.js';
import type { Explanations, Inquiry } from './explain.js';
import { isFluxKey, liveOf } from './picture.js';
import { chartKeyOf } from './rebuild/references.js';
import type { Suspect } from './suspects/suspect.js';
import type { Trial } from './trial.js';

/** A trial that reproduces the evidence, with what a replay of it finds. */
export interface Judged extends Trial {
  readonly findings: readonly Finding[];
  readonly result?: Result;
}

export const MOST_CANDIDATES = 3;

export const sentenceOn = (key: ObjectKey, symptom: string): string =>
  `${displayKey(key)} ${symptom}`.replace(/\.?$/, '.');

/** If there are too many to list, those listed still show that the outcome is open. */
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
  { key, symptom, alike = [], doubt }: Suspect,
  { outcome, within, judged, explanations }: Answer,
): string {
  const seen = sentenceOn(key, symptom);
  const same =
    alike.length > 0
      ? ` The same error shows on ${alike.slice(0, 5).map(displayKey).join(', ')}${alike.length > 5 ? ' and more' : ''}.`
      : '';
  if (explanations.cutShort) return `${seen}${same} Time ran out before every cause was tried.`;
  if (doubt) return `${seen} ${doubt}`;
  if (outcome === 'recovers') return `${seen}${same} It will recover by itself within ${within}.`;
  if (judged.length === 0)
    return `${seen}${same} No cause that was tried reproduces this, so it may lie outside what is modelled.`;
  return `${seen}${same}${judged.length > 1 ? ` ${judged.length} causes reproduce this.` : ''}`;
}

export function evidenceOf(suspect: Suspect, judged: readonly Judged[]): Quote[] {
  const quotes = [
    ...suspect.observations.flatMap((observation) => observation.quotes),
    ...(suspect.background ?? []),
    ...(judged[0]?.cause.quotes ?? []),
  ];
  return [...new Map(quotes.map((quote) => [`${quote.file}:${quote.line}:${quote.text}`, quote])).values()];
}

export function nextCommands({ picture, installed }: Inquiry, suspect: Suspect, judged: readonly Judged[]): string[] {
  const unsure = installed === undefined || installed.basis === 'stated';
  if (suspect.settledBy) return [suspect.settledBy, ...(unsure ? ['flux version'] : [])];
  if (judged.length === 1)
    return [
      ...(suspect.leftover && !suspect.leftover.owner ? [getCommand(suspect.key, IN_FULL)] : []),
      ...(unsure ? ['flux version'] : []),
    ];
  const manifest = suspect.draft().manifests.get(suspect.key);
  const roots = new Set(judged.flatMap(({ findings }) => findings[0]?.object ?? []));
  const others = [(manifest && chartKeyOf(manifest)) ?? [], ...suspect.draft().manifests.keys()].flat();
  const keys = [suspect.key, ...others.filter((key) => roots.has(displayKey(key)))];
  const unseen = keys.filter((key) => !liveOf(picture.dossiers.get(key))).map((key) => getCommand(key, IN_FULL));
  const logs = judged.length === 0 && isFluxKey(suspect.key) ? ['flux logs --all-namespaces --level=error'] : [];
  const checks = shortlist(judged).flatMap(({ cause }) => cause.check ?? []);
  const commands = [...new Set([...checks, ...unseen, ...logs, ...(unsure ? ['flux version'] : [])])];
  return commands.length > 0 ? commands : [getCommand(suspect.key, IN_FULL)];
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
