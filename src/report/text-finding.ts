import type { Finding } from './report.js';
import { clipped, someOf } from './repository.js';
import { hang, neutralise, type TextStyle } from './terminal.js';

export const MOST_NAMES = 8;
const SENTENCE_END = /(?<=[^.]\.)(?<!\b(?:e\.g|i\.e)\.) (?=\w)/;
const LONGEST_SENTENCE = 480;
const LONGEST_GIST = 240;
export const OCCURS = { always: 'in every order of events', 'in-some-orders': 'only in some orders of events' };

export const placeOf = ({ location }: Pick<Finding, 'location'>): string | undefined =>
  location && `${location.file}:${location.line}`;

export const sentencesOf = (explanation: string): string[] => explanation.split(SENTENCE_END);

/** What is wrong, and with which object, in one short sentence. */
export function gistOf({ object, explanation }: Pick<Finding, 'object' | 'explanation'>): string {
  const gist = clipped(sentencesOf(explanation)[0] ?? '', LONGEST_GIST);
  return gist.includes(object) ? gist : `${object}: ${gist}`;
}

function title({ object, property, known }: Finding, { colours: { bold, red, dim } }: TextStyle): string {
  return `  ${bold(neutralise(object))} violates ${red(neutralise(property))}${known ? dim(' (known)') : ''}`;
}

/** A finding without its run. `isShort` cuts long messages and lists. */
export function causeLines(finding: Finding, style: TextStyle, isShort: boolean): string[] {
  const { explanation, affects, assumes, occurs } = finding;
  const fact = (label: string, text: string | undefined): string[] => (text ? hang(`  ${label} `, text, style) : []);
  const longest = isShort ? LONGEST_SENTENCE : Number.POSITIVE_INFINITY;
  return [
    title(finding, style),
    ...sentencesOf(explanation).flatMap((sentence) => hang('  ', clipped(sentence, longest), style)),
    ...fact('Also affects:', someOf(affects, style.verbose ? affects.length : isShort ? 3 : MOST_NAMES)),
    ...fact('Only if assumed:', assumes.join('; ')),
    ...fact('Happens:', occurs && !(isShort && occurs === 'always') ? OCCURS[occurs] : undefined),
    ...fact('Written at:', placeOf(finding)),
  ];
}

/** A finding as one entry of a list. */
export function entryLines(finding: Finding, style: TextStyle, gist = gistOf(finding)): string[] {
  const place = placeOf(finding);
  return [
    title(finding, style) + (place ? ` at ${neutralise(place)}` : ''),
    ...(gist ? hang('    ', gist, style) : []),
  ];
}
