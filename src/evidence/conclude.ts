import { displayKey } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { formatDuration, MINUTE, SECOND } from '../engine/duration.js';
import type { Candidate, DiagnosedCase, Finding, Quote, Result } from '../report/report.js';
import { getCommand, IN_FULL } from './causes/cause.js';
import { type Explanations, explain, type Inquiry } from './explain.js';
import { isFluxKey, liveOf } from './picture.js';
import { chartKeyOf } from './rebuild/references.js';
import type { Suspect } from './suspects/suspect.js';
import type { Trial } from './trial.js';

export interface Conclusion {
  readonly diagnosed: DiagnosedCase;
  readonly findings: readonly Finding[];
  /** The likeliest reconstruction. */
  readonly scenario?: Scenario | undefined;
  readonly assumptions: readonly string[];
  readonly notes: readonly string[];
  readonly runs: number;
}

interface Judged extends Trial {
  readonly findings: readonly Finding[];
  readonly result?: Result;
}

const MOST_CANDIDATES = 3;

/** What a suspect comes to. Undefined if it was a false lead. */
export function conclude(inquiry: Inquiry, suspect: Suspect, remedies: boolean): Conclusion | undefined {
  const explanations = explain(inquiry, suspect);
  const judged: Judged[] = [];
  for (const trial of explanations.fitting) {
    const unneeded = trial.fit?.endsWithin !== undefined || judged.length >= MOST_CANDIDATES;
    const confirmed = unneeded ? { ...trial, findings: [] } : judge(inquiry, suspect, trial, false);
    if (unneeded || confirmed.findings.length > 0) judged.push(confirmed);
  }
  const [first] = judged;
  if (!first && suspect.tentative && !explanations.cutShort) return undefined;
  const outcome = explanations.cutShort || suspect.doubt ? 'undecided' : outcomeOf(judged);
  const best = first && outcome === 'stuck' && remedies ? judge(inquiry, suspect, first, true) : first;
  const [finding] = best?.findings ?? [];
  const object = outcome === 'stuck' && finding ? finding.object : displayKey(suspect.key);
  const involved = [displayKey(suspect.key), ...suspect.victims.map(displayKey)];
  const affects = involved.filter((other) => other !== object);
  const within =
    outcome === 'recovers' ? roundedUp(Math.max(...judged.map(({ fit }) => fit?.endsWithin ?? 0))) : undefined;
  const diagnosed: DiagnosedCase = {
    object,
    affects,
    outcome,
    summary: summaryOf(suspect, { outcome, within, judged, explanations }),
    ...(within ? { within } : {}),
    evidence: evidenceOf(suspect, judged),
    candidates: shortlist(judged).map((trial) => candidateOf(suspect, trial)),
    next: nextCommands(inquiry, suspect, judged),
  };
  const findings = (outcome === 'stuck' ? (best?.findings ?? []) : []).map((found) => ({
    ...found,
    affects: involved.filter((other) => other !== found.object),
    explanation: [best?.cause.text, found.explanation].filter(Boolean).join(' '),
  }));
  const notes = best ? releaseNotes(inquiry, object, best) : [];
  return {
    diagnosed,
    findings,
    scenario: best?.scenario,
    assumptions: best?.result?.assumptions ?? [],
    notes,
    runs: explanations.runs,
  };
}

function judge({ simulator }: Inquiry, suspect: Suspect, trial: Trial, remedies: boolean): Judged {
  const result = simulator.judge(trial.scenario, { remedies });
  const involved = [suspect.key, ...suspect.victims].map(displayKey);
  const bearing = result.findings.filter(({ object, affects }) =>
    [object, ...affects].some((other) => involved.includes(other)),
  );
  const leads = ({ property }: Finding): number => Number(property === suspect.property);
  const findings = bearing.toSorted((a, b) => leads(b) - leads(a));
  return { ...trial, findings, result };
}

function outcomeOf(judged: readonly Judged[]): 'stuck' | 'recovers' | 'undecided' {
  const stuck = judged.filter(({ fit }) => fit?.endsWithin === undefined);
  if (stuck.length === 0) return judged.length > 0 ? 'recovers' : 'undecided';
  const roots = new Set(stuck.flatMap(({ findings }) => findings[0]?.object ?? []));
  return stuck.length === judged.length && roots.size === 1 ? 'stuck' : 'undecided';
}

/** If there are too many to list, those listed still show that the outcome is open. */
function shortlist(judged: readonly Judged[]): Judged[] {
  const ends = (trial: Judged | undefined): boolean => trial?.fit?.endsWithin !== undefined;
  const other = judged
    .slice(MOST_CANDIDATES)
    .find((trial) => judged.slice(0, MOST_CANDIDATES).every((listed) => ends(listed) !== ends(trial)));
  return other ? [...judged.slice(0, MOST_CANDIDATES - 1), other] : judged.slice(0, MOST_CANDIDATES);
}

function roundedUp(milliseconds: number): string {
  const unit = milliseconds > MINUTE ? MINUTE : SECOND;
  return formatDuration(Math.max(1, Math.ceil(milliseconds / unit)) * unit);
}

function candidateOf(suspect: Suspect, { cause, release, fit, findings }: Judged): Candidate {
  const recovers = fit?.endsWithin !== undefined;
  const plain = recovers ? 'Nothing is wrong: a healthy cluster passes through this state.' : findings[0]?.explanation;
  return {
    object: findings[0]?.object ?? displayKey(suspect.key),
    cause: cause.text || (plain ?? ''),
    flux: release.flux,
    outcome: recovers ? 'recovers' : 'stuck',
  };
}

interface Answer {
  readonly outcome: DiagnosedCase['outcome'];
  readonly within: string | undefined;
  readonly judged: readonly Judged[];
  readonly explanations: Explanations;
}

function summaryOf(
  { key, symptom, alike = [], doubt }: Suspect,
  { outcome, within, judged, explanations }: Answer,
): string {
  const seen = `${displayKey(key)} ${symptom}`.replace(/\.?$/, '.');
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

function evidenceOf(suspect: Suspect, judged: readonly Judged[]): Quote[] {
  const quotes = [
    ...suspect.observations.flatMap((observation) => observation.quotes),
    ...(suspect.background ?? []),
    ...(judged[0]?.cause.quotes ?? []),
  ];
  return [...new Map(quotes.map((quote) => [`${quote.file}:${quote.line}:${quote.text}`, quote])).values()];
}

function nextCommands({ picture, installed }: Inquiry, suspect: Suspect, judged: readonly Judged[]): string[] {
  const unsure = installed === undefined || installed.basis === 'stated';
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

function releaseNotes({ installed, plausible }: Inquiry, object: string, { release }: Judged): string[] {
  if (installed ? installed.release === release : plausible.includes(release)) return [];
  const against = installed
    ? `names Flux ${installed.release.flux}`
    : `has API versions of Flux ${plausible[0]?.flux} to ${plausible.at(-1)?.flux}`;
  return [
    `What ${object} shows is reproduced on Flux ${release.flux}, but the evidence ${against}, where it is not. Check the controllers' own versions.`,
  ];
}
