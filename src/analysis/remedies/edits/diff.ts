import { structuredPatch } from 'diff';
import { type Document, isAlias, isCollection, isNode, LineCounter, parseAllDocuments } from 'yaml';
import type { FieldPath } from '../../../../model/flux/kinds/define.js';
import { displayKey, type KubeObject, type ObjectKey } from '../../../../model/kubernetes/object.js';
import { groupBy } from '../../../engine/collections.js';
import type { Json } from '../../../engine/json.js';
import { HIDDEN } from '../../../secrets/messages.js';
import { hideSecrets } from '../../../secrets/places.js';
import { type Change, type FieldChange, fieldAt, withField } from './edit.js';
import { jsonOf, printed } from './splice.js';

const CONTEXT = [3, 2, 1, 0];
/** A secret that was commented out, or is kept in a field of no known kind. */
const CREDENTIAL =
  /(pass(word|wd|phrase)?|secret|token|(api|access|private)[_-]?key|credentials?)["']?\s*[:=]\s*[^\s{[]/i;

function secretFields(value: Json | undefined, hidden: Json | undefined, path: FieldPath = []): FieldPath[] {
  if (value === hidden) return [];
  if (typeof value !== 'object' || value === null) return [path];
  const keys = Object.keys(value).map((key) => (Array.isArray(value) ? Number(key) : key));
  return keys.flatMap((key) => secretFields(fieldAt(value, [key]), fieldAt(hidden, [key]), [...path, key]));
}

/** For an alias, it is where the anchor is. */
function nodeAt(document: Document, path: FieldPath): unknown {
  return path.reduce<unknown>((holder, key) => {
    const node = isCollection(holder) ? (holder.get(key, true) ?? holder.get(Number(key), true)) : undefined;
    return isAlias(node) ? node.resolve(document) : node;
  }, document.contents);
}

/** The numbers of the lines that hold a secret or a copy of one. */
function secretLines(text: string, mask: (text: string) => string): Set<number> {
  const counter = new LineCounter();
  const lines = new Set<number>();
  for (const document of parseAllDocuments(text, { uniqueKeys: false, logLevel: 'silent', lineCounter: counter })) {
    const value = jsonOf(document);
    const nodes = secretFields(value, hideSecrets(value)).map((path) => nodeAt(document, path));
    for (const node of document.errors.length > 0 ? [undefined] : nodes) {
      const [start, end] = (isNode(node) && node.range) || document.range;
      for (let line = counter.linePos(start).line; line <= counter.linePos(end - 1).line; line++) lines.add(line);
    }
  }
  text.split('\n').forEach((line, index) => {
    if (CREDENTIAL.test(line) || line.includes('ENC[') || mask(line) !== line) lines.add(index + 1);
  });
  return lines;
}

type Hunk = ReturnType<typeof structuredPatch>['hunks'][number];

const hunksOf = (before: string, after: string, context: number): Hunk[] =>
  structuredPatch('', '', before, after, '', '', { context }).hunks;

/** A range of no lines is named by the line before it. */
const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;

/** A unified diff with as much context as shows no secret. Undefined if a line that changes holds one. */
export function fileDiff(
  file: string,
  { before, after }: { readonly before?: string; readonly after?: string },
  mask: (text: string) => string,
): { readonly text: string; readonly hasContext: boolean } | undefined {
  const [old, next] = [secretLines(before ?? '', mask), secretLines(after ?? '', mask)];
  const shows = (secret: Set<number>, start: number, count: number): boolean =>
    [...secret].some((line) => line >= start && line < start + count);
  for (const context of CONTEXT) {
    const hunks = hunksOf(before ?? '', after ?? '', context);
    if (hunks.some((hunk) => shows(old, hunk.oldStart, hunk.oldLines) || shows(next, hunk.newStart, hunk.newLines)))
      continue;
    // A tab ends a name that has spaces.
    const name = (side: string, content: string | undefined): string =>
      content === undefined ? '/dev/null' : `${side}/${file}${file.includes(' ') ? '\t' : ''}`;
    const lines = hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]);
    const text = [`--- ${name('a', before)}`, `+++ ${name('b', after)}`, ...lines, ''].join('\n');
    return { text, hasContext: context > 0 };
  }
  return undefined;
}

/** The value at a path and the names of the list items on the way, with nothing else. */
function along(value: Json | undefined, [key, ...rest]: FieldPath): Json | undefined {
  if (key === undefined || value === undefined) return value;
  const child = along(fieldAt(value, [key]), rest);
  if (typeof key === 'number') return child === undefined ? undefined : [child];
  const name = fieldAt(value, ['name']);
  return child === undefined && name === undefined ? undefined : { name, [key]: child };
}

/** For a manifest whose file is not at hand, or can't be shown. It is for reading, not for applying. */
export function excerptDiff(
  changes: readonly Change[],
  manifestOf: (key: ObjectKey) => KubeObject | undefined,
): string | undefined {
  const section = (key: ObjectKey, before: string, after: string): string[] => [
    `--- ${displayKey(key)}`,
    `+++ ${displayKey(key)}`,
    ...hunksOf(before, after, Number.MAX_SAFE_INTEGER).flatMap(({ lines }) => lines),
  ];
  const fields = changes.filter((change): change is FieldChange => 'path' in change);
  const lines = [...groupBy(fields, ({ object }) => object)].flatMap(([key, own]) =>
    own.flatMap(({ path, value }, index) => {
      const manifest = hideSecrets(manifestOf(key));
      const shown = (side: Json | undefined): string => {
        const part = along(side, path);
        return part === undefined ? '' : printed(part).replaceAll(`"${HIDDEN}"`, HIDDEN);
      };
      return section(key, shown(manifest), shown(hideSecrets(withField(manifest, path, value)))).slice(
        index > 0 ? 2 : 0,
      );
    }),
  );
  for (const change of changes)
    if ('beside' in change) lines.push(...section(change.object, '', printed(change.value)));
  return lines.length > 0 ? `${lines.join('\n')}\n` : undefined;
}
