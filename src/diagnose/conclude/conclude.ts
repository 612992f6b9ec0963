import { displayKey } from '../../../model/kubernetes/object.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { formatDuration, MINUTE, SECOND } from '../../engine/duration.js';
import type { Candidate, DiagnosedCase, Finding } from '../../report/report.js';
import type { Symptom } from '../symptoms/symptom.js';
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

/** The diagnosis of one symptom. Undefined if it is tentative and no run reproduces it. */
export function conclude(inquiry: Inquiry, symptom: Symptom, remedies: boolean): Conclusion | undefined {
  const explanations = explain(inquiry, symptom);
  const judged: Judged[] = [];
  for (const trial of explanations.fitting) {
    const unneeded = trial.fit?.endsWithin !== undefined || judged.length >= MOST_CANDIDATES;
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
    summary: summaryOf(symptom, { outcome, within, judged, explanations }),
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
    assumptions: best?.result?.assumptions ?? [],
    notes: best ? releaseNotes(inquiry, object, best) : [],
    runs: explanations.runs,
  };
}

const involvedIn = ({ key, affected = [] }: Symptom): string[] => [key, ...affected].map(displayKey);

/** Adds a description, and an `expect` step for the condition that the evidence shows. */
function described({ key, description: seen }: Symptom, { scenario, hypothesis, fit }: Trial): Scenario {
  const description = `${sentenceOn(key, seen)} ${hypothesis.text}`.trim();
  if (!fit?.ready || fit.ready.status === 'True') return { ...scenario, description };
  const expectation = {
    about: 'condition',
    object: key,
    condition: 'Ready',
    status: String(fit.ready.status),
  } as const;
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
  const stuck = judged.filter(({ fit }) => fit?.endsWithin === undefined);
  if (stuck.length === 0) return judged.length > 0 ? 'recovers' : 'undecided';
  const roots = new Set(stuck.flatMap(({ findings }) => findings[0]?.object ?? []));
  return stuck.length === judged.length && roots.size === 1 ? 'stuck' : 'undecided';
}

function roundedUp(milliseconds: number): string {
  const unit = milliseconds > MINUTE ? MINUTE : SECOND;
  return formatDuration(Math.max(1, Math.ceil(milliseconds / unit)) * unit);
}

function candidateOf(symptom: Symptom, { hypothesis, release, fit, findings }: Judged): Candidate {
  const recovers = fit?.endsWithin !== undefined;
  const plain = recovers ? 'Nothing is wrong: a healthy cluster passes through this state.' : findings[0]?.explanation;
  return {
    object: findings[0]?.object ?? displayKey(symptom.key),
    cause: hypothesis.text || (plain ?? ''),
    flux: release.flux,
    outcome: recovers ? 'recovers' : 'stuck',
  };
}
