import type { Finding } from '../report.js';
import { type Fragment, type Markup, markup } from './markup.js';

const NEW_LINE = markup`\n`;

const TONES = new Map(
  Object.entries({
    good: ['holds', 'cures', 'recovered', 'harmless'],
    bad: ['violated', 'stuck', 'error'],
    unsure: ['inconclusive', 'sometimes', 'temporary', 'recovers', 'undecided', 'fault', 'stale read'],
  }).flatMap(([tone, words]) => words.map((word) => [word, tone] as const)),
);

export function badge(word: string): Markup {
  return markup`<span class="badge ${TONES.get(word)}">${word}</span>`;
}

export function bullets(items: readonly Fragment[]): Markup {
  return markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

export function place(location: Finding['location']): Fragment {
  return location && markup`<code>${location.file}:${location.line}</code>`;
}

export function codes(texts: readonly string[]): Fragment {
  return texts.length > 0 && texts.map((text) => markup`<code>${text}</code> `);
}

/** A list of terms, without those that have no value. */
export function facts(entries: Readonly<Record<string, Fragment>>): Markup {
  const present = Object.entries(entries).filter(([, value]) => value);
  return markup`<dl>${present.map(([term, value]) => markup`<dt>${term}</dt> <dd>${value}</dd>\n`)}</dl>`;
}

/** Lines as they were written. */
export function verbatim(lines: readonly string[]): Markup {
  return markup`<pre>${lines.map((line, at) => markup`${at > 0 && NEW_LINE}${line}`)}</pre>`;
}

/** Lines to paste, with a button that copies them. */
export function commands(lines: readonly string[]): Markup {
  return markup`<div class="copyable">${verbatim(lines)}<button type="button" class="copy">Copy</button></div>`;
}

/** A table's cell that breaks only between words, and after the slashes of a name. */
export function words(text: string): Fragment {
  return text
    .split(/(?<=[/ ])/)
    .map((word) => markup`<span class="word">${word.trimEnd()}</span>${word.endsWith(' ') && ' '}`);
}
