// Users' text inside Markdown. Only a code span or a fence keeps GitHub from linking a mention, an issue or a URL.
import { neutralise } from './terminal.js';

/** A word in which Markdown and the forges see nothing. */
const PLAIN_WORD = /^[("']*[A-Za-z]+(?:['-][A-Za-z]+)*[)"',.;:]*$/;
const NUMBER = /^\(?\d{1,6}[,.)]*$/;

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest));
}

export function code(text: string): string {
  const inner = neutralise(text).trim() || ' ';
  const [fence, pad] = [fenceFor(inner, 1), inner.includes('`') ? ' ' : ''];
  return `${fence}${pad}${inner}${pad}${fence}`;
}

/** Sentences, with each stretch of words that are not plain as code. */
export function prose(text: string): string {
  const stretches: { isPlain: boolean; words: string[] }[] = [];
  for (const [index, word] of neutralise(text).split(' ').filter(Boolean).entries()) {
    // A number at the start of a line would begin a list.
    const isPlain = PLAIN_WORD.test(word) || (index > 0 && NUMBER.test(word));
    const last = stretches.at(-1);
    if (last?.isPlain === isPlain) last.words.push(word);
    else stretches.push({ isPlain, words: [word] });
  }
  const asCode = (stretch: string): string => {
    const end = stretch.length > 1 && /[,.;:]$/.test(stretch) && !stretch.endsWith('..') ? -1 : stretch.length;
    return code(stretch.slice(0, end)) + stretch.slice(end);
  };
  return stretches.map(({ isPlain, words }) => (isPlain ? words.join(' ') : asCode(words.join(' ')))).join(' ');
}

export function fenced(language: string, lines: readonly string[]): string {
  const text = lines.map((line) => line.split('\t').map(neutralise).join('\t')).join('\n');
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** `summary` must be our own words. */
export const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
