import type { Finding, Result, Verdict } from './report.js';

/** The result of a run that found nothing because it never started. */
export function unstarted({ name, mode, flux, seed }: Pick<Result, 'name' | 'mode' | 'flux' | 'seed'>): Result {
  return {
    name,
    mode,
    flux,
    verdict: 'inconclusive',
    complete: false,
    bounds: {},
    assumptions: [],
    notes: [],
    seed: mode === 'fuzz' ? seed : null,
    findings: [],
    expectations: { passed: 0, failed: [] },
    stats: { states: 0, transitions: 0, milliseconds: 0 },
  };
}

/** A result that misses a part keeps its findings, and never holds. */
export function cutShort(result: Result, why: string): Result {
  return { ...result, verdict: verdictOfPart(result.findings), complete: false, notes: [...result.notes, why] };
}

/** Known findings excuse themselves, not the part that was left out, where a new one may be. */
function verdictOfPart(findings: readonly Finding[]): Verdict {
  return findings.some(({ known }) => !known) ? 'violated' : 'inconclusive';
}

/** One result from those of a scenario's shares, given in order. */
export function mergeResults(first: Result, ...others: readonly Result[]): Result {
  if (others.length === 0) return first;
  const parts = [first, ...others];
  const sum = (figure: (part: Result) => number | undefined): number =>
    parts.reduce((total, part) => total + (figure(part) ?? 0), 0);
  const violated = parts.find((part) => part.verdict === 'violated');
  const undecided = parts.some((part) => part.verdict === 'inconclusive');
  const findings = mergeFindings(parts.flatMap((part) => part.findings));
  const failed = new Map(parts.flatMap((part) => part.expectations.failed).map((one) => [JSON.stringify(one), one]));
  return {
    ...first,
    verdict: undecided ? verdictOfPart(findings) : (violated ?? first).verdict,
    complete: parts.every((part) => part.complete),
    bounds: Object.assign({}, ...parts.map((part) => part.bounds).reverse()),
    assumptions: union(parts.map((part) => part.assumptions)),
    notes: union(parts.map((part) => part.notes)),
    seed: (violated ?? first).seed,
    findings,
    expectations: { passed: Math.max(...parts.map((part) => part.expectations.passed)), failed: [...failed.values()] },
    ...mergeCoverage(parts),
    stats: {
      states: sum((part) => part.stats.states),
      transitions: sum((part) => part.stats.transitions),
      ...(parts.some((part) => part.stats.runs !== undefined) && { runs: sum((part) => part.stats.runs) }),
      milliseconds: sum((part) => part.stats.milliseconds),
    },
  };
}

/** One finding per property and root cause, as in a single run. */
function mergeFindings(findings: readonly Finding[]): Finding[] {
  const merged = new Map<string, Finding>();
  for (const finding of findings) {
    const key = `${finding.property} ${finding.object}`;
    const earlier = merged.get(key);
    merged.set(key, earlier ? { ...earlier, affects: union([earlier.affects, finding.affects]) } : finding);
  }
  return [...merged.values()];
}

function mergeCoverage(parts: readonly Result[]): Pick<Result, 'coverage'> {
  if (!parts.some((part) => part.coverage)) return {};
  const sampled = union(parts.map((part) => part.coverage?.sampled ?? []));
  const proved = union(parts.map((part) => part.coverage?.proved ?? [])).filter((name) => !sampled.includes(name));
  return { coverage: { proved, sampled } };
}

function union(lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())];
}
