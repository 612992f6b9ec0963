import { UNJUDGED } from './merge-results.js';
import type { Assumption, Result } from './report.js';
import {
  CHANGES_NOTHING,
  clipped,
  coverageOf,
  effectsOf,
  oldFailuresOf,
  settingsToPaste,
  someOf,
  weighedAssumptions,
} from './repository.js';
import { hang, neutralise, plural, type TextStyle } from './terminal.js';
import { gistOf, MOST_NAMES, placeOf } from './text-finding.js';

/** How many of each kind of line a repository's short report has. */
const MOST = { names: 4, lines: 4, oldFailures: 2, characters: 300 };

export const isShort = ({ checked }: Result, { verbose }: TextStyle): boolean => checked !== undefined && !verbose;

export function noteLines(notes: readonly string[], style: TextStyle): string[] {
  return notes.flatMap((note) => hang(`  ${style.colours.yellow('Note:')} `, note, style));
}

/** What a change does, and the verdict's notes, coverage, assumptions and bounds. `told` are the assumptions above. */
export function scopeLines(result: Result, style: TextStyle, told: Set<string>): string[] {
  const { checked, change, notes, coverage, bounds } = result;
  const { dim } = style.colours;
  const short = isShort(result, style);
  const names = (list: readonly string[] = []): string =>
    someOf(list, style.verbose ? list.length : short ? MOST.names : MOST_NAMES);
  const fact = (label: string, text: string): string[] => hang(`  ${label}: `, text, style);
  const aside = (label: string, text: string): string[] =>
    text ? hang(`  ${dim(`${label}:`)} `, text, style, dim) : [];
  const few = (texts: readonly string[], most = MOST.lines): string[] => {
    const rest = texts.length - most;
    if (!short) return [...texts];
    return [
      ...texts.slice(0, rest > 1 ? most : undefined).map((text) => clipped(text, MOST.characters)),
      ...(rest > 1 ? [`and ${rest} more`] : []),
    ];
  };
  const sentence = ({ text, objects }: Assumption): string =>
    objects.length > 0 ? `${names(objects)}: ${text}` : text;
  const { weighty, routine } = weighedAssumptions(result);
  const assumed = (short ? weighty : [...weighty, ...routine]).map(sentence);
  const fresh = assumed.filter((text) => !(short && told.has(text)));
  const shown = short ? fresh.slice(0, MOST.lines) : fresh;
  for (const text of shown) told.add(text);
  const counted = [
    shown.length < fresh.length && `${fresh.length - shown.length} more that could hide a fault`,
    fresh.length < assumed.length && `${assumed.length - fresh.length} as above`,
    routine.length > 0 && plural(routine.length, 'routine assumption'),
  ];
  const effects = change ? effectsOf(change) : [];
  return [
    ...(checked ? fact('Checked', coverageOf(checked) + (change ? `, against ${change.base}` : '')) : []),
    ...(change && effects.length === 0 ? fact('Change', CHANGES_NOTHING) : []),
    ...effects.flatMap(({ verb, objects }) => fact(verb, names(objects))),
    ...few((checked?.unreached ?? []).map(({ file, because }) => `${file}: ${because}`)).flatMap((text) =>
      fact('Not reached', text),
    ),
    ...(change ? oldFailuresOf(change) : []).flatMap(({ label, failures }) =>
      few(
        failures.map((one) => `${gistOf(one)}${one.location ? ` (${placeOf(one)})` : ''}`),
        MOST.oldFailures,
      ).flatMap((text) => fact(label, text)),
    ),
    ...noteLines(few(notes.filter((note) => !(short && note.startsWith(UNJUDGED)))), style),
    ...aside('Proved', short ? '' : names(coverage?.proved)),
    ...aside('Only sampled', names(coverage?.sampled)),
    ...few(shown).flatMap((text) => aside('Assumed', text)),
    ...(short
      ? aside('Also assumed', counted.filter(Boolean).join(', '))
      : Object.entries(bounds).flatMap(([name, bound]) => aside(capitalised(name), String(bound)))),
    ...aside('Effort', effort(result)),
  ];
}

/** They stand at the margin, so that they can be pasted. */
export function settingsLines({ suggestedSettings }: Result, style: TextStyle): string[] {
  const settings = suggestedSettings && settingsToPaste(suggestedSettings);
  return settings ? ['', ...hang('  ', settings.lead, style), ...settings.lines.map(neutralise)] : [];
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
