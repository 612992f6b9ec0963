// Changes a YAML text in one place, and leaves every other character as it is. The library's printer would reflow it.
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type ParsedNode,
  parseAllDocuments,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import type { FieldPath } from '../../../../model/flux/kinds/define.js';
import { type Json, jsonEqual } from '../../../engine/json.js';
import { atFirstAbsent, withField } from './edit.js';

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;
type Span = readonly [start: number, end: number];

export const documentsIn = (text: string): Document.Parsed[] =>
  parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent' });
export const jsonOf = (document: Document.Parsed): Json =>
  JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: -1 })));

const lineStart = (text: string, at: number): number =>
  text.slice(0, at).lastIndexOf('\n') + 1 || Number(text.startsWith('\uFEFF'));
const nextLine = (text: string, at: number): number =>
  text.includes('\n', at) ? text.indexOf('\n', at) + 1 : text.length;
const replaced = (text: string, [start, end]: Span, by: string): string => text.slice(0, start) + by + text.slice(end);
export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** As kubectl reads it, for which `on` and `no` need quotes. */
export function printed(value: Json, style: 'block' | 'flow' = 'block'): string {
  return new Document(value, { version: '1.1', aliasDuplicateObjects: false }).toString({
    lineWidth: 0,
    collectionStyle: style === 'flow' ? style : 'any',
    directives: false,
  });
}

/** Where a node's own text ends. The range of a block takes in the comments that follow it. */
function endOf(node: ParsedNode): number {
  const last = isCollection(node) && !node.flow ? spansOf(node).at(-1) : undefined;
  return last ? last[1] : node.range[1];
}

function spansOf(collection: Collection): Span[] {
  if (isSeq(collection)) return collection.items.map((item) => [item.range[0], endOf(item)]);
  return collection.items.map(({ key, value }) => [
    key.range[0],
    endOf(value?.range[0] === value?.range[1] ? key : (value ?? key)),
  ]);
}

/** A list item begins at its dash. */
const entryStart = (text: string, holder: Collection, [start]: Span): number =>
  isSeq(holder) ? text.lastIndexOf('-', start - 1) : start;

function inserted(text: string, holder: Collection, entry: Json): string {
  const spans = spansOf(holder);
  const [first, last] = [spans[0], spans.at(-1)];
  if (holder.flow || !first || !last) {
    const isJson = text[first?.[0] ?? 0] === '"';
    const inner = (isJson ? JSON.stringify(entry) : printed(entry, 'flow')).trim().slice(1, -1).trim();
    return last
      ? replaced(text, [last[1], last[1]], `, ${inner}`)
      : replaced(text, [holder.range[0], holder.range[1]], printed(entry, 'flow').trim());
  }
  // A new key goes after a short one, away from any values that a diff could not show.
  const short = isMap(holder) ? spans.find((span) => !text.slice(...span).includes('\n')) : undefined;
  const start = entryStart(text, holder, first);
  const margin = ' '.repeat(start - lineStart(text, start));
  const at = nextLine(text, (short ?? last)[1] - 1);
  const lines = printed(entry)
    .replace(/^(?=.)/gm, margin)
    .replaceAll('\n', lineEndOf(text));
  return replaced(text, [at, at], text[at - 1] === '\n' ? lines : lineEndOf(text) + lines);
}

function removed(text: string, holder: Collection, index: number): string {
  const spans = spansOf(holder);
  const [before, span, after] = [spans[index - 1], spans[index] as Span, spans[index + 1]];
  if (holder.flow) return replaced(text, after ? [span[0], after[0]] : [before?.[1] ?? span[0], span[1]], '');
  const start = entryStart(text, holder, span);
  if (!before && !after) return replaced(text, [start, span[1]], isSeq(holder) ? '[]' : '{}');
  const sharesLine = text.slice(lineStart(text, start), start).trim() !== '';
  return replaced(
    text,
    sharesLine && after ? [start, after[0]] : [lineStart(text, start), nextLine(text, span[1] - 1)],
    '',
  );
}

function spliced(
  text: string,
  document: Document.Parsed,
  path: FieldPath,
  value: Json | undefined,
): string | undefined {
  const holder = (path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents) as
    | ParsedNode
    | undefined;
  const key = path.at(-1);
  if (!isCollection(holder) || key === undefined) return undefined;
  const index = isSeq(holder)
    ? Number(key)
    : holder.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key);
  const old = holder.get(key, true);
  if (value === undefined) return holder.items[index] ? removed(text, holder, index) : undefined;
  if (!holder.items[index]) return inserted(text, holder, isSeq(holder) ? [value] : { [key]: value });
  if (!isNode(old) || !old.range) return undefined;
  const span = [old.range[0], old.range[1]] as const;
  const quote = /^["']/.exec(text.slice(...span))?.[0];
  const word =
    quote && typeof value === 'string' ? quote + value + quote : printed([value], 'flow').trim().slice(1, -1).trim();
  return replaced(text, span, span[0] === span[1] && text[span[0] - 1] === ':' ? ` ${word}` : word);
}

/**
 * Sets or removes a field of one document. Undefined if the new text would mean anything else than that, as when the
 * field is shared through an anchor.
 */
export function withSplice(
  text: string,
  document: number,
  path: FieldPath,
  value: Json | undefined,
): string | undefined {
  const parsed = documentsIn(text)[document];
  if (!parsed) return undefined;
  const before = jsonOf(parsed);
  const outer = value === undefined ? { path, value } : atFirstAbsent(before, path, value);
  const result = spliced(text, parsed, outer.path, outer.value);
  const after = result === undefined ? undefined : documentsIn(result)[document];
  if (!after || after.errors.length > 0) return undefined;
  try {
    return jsonEqual(jsonOf(after), withField(before, path, value)) ? result : undefined;
  } catch {
    // An alias lost its anchor.
    return undefined;
  }
}
