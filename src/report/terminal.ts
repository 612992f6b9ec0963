import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import { unicodeEscape } from '../../model/kubernetes/plain-data.js';

export interface TextStyle {
  readonly colours: ReturnType<typeof picocolors.createColors>;
  /** The column at which prose wraps. */
  readonly width: number;
  /** Prints only one line for a result that holds, or whose findings are all known. */
  readonly quiet?: boolean | undefined;
  /** Leaves nothing out to fit a screen. */
  readonly verbose?: boolean | undefined;
}

const NARROWEST = 60;
const WIDEST = 120;

/** For files and pipes: no colour, and long lines left whole so that they can be searched. */
export const PLAIN: TextStyle = { colours: picocolors.createColors(false), width: Number.POSITIVE_INFINITY };

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

export function styleFor(stream: NodeJS.WriteStream): TextStyle {
  if (!isTerminal(stream)) return PLAIN;
  const width = Math.max(NARROWEST, Math.min(WIDEST, stream.columns || WIDEST));
  return { colours: picocolors.createColors(!process.env.NO_COLOR), width };
}

/** Control characters but the line feed, and those that reorder the text on a terminal. */
const UNSAFE = /[^\P{Cc}\n]|[\u2028-\u202e\u2066-\u2069]/gu;

/** What starts a command to a CI runner: `::` at the start of a line, or `##[` or `##vso[` anywhere. */
const CI_COMMAND = /:(?=:)(?<=^\s*:)|\[(?<=##(?:vso)?\[)/gm;

export const escapeUnsafe = (text: string): string =>
  text.replace(UNSAFE, unicodeEscape).replace(CI_COMMAND, unicodeEscape);

/** One line of text that cannot steer a terminal, or pass for a line of the report or a command to a CI system. */
export const neutralise = (text: string): string => escapeUnsafe(text.replace(/[\t\n\r]+/g, ' '));

function wrap(text: string, indent: number, width: number): string[] {
  const lines: string[] = [];
  for (const word of neutralise(text).split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && indent + last.length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** Wraps a paragraph after `lead`, which may be coloured, and indents the later lines to match. */
export function hang(lead: string, text: string, style: TextStyle, paint: (line: string) => string = String): string[] {
  const indent = stripVTControlCharacters(lead).length;
  return wrap(text, indent, style.width).map((line, at) => (at === 0 ? lead : ' '.repeat(indent)) + paint(line));
}

export function plural(count: number, noun: string): string {
  // `toLocaleString` takes 15 ms to load its tables.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;
}
