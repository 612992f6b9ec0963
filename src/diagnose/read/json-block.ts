import type { Json } from '../../engine/json.js';
import { readDocument } from './document.js';
import { isElision } from './page.js';
import { type Cursor, DEEPEST, type Mapping, type ParsedBlock, put } from './tree.js';
import { unescaped } from './yaml-block.js';

interface Open {
  readonly value: Mapping | Json[];
  key?: string;
}

interface State extends Pick<Cursor, 'starts' | 'cut'> {
  readonly stack: Open[];
  root?: Json;
}

const LITERAL = /[^\s,:{}[\]"]+/y;
/** A line of JSON, or of KYAML, whose keys have no quotes. */
const GOES_ON = /^\s*(?:["{}[\]\d]|true|false|null|$)|^\s+[\w./-]+: .*[,{[\\]$/;
const AFTER_STRING = / {0,8}(?:[,:}\]]|$)/y;

export function readJsonLine(line: string): Pick<ParsedBlock, 'value' | 'cut'> {
  return readDocument({ lines: [line] }, 0) ?? readJsonBlock([line], 0);
}

/** Reads broken JSON or KYAML, and keeps what it has if the text is cut short or has bare quotes in a string. */
export function readJsonBlock(lines: readonly string[], at: number): ParsedBlock {
  const state: State = { stack: [], starts: new Map(), cut: new Set() };
  let end = at;
  do {
    const line = lines[end] ?? '';
    const innermost = state.stack.at(-1)?.value;
    if (innermost && isElision(line)) state.cut.add(innermost);
    else if (innermost && !GOES_ON.test(line)) break;
    else readLine(state, line, end);
    end++;
  } while (state.stack.length > 0 && end < lines.length);
  for (const open of state.stack) state.cut.add(open.value);
  return { value: state.root ?? null, end, starts: state.starts, cut: state.cut };
}

function readLine(state: State, line: string, at: number): void {
  for (let column = 0; column < line.length; ) {
    const char = line[column] ?? '';
    if (char === '"') column = readString(state, line, column);
    else if (char === '{' || char === '[') {
      const value = char === '{' ? {} : [];
      if (state.stack.length < DEEPEST) add(state, value);
      state.starts.set(value, at);
      state.stack.push({ value });
      column++;
    } else if (char === '}' || char === ']') {
      state.stack.pop();
      if (state.stack.length === 0) return;
      column++;
    } else if (char === ' ' || char === ',' || char === ':') column++;
    else column = readLiteral(state, line, column);
  }
}

function readString(state: State, line: string, start: number): number {
  let end = start + 1;
  for (; end < line.length; end++) {
    if (line[end] === '\\') end++;
    else if (line[end] === '"') {
      AFTER_STRING.lastIndex = end + 1;
      if (AFTER_STRING.test(line)) break;
    }
  }
  const text = unescaped(line.slice(start + 1, end));
  const open = state.stack.at(-1);
  const isKey = open && !Array.isArray(open.value) && (open.key === undefined || line[end + 1] === ':');
  if (isKey) open.key = text;
  else add(state, end < line.length ? text : `${text}…`);
  return end + 1;
}

function readLiteral(state: State, line: string, start: number): number {
  LITERAL.lastIndex = start;
  const text = LITERAL.exec(line)?.[0];
  if (text === undefined) return start + 1;
  const open = state.stack.at(-1);
  if (open && open.key === undefined && line[start + text.length] === ':') open.key = text;
  else if (text === 'true' || text === 'false') add(state, text === 'true');
  else add(state, Number.isFinite(Number(text)) ? Number(text) : null);
  return start + text.length;
}

function add(state: State, value: Json): void {
  const open = state.stack.at(-1);
  if (!open) state.root = value;
  else if (Array.isArray(open.value)) open.value.push(value);
  else if (open.key !== undefined) {
    put(open.value, open.key, value);
    open.key = undefined;
  }
}
