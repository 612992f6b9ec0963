// The text in which variables are substituted. Its quotes and line breaks are go-yaml's, not those of the file in Git,
// and decide what a value turns into. Source: go.yaml.in/yaml v2.4.4, encode.go and emitterc.go.
import { isJsonObject, type Json } from '../../../src/engine/json.js';
import { compareText, entriesOf, isList } from '../../kubernetes/plain-data.js';
import { plainValue } from '../common/go-yaml.js';

const WIDTH = 80;
const UNPRINTABLE = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NEEDS_QUOTES = /^(?:[#,[\]{}&*!|>'"%@` ]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;
const TIME = /^(?:\d{4}-\d\d?-\d\d?(?:[Tt ]\d\d?:\d\d?:\d\d?\S*)?|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?)$/;
const ESCAPES: Readonly<Record<string, string>> = { '\n': 'n', '\t': 't', '\r': 'r', '"': '"', '\\': '\\' };

function doubleQuoted(text: string): string {
  const escaped = [...text].map((letter) => {
    if (ESCAPES[letter]) return `\\${ESCAPES[letter]}`;
    return UNPRINTABLE.test(letter) ? `\\U${letter.codePointAt(0)?.toString(16).padStart(8, '0')}` : letter;
  });
  return `"${escaped.join('')}"`;
}

function inline(text: string): string {
  if (text.includes('\n') || UNPRINTABLE.test(text) || plainValue(text) !== text || TIME.test(text) || text === '<<') {
    return doubleQuoted(text);
  }
  return NEEDS_QUOTES.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

function literal(text: string, margin: string): string {
  const chomping = /(^|\n)\n$/.test(text) ? '+' : text.endsWith('\n') ? '' : '-';
  const lines = text.replace(/\n$/, '').split('\n');
  return [`|${/^[ \n]/.test(text) ? '2' : ''}${chomping}`, ...lines.map((line) => line && margin + line)].join('\n');
}

/** `start` is what its line holds so far. A long scalar is broken at single spaces, and goes on at `margin`. */
function scalar(start: string, text: string, margin: string): string[] {
  if (text.includes('\n') && !UNPRINTABLE.test(text) && !/ (\n|$)/.test(text)) return [start + literal(text, margin)];
  const [first, ...words] = inline(text).split(/(?<=[^ ])(?<!^['"]) (?! |['"]$)/);
  const lines = [start + first];
  for (const word of words) {
    const line = lines.pop() as string;
    lines.push(...(line.length > WIDTH ? [line, margin + word] : [`${line} ${word}`]));
  }
  return lines;
}

const hasEntries = (value: Json): boolean =>
  isList(value) ? value.length > 0 : isJsonObject(value) && entriesOf(value).length > 0;

/** The lines of a value whose first line begins with `start`, and whose others begin with `margin`. */
function linesOf(value: Json, start: string, margin: string): string[] {
  if (typeof value === 'string') return scalar(start, value, margin);
  const inner = `${margin}  `;
  if (isList(value) && hasEntries(value)) {
    return value.flatMap((item, index) => linesOf(item, `${index ? margin : start}- `, inner));
  }
  if (!isJsonObject(value) || !hasEntries(value)) return [start + JSON.stringify(value)];
  return entriesOf(value)
    .toSorted(([a], [b]) => compareText(a, b))
    .flatMap(([key, item], index) => {
      const head = `${index ? margin : start}${inline(key)}:`;
      if (!hasEntries(item)) return linesOf(item, `${head} `, inner);
      return [head, ...(isList(item) ? linesOf(item, margin, margin) : linesOf(item, inner, inner))];
    });
}

export const toGoYaml = (value: Json): string => `${linesOf(value, '', '').join('\n')}\n`;
