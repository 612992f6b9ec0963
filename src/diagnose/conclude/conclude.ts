import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { formatDuration, MINUTE, SECOND } from '../../engine/duration.js';
import { assumptionsIn } from '../../report/assumptions.js';
import type { Assumption, Candidate, DiagnosedCase, Finding, Quote, Result } from '../../report/report.js';
import { isFluxKey, liveAt } from '../read/cluster-evidence.js';
import { getCommand, IN_FULL } from '../rebuild/commands.js';
import { chartKeyOf } from '../rebuild/references.js';
import type { Symptom } from '../symptoms/symptom.js';
import { type Inquiry, tryHypotheses } from './explain.js';
import { listed } from './gaps.js';
import { recovers, type Trial } from './trial.js';

export interface Conclusion {
  readonly diagnosed: DiagnosedCase;
  readonly findings: readonly Finding[];
  /** The likeliest reconstruction. */
  readonly scenario?: Scenario;
  readonly assumptions: readonly Assumption[];
  readonly notes: readonly string[];
  readonly runs: number;
}

/** A trial that reproduces the evidence, with what a replay of it finds. */
export interface Judged extends Trial {
  readonly findings: readonly Finding[];
  readonly result?: Result;
}

const MOST_CANDIDATES = 3;

const sentenceOn = (key: ObjectKey, description: string): string =>
  `${displayKey(key)} ${description}`.replace(/\.?$/, '.');

/** The diagnosis of one symptom. Undefined if it is tentative and no run reproduces it. */
export function conclusionOn(inquiry: Inquiry, symptom: Symptom, remedies: boolean): Conclusion | undefined {
  const explanations = tryHypotheses(inquiry, symptom);
  const judged: Judged[] = [];
  for (const trial of explanations.fitting) {
    const unneeded = recovers(trial) || judged.length >= MOST_CANDIDATES;
    const confirmed = unneeded ? { ...trial, findings: [] } : judge(inquiry, symptom, trial, false);
    if (unneeded || confirmed.findings.length > 0) judged.push(confirmed);
  }
  const [first] = judged;
  if (!first && symptom.tentative && !explanations.cutShort) return undefined;
  const outcome = explanations.cutShort || symptom.doubt ? 'undecided' : outcomeOf(judged);
  const best = first && outcome === 'stuck' && remedies ? judge(inquiry, symptom, first, true) : first;
  const [finding] = best?.findings ?? [];
  const object = outcome === 'stuck' && finding ? finding.object : displayKey(symptom.key);
  const involved = involvedIn(symptom);
  const affects = involved.filter((other) => other !== object);
  const within =
    outcome === 'recovers' ? roundedUp(Math.max(...judged.map(({ fit }) => fit?.endsWithin ?? 0))) : undefined;
  const diagnosed: DiagnosedCase = {
    object,
    affects,
    outcome,
    summary: summaryOf(symptom, judged.length, within, explanations.cutShort),
    ...(within ? { within } : {}),
    evidence: evidenceOf(symptom, judged),
    candidates: shortlist(judged).map((trial) => candidateOf(symptom, trial)),
    next: nextCommands(inquiry, symptom, judged),
  };
  const findings = (outcome === 'stuck' ? (best?.findings ?? []) : []).map((found) => ({
    ...found,
    affects: involved.filter((other) => other !== found.object),
    explanation: [best?.hypothesis.text, found.explanation].filter(Boolean).join(' '),
  }));
  return {
    diagnosed,
    findings,
    scenario: best && described(symptom, best),
    assumptions: best?.result ? assumptionsIn(best.result) : [],
    notes: best ? releaseNotes(inquiry, object, best) : [],
    runs: explanations.runs,
  };
}

const involvedIn = ({ key, affected = [] }: Symptom): string[] => [key, ...affected].map(displayKey);

/** Adds a description, and an `expect` step for the condition that the evidence shows. */
function described({ key, description: seen }: Symptom, { scenario, hypothesis, fit }: Trial): Scenario {
  const description = `${sentenceOn(key, seen)} ${hypothesis.text}`.trim();
  if (!fit?.ready || fit.ready.status === 'True') return { ...scenario, description };
  const expectation = { about: 'condition', object: key, condition: 'Ready', status: fit.ready.status } as const;
  const step = { at: fit.at, action: { type: 'expect', expectation } } as const;
  return { ...scenario, description, timeline: [...scenario.timeline, step] };
}

function judge({ simulator }: Inquiry, symptom: Symptom, trial: Trial, remedies: boolean): Judged {
  const result = simulator.judge(trial.scenario, { remedies, treatments: trial.treatments });
  const involved = involvedIn(symptom);
  const bearing = result.findings.filter(
    ({ property, object, affects }) =>
      (symptom.blamesCluster && property === symptom.property) ||
      [object, ...affects].some((other) => involved.includes(other)),
  );
  const leads = ({ property }: Finding): number => Number(property === symptom.property);
  const findings = bearing.toSorted((a, b) => leads(b) - leads(a));
  return { ...trial, findings, result };
}

function outcomeOf(judged: readonly Judged[]): 'stuck' | 'recovers' | 'undecided' {
  const stuck = judged.filter((trial) => !recovers(trial));
  if (stuck.length === 0) return judged.length > 0 ? 'recovers' : 'undecided';
  const roots = new Set(stuck.flatMap(({ findings }) => findings[0]?.object ?? []));
  return stuck.length === judged.length && roots.size === 1 ? 'stuck' : 'undecided';
}

function roundedUp(milliseconds: number): string {
  const unit = milliseconds > MINUTE ? MINUTE : SECOND;
  return formatDuration(Math.max(1, Math.ceil(milliseconds / unit)) * unit);
}

function candidateOf(symptom: Symptom, trial: Judged): Candidate {
  const [finding] = trial.findings;
  const plain = recovers(trial)
    ? 'Nothing is wrong: a healthy cluster passes through this state.'
    : finding?.explanation;
  return {
    object: finding?.object ?? displayKey(symptom.key),
    cause: trial.hypothesis.text || (plain ?? ''),
    flux: trial.release.flux,
    outcome: recovers(trial) ? 'recovers' : 'stuck',
  };
}

/** The best candidates. If some recover and some stay stuck, at least one of each is listed. */
function shortlist(judged: readonly Judged[]): Judged[] {
  const best = judged.slice(0, MOST_CANDIDATES);
  const other = judged.find((trial) => best.every((listed) => recovers(listed) !== recovers(trial)));
  return other ? [...best.slice(0, -1), other] : best;
}

function summaryOf(symptom: Symptom, causes: number, within: string | undefined, cutShort: boolean): string {
  const { key, description, alike = [], doubt } = symptom;
  const seen = sentenceOn(key, description);
  const all = alike.length > 0 ? `${seen} The same error shows on ${listed(alike)}.` : seen;
  if (cutShort) return `${all} Time ran out before every cause was tried.`;
  if (doubt) return `${seen} ${doubt}`;
  if (within) return `${all} It will recover by itself within ${within}.`;
  if (causes === 0) return `${all} No cause that was tried reproduces this, so it may lie outside what is modelled.`;
  return causes > 1 ? `${all} ${causes} causes reproduce this.` : all;
}

function evidenceOf(symptom: Symptom, judged: readonly Judged[]): Quote[] {
  const quotes = [
    ...symptom.observations.flatMap((observation) => observation.quotes),
    ...(symptom.background ?? []),
    ...(judged[0]?.hypothesis.quotes ?? []),
  ];
  return [...new Map(quotes.map((quote) => [`${quote.file}:${quote.line}:${quote.text}`, quote])).values()];
}

function nextCommands({ cluster, installed }: Inquiry, symptom: Symptom, judged: readonly Judged[]): string[] {
  const unsure = installed === undefined || installed.basis === 'stated';
  const version = unsure ? ['flux version'] : [];
  if (symptom.settledBy) return [symptom.settledBy, ...version];
  const isOwnerUnknown = symptom.leftover && !symptom.leftover.owner;
  if (judged.length === 1) return [...(isOwnerUnknown ? [getCommand(symptom.key, IN_FULL)] : []), ...version];
  const manifest = symptom.draft().manifests.get(symptom.key);
  const roots = new Set(judged.flatMap(({ findings }) => findings[0]?.object ?? []));
  const others = [(manifest && chartKeyOf(manifest)) ?? [], ...symptom.draft().manifests.keys()].flat();
  const keys = [symptom.key, ...others.filter((key) => roots.has(displayKey(key)))];
  const unseen = keys.filter((key) => !liveAt(cluster, key)).map((key) => getCommand(key, IN_FULL));
  const logs = judged.length === 0 && isFluxKey(symptom.key) ? ['flux logs --all-namespaces --level=error'] : [];
  const checks = shortlist(judged).flatMap(({ hypothesis }) => hypothesis.check ?? []);
  const commands = [...new Set([...checks, ...unseen, ...logs, ...version])];
  return commands.length > 0 ? commands : [getCommand(symptom.key, IN_FULL)];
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
