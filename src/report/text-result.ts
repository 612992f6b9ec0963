import { assumptionsIn } from './assumptions.js';
import { depthInWords } from './depth.js';
import { GONE } from './merge-results.js';
import type { FailedExpectation, Finding, Result } from './report.js';
import { hang, neutralise, plural, type TextStyle } from './terminal.js';
import { diagnosisLines } from './text-diagnosis.js';
import { Storyteller } from './text-timeline.js';

const MOST_NAMES = 8;
const SENTENCE_END = /(?<=[^.]\.)(?<!\b(?:e\.g|i\.e)\.) (?=\w)/;
export const OCCURS = { always: 'in every order of events', 'in-some-orders': 'only in some orders of events' };

export function verdictWord({ verdict }: Pick<Result, 'verdict'>, { colours }: TextStyle): string {
  const paint = { holds: colours.green, violated: colours.red, inconclusive: colours.yellow }[verdict];
  return colours.bold(paint(verdict));
}

export function headline(result: Result, style: TextStyle): string {
  const { name, mode, flux, seed, expectations, depth, verdict } = result;
  const context = [mode, flux && `Flux ${flux}`, seed !== null && `seed ${seed}`].filter(Boolean).join(', ');
  const reached = depth && verdict === 'holds' ? ` ${depthInWords(depth.interruptions, depth.faults)}` : '';
  const failed = expectations.failed.length;
  const but = failed > 0 ? style.colours.red(`, ${plural(failed, 'expectation')} failed`) : '';
  return `${style.colours.bold(neutralise(name))}: ${verdictWord(result, style)}${but} (${neutralise(context)})${reached}`;
}

/** All of a result but its remedies, which take longer to find. */
export function verdictLines(result: Result, style: TextStyle): string[] {
  const story = new Storyteller(style);
  const findings = result.findings.flatMap((finding) => ['', ...cause(finding, style), ...story.tell(finding.trace)]);
  const failed = result.expectations.failed.flatMap((expectation) => failure(expectation, style));
  const body = [...findings.slice(1), ...(findings.length > 0 && failed.length > 0 ? [''] : []), ...failed];
  return [
    headline(result, style),
    ...diagnosisLines(result.diagnosis, style),
    ...body,
    ...(body.length > 0 ? [''] : []),
    ...scope(result, style),
  ];
}

export function hasOnlyKnownFindings({ findings }: Result): boolean {
  return findings.length > 0 && findings.every(({ known }) => known);
}

/** Under `--quiet`, the single line for a finished result that holds or has only known findings. */
export function quietLine(result: Result, style: TextStyle): string | undefined {
  const { complete, verdict, findings, expectations, notes } = result;
  const expected = verdict === 'holds' || hasOnlyKnownFindings(result);
  const hasNews = expectations.failed.length > 0 || notes.some((note) => note.endsWith(GONE));
  if (!style.quiet || !complete || !expected || hasNews) return undefined;
  const known = [...new Set(findings.map(({ property }) => property))].join(', ');
  return headline(result, style) + (known && style.colours.dim(neutralise(`, known: ${known}`)));
}

export function noteLines(notes: readonly string[], style: TextStyle): string[] {
  return notes.flatMap((note) => hang(`  ${style.colours.yellow('Note:')} `, note, style));
}

function cause(finding: Finding, style: TextStyle): string[] {
  const { property, object, known, explanation, affects, assumes, occurs, location } = finding;
  const { bold, red, dim } = style.colours;
  const fact = (label: string, text: string | undefined): string[] => (text ? hang(`  ${label} `, text, style) : []);
  return [
    `  ${bold(neutralise(object))} violates ${red(neutralise(property))}${known ? dim(' (known)') : ''}`,
    ...explanation.split(SENTENCE_END).flatMap((sentence) => hang('  ', sentence, style)),
    ...fact('Also affects:', names(affects)),
    ...fact('Only if assumed:', assumes.join('; ')),
    ...fact('Happens:', occurs && OCCURS[occurs]),
    ...fact('Written at:', location && `${location.file}:${location.line}`),
  ];
}

function failure({ time, message, location }: FailedExpectation, style: TextStyle): string[] {
  const place = location ? ` (${location.file}:${location.line})` : '';
  return hang(`  ${style.colours.red('Failed:')} `, `at ${time}, ${message}${place}`, style);
}

/** The verdict's notes, coverage, assumptions and bounds. */
function scope(result: Result, style: TextStyle): string[] {
  const { dim } = style.colours;
  const aside = (label: string, text: string): string[] => (text ? hang(`  ${dim(label)} `, text, style, dim) : []);
  return [
    ...noteLines(result.notes, style),
    ...aside('Proved:', names(result.coverage?.proved ?? [])),
    ...aside('Only sampled:', names(result.coverage?.sampled ?? [])),
    ...assumptionsIn(result).flatMap(({ text, objects }) =>
      aside('Assumed:', objects.length > 0 ? `${names(objects)}: ${text}` : text),
    ),
    ...Object.entries(result.bounds).flatMap(([name, bound]) => aside(`${capitalised(name)}:`, String(bound))),
    ...aside('Effort:', effort(result)),
  ];
}

function capitalised(name: string): string {
  return neutralise(name.charAt(0).toUpperCase() + name.slice(1));
}

/** How much work the verdict took, as in `1,098 states`. */
export function effortCounts({ stats, expectations }: Result): string[] {
  return [
    stats.runs !== undefined && plural(stats.runs, 'run'),
    stats.states > 0 && plural(stats.states, 'state'),
    expectations.passed > 0 && `${plural(expectations.passed, 'expectation')} met`,
  ].filter((count) => count !== false);
}

function effort(result: Result): string {
  const { stats, complete, verdict } = result;
  const time = stats.milliseconds > 0 ? [`${(stats.milliseconds / 1000).toFixed(2)} s`] : [];
  const more = !complete && verdict === 'violated' ? '; stopped early, so there may be more findings' : '';
  return [...effortCounts(result), ...time].join(', ') + more;
}

function names(list: readonly string[]): string {
  const rest = list.length - MOST_NAMES;
  return rest > 1 ? `${list.slice(0, MOST_NAMES).join(', ')} and ${rest} more` : list.join(', ');
}
