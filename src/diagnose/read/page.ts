import { stripVTControlCharacters } from 'node:util';
import type { Quote } from '../../report/report.js';
import { hideGoFields, withoutUserInfo } from '../../secrets/messages.js';
import { type Command, findCommand } from './command.js';
import type { Facts, QuotedFact } from './facts.js';

/** One file as it is being read. Readers take a line's index and return the index after what they used. */
export interface Page {
  readonly file: string;
  readonly lines: readonly string[];
  /** How many lines the files before it have. */
  readonly offset: number;
  readonly facts: Facts;
  /** The command whose output is being read, if any. */
  command?: Command;
  /** The last line of prose, which often says what the next block is. */
  caption: string;
  /** That line speaks of the past. */
  isPast?: boolean;
  /** The line after the last quoted message. */
  quotedUntil?: number;
  /** The line after the last block that was tried as a whole document. */
  brokenUntil?: number;
}

const LONGEST_QUOTE = 600;
/** Whatever the service, the address that a notification is sent to is its password too. */
const DELIVERY = /send notification|postMessage failed/;
const URL_PATH = /(https?:\/\/[^\s/"]{1,253}\/)[^\s"'\\]{12,}/g;
const ENTITIES: Readonly<Record<string, string>> = { quot: '"', '#39': "'", lt: '<', gt: '>', amp: '&', nbsp: ' ' };

/** Undoes what terminals, mail and web pages do to text, and blanks passwords in URLs. Keeps the line numbers. */
export function splitLines(text: string): string[] {
  return withoutUserInfo(hideGoFields(stripVTControlCharacters(text)))
    .replace(/[\ufeff\u200b]/g, '')
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/<\/?(?:pre|code)>/g, '')
    .replace(/&(quot|#39|lt|gt|amp|nbsp);/g, (_, name: string) => ENTITIES[name] ?? '')
    .split(/\r\n|\r|\n/)
    .map((line) => (DELIVERY.test(line) ? line.replace(URL_PATH, '$1(hidden)') : line))
    .map((line) => (/^[>│|`]/.test(line) ? unframed(line.trimEnd()) : line).trimEnd());
}

/** Takes off the marks of a quotation, a box as k9s and Terraform draw it, a Markdown table's bars, or a code span. */
function unframed(line: string): string {
  if (line.startsWith('>')) return line.replace(/^(?:> ?){1,8}/, '');
  if (line.startsWith('│')) return line.replace(/^│ ?|│$/g, '').replaceAll('│', '\t');
  if (line.startsWith('`')) return /^(`{1,3})([^`]{8,})\1$/.exec(line)?.[2] ?? line;
  const cells = line.endsWith('|') ? line.slice(1, -1).split('|') : [line];
  return cells.map((cell) => cell.trim().replace(/^`(.*)`$/, '$1')).join('\t');
}

export function indentOf(line: string): number {
  let indent = 0;
  while (line[indent] === ' ' || line[indent] === '\t') indent++;
  return indent;
}

export function quoteOf(page: Page, at: number, text: string = page.lines[at] ?? ''): Quote {
  const trimmed = text.trim();
  const short = trimmed.length > LONGEST_QUOTE ? `${trimmed.slice(0, LONGEST_QUOTE)}…` : trimmed;
  return { file: page.file, line: at + 1, text: short.replace(/\s{2,}|\t/g, '  ') };
}

export function factAt(page: Page, at: number, text?: string): QuotedFact {
  const quote = quoteOf(page, at, text);
  return { quote, order: page.offset + at, context: page.command?.context, isPast: page.isPast };
}

/** Only `sign` is quoted, since the rest of a line that was not understood may hold a secret. */
export function noteUnread(page: Page, at: number, sign: string): void {
  page.facts.unread.push(quoteOf(page, at, sign));
}

/** A mark that the writer left something out. */
export function isElision(line: string): boolean {
  return /^(?:#\s?)?[[(<]?(?:\.\.\.|…|snip|truncated|omitted|redacted)/i.test(line.trimStart().replace(/^- /, ''));
}

export function isFence(line: string): boolean {
  return /^(?:```|~~~|<\/?details)/.test(line.trimStart());
}

export const KLOG = /^\s{0,20}([IWEF])\d{4} \d\d:\d\d:\d\d\.\d+ +\d+ [\w.-]{1,80}:\d+\] /;

/** Whether a line cannot be the rest of the one above it. */
export function startsAfresh(line: string): boolean {
  if (line === '' || isFence(line) || isElision(line) || /\{"(?:level|ts)"/.test(line)) return true;
  return /^\s{0,20}\d{4}-\d\d-\d\dT/.test(line) || KLOG.test(line) || findCommand(line, 0)?.typed === true;
}
