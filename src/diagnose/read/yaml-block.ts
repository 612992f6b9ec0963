import type { Json } from '../../engine/json.js';
import { readDocument } from './document.js';
import { indentOf, isElision } from './page.js';
import { type Cursor, DEEPEST, type Mapping, plainScalar, put } from './tree.js';

// A YAML library gives up on a block that has prose, a gap or a redaction in it.

const KEY = /^("[^"]{0,300}"|'[^']{0,300}'|[^\s"'#{[][^\s]{0,300}?):(?: +|$)/;
const ROOT_KEY = /^(?:apiVersion|kind|metadata|spec|status|items|data|stringData|type|conditions)$/;

/** Reads block YAML from a line on, and stops where prose or the next document begins. */
export const readYamlBlock = (cursor: Cursor): Json => readNode(cursor, indentOf(cursor.lines[cursor.at] ?? ''), 0);

const isItem = (line: string, indent: number): boolean => line[indent] === '-' && (line[indent + 1] ?? ' ') === ' ';

/** Moves to the next line with content, and returns it. */
function peek(cursor: Cursor, within?: object): string | undefined {
  for (; cursor.at < cursor.lines.length; cursor.at++) {
    const line = cursor.lines[cursor.at] ?? '';
    const first = line[indentOf(line)];
    if (first === undefined) continue;
    const gap = '.…[(<#'.includes(first) && isElision(line);
    if (gap && within) cursor.cut.add(within);
    if (!gap && (first !== '#' || /^# (?:kubectl|k|flux|helm) /.test(line))) return line;
  }
  return undefined;
}

function readNode(cursor: Cursor, indent: number, depth: number): Json {
  if (depth > DEEPEST) return readScalar(cursor, '', indent);
  return isItem(cursor.lines[cursor.at] ?? '', indent)
    ? readSequence(cursor, indent, depth)
    : readMapping(cursor, indent, depth);
}

function readSequence(cursor: Cursor, indent: number, depth: number): Json {
  const items: Json[] = [];
  for (let line = peek(cursor); line !== undefined; line = peek(cursor)) {
    const own = indentOf(line);
    if (own < indent || (own === indent && !isItem(line, indent))) break;
    const rest = line.slice(indent + 1).trimStart();
    if (own > indent) cursor.at++;
    else if (KEY.test(rest)) items.push(readMapping(cursor, line.length - rest.length, depth + 1));
    else items.push(readScalar(cursor, rest, indent));
  }
  return items;
}

/** The first key is at `indent` on the current line, perhaps after a dash. */
function readMapping(cursor: Cursor, indent: number, depth: number): Json {
  const mapping: Mapping = {};
  const start = cursor.at;
  cursor.starts.set(mapping, start);
  for (let line = cursor.lines[start]; line !== undefined; line = peek(cursor, mapping)) {
    const own = cursor.at === start ? indent : indentOf(line);
    if (own < indent) break;
    const match = own === indent ? KEY.exec(line.slice(indent)) : null;
    const key = match?.[1]?.replace(/^(["'])(.*)\1$/, '$2') ?? '';
    if (depth === 0 && own === indent && endsDocument(cursor, mapping, key)) break;
    if (match) put(mapping, key, readValue(cursor, line.slice(indent + match[0].length), indent, depth));
    else {
      cursor.cut.add(mapping);
      cursor.at++;
    }
  }
  return mapping;
}

function endsDocument(cursor: Cursor, root: Mapping, key: string): boolean {
  if (Object.hasOwn(root, key)) return true;
  const afterBlank = !cursor.lines[cursor.at - 1]?.trim();
  if (key === 'apiVersion' && afterBlank && Object.keys(root).length > 0) return true;
  return !ROOT_KEY.test(key) && (afterBlank || !/^[a-z]\w*$/.test(key));
}

function readValue(cursor: Cursor, text: string, indent: number, depth: number): Json {
  if (text !== '' && !text.startsWith('#') && !/^&\S+$/.test(text)) return readScalar(cursor, text, indent);
  cursor.at++;
  const below = peek(cursor);
  if (below === undefined) return null;
  const own = indentOf(below);
  if (own < indent || (own === indent && !isItem(below, own))) return null;
  if (isItem(below, own) || KEY.test(below.slice(own))) return readNode(cursor, own, depth + 1);
  return readScalar(cursor, below.trim(), indent);
}

/** A scalar goes on over the lines that are indented further than its key. */
function readScalar(cursor: Cursor, first: string, indent: number): Json {
  const block = /^[|>][+-]?\d?$/.test(first);
  const parts = block ? [] : [first];
  for (cursor.at++; cursor.at < cursor.lines.length; cursor.at++) {
    const line = cursor.lines[cursor.at] ?? '';
    const goesOn = line === '' ? indentOf(cursor.lines[cursor.at + 1] ?? '') > indent : indentOf(line) > indent;
    if (!goesOn) break;
    if (line !== '' && (block || !isElision(line))) parts.push(line.trim());
  }
  return block ? parts.join(first.startsWith('|') ? '\n' : ' ') : scalarOf(parts.join(' '));
}

function scalarOf(text: string): Json {
  if (text === '{}') return {};
  if (text === '[]') return [];
  if (text.startsWith("'")) return text.replace(/^'|'(?: +#[^']{0,200})?$/g, '').replaceAll("''", "'");
  if (text.startsWith('"')) return unescaped(text.replace(/^"|"(?: +#[^"]{0,200})?$/g, '').replaceAll('\\ ', ''));
  if (/^[{[]/.test(text)) return readDocument({ lines: [text] }, 0)?.value ?? null;
  const plain = text.split(' #', 1)[0]?.trimEnd() ?? '';
  return plain === 'null' || plain === '~' ? null : plainScalar(plain);
}

export function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\(u[0-9a-fA-F]{4}|.)/g, (_, code: string) => {
    if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return code === 'n' ? '\n' : code === 't' ? '\t' : code;
  });
}
