import { isJsonObject, type Json } from '../../engine/json.js';
import { indentOf, isElision, isFence } from './page.js';
import { type Cursor, DEEPEST, type Mapping, plainScalar, put } from './tree.js';

const KEY = /^([A-Za-z][\w ./-]{0,80}|[fkv]:\S{1,300}|\.):(?: +|$)/;
const ROOT_KEY = /^(?:Name|Namespace|Labels|Annotations|API Version|Kind|Metadata|Spec|Status|Conditions|Type):/;
/** `describe` prints list items without dashes, so only the name tells a list of one from a mapping. */
const LISTS = new Set(
  'conditions managedFields ownerReferences dependsOn healthChecks valuesFrom substituteFrom history entries patches images include containers'.split(
    ' ',
  ),
);
const ALWAYS_TEXT = new Set(['name', 'namespace', 'version', 'tag', 'revision', 'message', 'branch', 'range']);
const LONGEST_STRAY = 8;

/** Reads `kubectl describe` back into the object that it shows, up to its events. */
export function readDescribeBlock(cursor: Cursor): Json {
  const { lines, at } = cursor;
  const margin = indentOf(lines[at] ?? '');
  const root: Mapping = {};
  cursor.starts.set(root, at);
  for (let line = peek(cursor); line !== undefined && ROOT_KEY.test(line.slice(margin)); line = peek(cursor)) {
    const match = KEY.exec(line.slice(margin));
    const key = camelCase(match?.[1] ?? '');
    if (!match || Object.hasOwn(root, key) || (key === 'name' && cursor.at > at)) break;
    const text = line.slice(margin + match[0].length);
    const isPairs = key === 'labels' || key === 'annotations';
    put(root, key, isPairs ? readPairs(cursor, text, margin) : readValue(cursor, key, text, 0));
  }
  const { name = null, namespace = null, labels = null, annotations = null, metadata, ...rest } = root;
  const merged = Object.assign(isJsonObject(metadata) ? metadata : {}, { name, namespace, labels, annotations });
  const value = { ...rest, metadata: merged };
  cursor.starts.set(value, at);
  return value;
}

function peek(cursor: Cursor): string | undefined {
  while (cursor.lines[cursor.at] === '') cursor.at++;
  return cursor.lines[cursor.at];
}

function camelCase(title: string): string {
  if (title.includes(':') || !/^[A-Z]/.test(title)) return title;
  const [first = '', ...rest] = title.split(' ');
  return first.toLowerCase() + rest.join('');
}

function readPairs(cursor: Cursor, first: string, margin: number): Json {
  const pairs: Mapping = {};
  let text = first;
  do {
    const pair = /^([\w./-]{1,320})(?:=|: ?)(.*)$/.exec(text);
    if (pair) put(pairs, pair[1] ?? '', pair[2] ?? '');
    text = cursor.lines[++cursor.at]?.trim() ?? '';
  } while (indentOf(cursor.lines[cursor.at] ?? '') > margin);
  return pairs;
}

function readValue(cursor: Cursor, key: string, text: string, depth: number): Json {
  const indent = indentOf(cursor.lines[cursor.at++] ?? '');
  if (text !== '') return key === 'message' ? text + strayLines(cursor) : scalarOf(key, text);
  const below = peek(cursor) ?? '';
  if (indentOf(below) <= indent || depth > DEEPEST) return {};
  return readChildren(cursor, indent, LISTS.has(key), depth);
}

/** A message with line breaks, or one that the terminal wrapped, goes on at the margin. */
function strayLines(cursor: Cursor): string {
  const ahead = cursor.lines.slice(cursor.at, cursor.at + LONGEST_STRAY);
  const count = ahead.findIndex((line) => /^(?:Observed Generation|Reason):/.test(line.trimStart()));
  if (count <= 0 || ahead.slice(0, count).some(isFence)) return '';
  cursor.at += count;
  return ` ${ahead.slice(0, count).join(' ').trim()}`;
}

function readChildren(cursor: Cursor, parent: number, isList: boolean, depth: number): Json {
  const mappings: Mapping[] = [];
  const scalars: string[] = [];
  for (let line = peek(cursor); line !== undefined; line = peek(cursor)) {
    const indent = indentOf(line);
    const gap = isElision(line);
    if (indent <= parent && !gap) break;
    const match = KEY.exec(line.slice(indent));
    let current = mappings.at(-1);
    if (!match) {
      if (!gap) scalars.push(line.trim());
      else if (current) cursor.cut.add(current);
      cursor.at++;
      continue;
    }
    const key = camelCase(match[1] ?? '');
    if (!current || (isList && Object.hasOwn(current, key))) {
      current = {};
      cursor.starts.set(current, cursor.at);
      mappings.push(current);
    }
    put(current, key, readValue(cursor, key, line.slice(indent + match[0].length), depth + 1));
  }
  if (scalars.length > 0 && mappings.length === 0) return scalars;
  return isList ? mappings : (mappings[0] ?? {});
}

function scalarOf(key: string, text: string): Json {
  if (text === '<nil>' || text === '<none>') return null;
  return ALWAYS_TEXT.has(key) ? text : plainScalar(text);
}
