import { neutralise } from '../terminal.js';

/** HTML or XML that is safe as it is. Only the `markup` tag makes it from anything that a user wrote. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Fragment = Markup | string | number | false | null | undefined | readonly Fragment[];

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};
const NOT_XML = /[\p{Cs}\ufffe\uffff]/gu;

/** A template in which every value is text, in an element or a quoted attribute, unless it is markup already. */
export function markup(parts: TemplateStringsArray, ...values: readonly Fragment[]): Markup {
  return new Markup(parts.map((part, index) => part + escaped(values[index])).join(''));
}

function escaped(value: Fragment): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(escaped).join('');
  if (value === false || value === null || value === undefined) return '';
  return neutralise(String(value))
    .replace(NOT_XML, '\ufffd')
    .replace(/[&<>"']/g, (character) => ENTITIES[character] ?? '');
}
