import { constructFromEvents, EVENT_ID, parseEvents, YAMLException } from 'js-yaml';
import { isJsonObject, type Json } from '../../engine/json.js';
import { indentOf, isElision, isFence, type Page } from './page.js';
import { DEEPEST, type ParsedBlock } from './tree.js';

/** Where a document would end if it were whole: at a fence, a prompt, the next document, or text at its margin. */
function endOf(lines: readonly string[], at: number): number {
  const margin = indentOf(lines[at] ?? '');
  for (let end = at + 1; end < lines.length; end++) {
    const line = lines[end] ?? '';
    if (line === '' || indentOf(line) > margin) continue;
    if (/^[}\]]$/.test(line.trim())) return end + 1;
    if (isFence(line) || lines[end - 1] === '' || !/^(?:- |[a-z]\w*:(?: |$))/.test(line.slice(margin))) return end;
  }
  return lines.length;
}

/** A whole YAML, KYAML or JSON document. Undefined if it is broken or has a gap, which is for the tolerant readers. */
export function readDocument(page: Pick<Page, 'lines' | 'brokenUntil'>, at: number): ParsedBlock | undefined {
  if (at < (page.brokenUntil ?? 0)) return undefined;
  const end = endOf(page.lines, at);
  const lines = page.lines.slice(at, end);
  const goesOn =
    /^\s*(?:metadata|spec|status|data|stringData):$/.test(page.lines[end] ?? '') || isElision(page.lines[end] ?? '');
  page.brokenUntil = end;
  if (goesOn || lines.some(isElision)) return undefined;
  const source = lines.join('\n');
  try {
    const events = parseEvents(source, { maxDepth: DEEPEST });
    const [value = null] = constructFromEvents(events, { source, maxAliases: 0 }) as Json[];
    const offsets = events.filter((event) => event.type === EVENT_ID.MAPPING).map(({ start }) => start);
    return { value, end, starts: startsIn(value, offsets, lines, at), cut: new Set() };
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
}

/** The line of each mapping. The parser met them in the order in which they are walked here. */
function startsIn(root: Json, offsets: readonly number[], lines: readonly string[], at: number): Map<object, number> {
  const starts = new Map<object, number>();
  let [line, passed, met] = [0, 0, 0];
  const walk = (value: Json | undefined): void => {
    if (isJsonObject(value)) {
      const offset = offsets[met++] ?? 0;
      while (passed + (lines[line]?.length ?? offset) < offset) passed += (lines[line++]?.length ?? 0) + 1;
      starts.set(value, at + line);
    }
    if (typeof value === 'object' && value !== null) for (const child of Object.values(value)) walk(child);
  };
  walk(root);
  return starts;
}
