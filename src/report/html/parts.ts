import type { Finding } from '../report.js';
import { type Fragment, Markup, markup } from './markup.js';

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

/** Lines as they were written. A patch applies only with its tabs and carriage returns. */
export function verbatim(lines: readonly string[]): Markup {
  const parts = lines.join('\n').split(/([\t\n\r])/);
  return markup`<pre>${parts.map((part, at) => (at % 2 === 0 ? part : new Markup(`&#${part.charCodeAt(0)};`)))}</pre>`;
}

/** It copies the text of the element before it. */
export const copyButton = (label: string): Markup => markup`<button type="button" class="copy">${label}</button>`;

/** Lines to paste, with a button that copies them. */
export function commands(lines: readonly string[]): Markup {
  return markup`<div class="copyable">${verbatim(lines)}${copyButton('Copy')}</div>`;
}

/** A table's cell that breaks only between words, and after the slashes of a name. */
export function words(text: string): Fragment {
  return text
    .split(/(?<=[/ ])/)
    .map((word) => markup`<span class="word">${word.trimEnd()}</span>${word.endsWith(' ') && ' '}`);
}
