import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';

export type Colours = ReturnType<typeof picocolors.createColors>;

export interface TextStyle {
  readonly colours: Colours;
  /** The column at which prose wraps. */
  readonly width: number;
  /** Gives a result that brings no news one line. */
  readonly quiet?: boolean | undefined;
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

const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** One line of text that cannot steer a terminal, or pass for a line of the report or a command to a CI system. */
export function neutralise(text: string): string {
  return text.replace(/[\t\n\r]+/g, ' ').replace(UNSAFE, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

function wrap(text: string, indent: number, width: number): string[] {
  const lines: string[] = [];
  for (const word of neutralise(text).split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && indent + last.length + 1 + word.length <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** A paragraph that hangs from `lead`, which may be coloured. */
export function hang(lead: string, text: string, style: TextStyle, paint: (line: string) => string = String): string[] {
  const indent = stripVTControlCharacters(lead).length;
  return wrap(text, indent, style.width).map((line, at) => (at === 0 ? lead : ' '.repeat(indent)) + paint(line));
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
