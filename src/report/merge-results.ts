import { groupBy } from '../engine/collections.js';
import { assumptionsIn, joinAssumptions } from './assumptions.js';
import { deepest } from './depth.js';
import type { Finding, Result } from './report.js';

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
  return mergeResults(result, { ...unstarted(result), notes: [why] });
}

/** The bounds of the part that skipped the most orders of events. That part has the longest `orders` text. */
function narrowestBounds(parts: readonly Result[]): Result['bounds'] {
  const all = parts.map(({ bounds }) => bounds).reverse();
  return Object.assign({}, ...all.sort((a, b) => String(a.orders).length - String(b.orders).length));
}

/** Joins the results of the parts into which one scenario's work was split, given in order. */
export function mergeResults(first: Result, ...others: readonly Result[]): Result {
  if (others.length === 0) return first;
  const parts = [first, ...others];
  const sum = (figure: (part: Result) => number | undefined): number =>
    parts.reduce((total, part) => total + (figure(part) ?? 0), 0);
  const violated = parts.find((part) => part.verdict === 'violated');
  const complete = parts.every((part) => part.complete && part.verdict !== 'inconclusive');
  const findings = mergeFindings(parts);
  const depths = parts.flatMap(({ depth }) => depth ?? []);
  const failed = new Map(parts.flatMap((part) => part.expectations.failed).map((one) => [JSON.stringify(one), one]));
  return {
    ...first,
    file: parts.find(({ file }) => file)?.file,
    verdict: findings.length > 0 ? 'violated' : complete ? 'holds' : 'inconclusive',
    complete,
    bounds: narrowestBounds(parts),
    ...joinAssumptions(parts.flatMap(assumptionsIn)),
    notes: mergeNotes(parts),
    seed: (violated ?? first).seed,
    findings,
    expectations: { passed: Math.max(...parts.map((part) => part.expectations.passed)), failed: [...failed.values()] },
    ...mergeCoverage(parts),
    ...mergeRepository(parts),
    ...(depths.length > 0 && { depth: deepest(depths) }),
    stats: {
      states: sum((part) => part.stats.states),
      transitions: sum((part) => part.stats.transitions),
      ...(parts.some((part) => part.stats.runs !== undefined) && { runs: sum((part) => part.stats.runs) }),
      milliseconds: sum((part) => part.stats.milliseconds),
    },
  };
}

/** One finding per property and root cause, as in a single run. */
function mergeFindings(parts: readonly Result[]): Finding[] {
  const keyOf = ({ property, object }: Finding): string => `${property} ${object}`;
  const groups = groupBy(
    parts.flatMap((part) => part.findings),
    keyOf,
  );
  const merged = [...groups.values()].map((same) => ({
    ...same[0],
    affects: union(same.map(({ affects }) => affects)),
  }));
  // A finding with no object and no trace says that something never happened, so every part must report it.
  const isAbsence = ({ object, trace }: Finding): boolean => object === parts[0]?.name && trace.prefix.length === 0;
  return merged.filter(
    (finding) => !isAbsence(finding) || parts.every((part) => part.findings.map(keyOf).includes(keyOf(finding))),
  );
}

export const UNJUDGED = 'nothing to judge for ';
export const GONE = ' no longer occurs';

/** A note that something did not happen is kept only if every part has it. */
function mergeNotes(parts: readonly Result[]): string[] {
  const lists = parts.map(({ notes }) => notes);
  const unjudgedIn = (note = ''): string[] => (note ? note.slice(UNJUDGED.length).split(', ') : []);
  const unjudged = common(lists.map((notes) => unjudgedIn(notes.find((note) => note.startsWith(UNJUDGED)))));
  return [
    ...union(lists).filter((note) => !note.startsWith(UNJUDGED) && !note.endsWith(GONE)),
    ...(unjudged.length > 0 ? [UNJUDGED + unjudged.join(', ')] : []),
    ...common(lists).filter((note) => note.endsWith(GONE)),
  ];
}

function common(lists: readonly (readonly string[])[]): string[] {
  return union(lists).filter((item) => lists.every((list) => list.includes(item)));
}

/** Every part reads the whole repository, but each has its own findings, and may see a replacement that others don't. */
function mergeRepository(parts: readonly Result[]): Pick<Result, 'checked' | 'change' | 'suggestedSettings'> {
  const checked = parts.find((part) => part.checked)?.checked;
  const changes = parts.flatMap(({ change }) => change ?? []);
  const settings = parts.flatMap(({ suggestedSettings }) => suggestedSettings ?? []);
  const replaces = union(changes.map((one) => one.replaces));
  const change = changes[0] && {
    ...changes[0],
    replaces,
    updates: changes[0].updates.filter((object) => !replaces.includes(object)),
    wrongBefore: distinct(changes.flatMap((one) => one.wrongBefore)),
    mends: distinct(changes.flatMap((one) => one.mends)),
  };
  const provides = union(settings.map((one) => one.provides));
  const suggestedSettings = { provides, known: distinct(settings.flatMap((one) => one.known)) };
  return { ...(checked && { checked }), ...(change && { change }), ...(settings.length > 0 && { suggestedSettings }) };
}

function distinct<Item extends { property: string; object: string }>(items: readonly Item[]): Item[] {
  return [...groupBy(items, ({ property, object }) => `${property} ${object}`).values()].map(([first]) => first);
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
