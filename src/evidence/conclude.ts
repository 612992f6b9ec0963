import { displayKey } from '../../model/kubernetes/object.js';
import type { Scenario } from '../../model/world/scenario.js';
import { formatDuration, MINUTE, SECOND } from '../engine/duration.js';
import type { Candidate, DiagnosedCase, Finding } from '../report/report.js';
import {
  evidenceOf,
  type Judged,
  MOST_CANDIDATES,
  nextCommands,
  releaseNotes,
  sentenceOn,
  shortlist,
  summaryOf,
} from './answer.js';
import { explain, type Inquiry } from './explain.js';
import type { Suspect } from './suspects/suspect.js';
import type { Trial } from './trial.js';
import { undoing } from './undo.js';

export interface Conclusion {
  readonly diagnosed: DiagnosedCase;
  readonly findings: readonly Finding[];
  /** The likeliest reconstruction. */
  readonly scenario?: Scenario | undefined;
  readonly assumptions: readonly string[];
  readonly notes: readonly string[];
  readonly runs: number;
}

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
  const undone = best && remedies && outcome === 'stuck' ? undoing(inquiry.simulator, suspect, best) : [];
  const findings = (outcome === 'stuck' ? (best?.findings ?? []) : []).map((found, index) => ({
    ...found,
    remedies: [...(index === 0 ? undone : []), ...found.remedies],
    affects: involved.filter((other) => other !== found.object),
    explanation: [best?.cause.text, found.explanation].filter(Boolean).join(' '),
  }));
  const notes = best ? releaseNotes(inquiry, object, best) : [];
  return {
    diagnosed,
    findings,
    scenario: best && described(suspect, best),
    assumptions: best?.result?.assumptions ?? [],
    notes,
    runs: explanations.runs,
  };
}

/** The scenario says what it stands for, and expects what the evidence shows. */
function described({ key, symptom }: Suspect, { scenario, cause, fit }: Trial): Scenario {
  const description = `${sentenceOn(key, symptom)} ${cause.text}`.trim();
  if (!fit?.ready || fit.ready.status === 'True') return { ...scenario, description };
  const expectation = {
    about: 'condition',
    object: key,
    condition: 'Ready',
    status: String(fit.ready.status),
  } as const;
  return {
    ...scenario,
    description,
    timeline: [...scenario.timeline, { at: fit.at, action: { type: 'expect', expectation } }],
  };
}

function judge({ simulator }: Inquiry, suspect: Suspect, trial: Trial, remedies: boolean): Judged {
  const result = simulator.judge(trial.scenario, { remedies });
  const involved = [suspect.key, ...suspect.victims].map(displayKey);
  const bearing = result.findings.filter(
    ({ property, object, affects }) =>
      (suspect.blamesCluster && property === suspect.property) ||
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
