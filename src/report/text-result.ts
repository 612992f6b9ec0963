import type { FailedExpectation, Finding, Result, TraceStep } from './report.js';
import { hang, neutralise, plural, type TextStyle } from './terminal.js';
import { timelineLines } from './text-timeline.js';

const MOST_NAMES = 8;
const OCCURS = { always: 'in every order of events', 'in-some-orders': 'only in some orders of events' };

export function verdictWord({ verdict }: Pick<Result, 'verdict'>, { colours }: TextStyle): string {
  const paint = { holds: colours.green, violated: colours.red, inconclusive: colours.yellow }[verdict];
  return colours.bold(paint(verdict));
}

export function headline(result: Result, style: TextStyle): string {
  const { name, mode, flux, seed, expectations } = result;
  const context = [mode, flux && `Flux ${flux}`, seed !== null && `seed ${seed}`].filter(Boolean).join(', ');
  const failed = expectations.failed.length;
  const but = failed > 0 ? style.colours.red(`, ${plural(failed, 'expectation')} failed`) : '';
  return `${style.colours.bold(neutralise(name))}: ${verdictWord(result, style)}${but} (${neutralise(context)})`;
}

/** All of a result but its remedies, which take longer to find. */
export function verdictLines(result: Result, style: TextStyle): string[] {
  const told = new Set<string>();
  const findings = result.findings.flatMap((finding) => ['', ...cause(finding, style), ...story(finding, told, style)]);
  const failed = result.expectations.failed.flatMap((expectation) => failure(expectation, style));
  const body = [...findings.slice(1), ...(findings.length > 0 && failed.length > 0 ? [''] : []), ...failed];
  return [headline(result, style), ...body, ...(body.length > 0 ? [''] : []), ...scope(result, style)];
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
    ...hang('  ', explanation, style),
    ...fact('Also affects:', names(affects)),
    ...fact('Only if assumed:', assumes.join('; ')),
    ...fact('Happens:', occurs && OCCURS[occurs]),
    ...fact('Written at:', location && `${location.file}:${location.line}`),
  ];
}

/** `told` holds the timelines that are already on the page. */
function story({ trace }: Finding, told: Set<string>, style: TextStyle): string[] {
  const section = (heading: string, steps: readonly TraceStep[]): string[] => {
    const lines = timelineLines(steps, style);
    if (lines.length === 0) return [];
    const text = [heading, ...lines].join('\n');
    if (told.has(text)) return [];
    told.add(text);
    return ['', `  ${heading}`, ...lines];
  };
  return [
    ...section('What the search added:', trace.actions),
    ...section('How it gets there:', trace.prefix),
    ...section('Then, for ever:', trace.loop),
  ];
}

function failure({ time, message, location }: FailedExpectation, style: TextStyle): string[] {
  const place = location ? ` (${location.file}:${location.line})` : '';
  return hang(`  ${style.colours.red('Failed:')} `, `at ${time}, ${message}${place}`, style);
}

/** What the verdict rests on and how far it reaches. */
function scope(result: Result, style: TextStyle): string[] {
  const { dim } = style.colours;
  const aside = (label: string, text: string): string[] => (text ? hang(`  ${dim(label)} `, text, style, dim) : []);
  const bounds = Object.entries(result.bounds).map(([name, bound]) => `${name}: ${bound}`);
  return [
    ...noteLines(result.notes, style),
    ...aside('Proved:', names(result.coverage?.proved ?? [])),
    ...aside('Only sampled:', names(result.coverage?.sampled ?? [])),
    ...result.assumptions.flatMap((assumption) => aside('Assumed:', assumption)),
    ...aside('Bounds:', bounds.join('; ')),
    ...aside('Effort:', effort(result)),
  ];
}

function effort({ stats, expectations, complete, verdict }: Result): string {
  const parts = [
    stats.runs !== undefined && plural(stats.runs, 'run'),
    stats.states > 0 && plural(stats.states, 'state'),
    expectations.passed > 0 && `${plural(expectations.passed, 'expectation')} met`,
    stats.milliseconds > 0 && `${(stats.milliseconds / 1000).toFixed(2)} s`,
  ];
  const more = !complete && verdict === 'violated' ? '; stopped early, so there may be more findings' : '';
  return parts.filter(Boolean).join(', ') + more;
}

function names(list: readonly string[]): string {
  const rest = list.length - MOST_NAMES;
  return rest > 1 ? `${list.slice(0, MOST_NAMES).join(', ')} and ${rest} more` : list.join(', ');
}
