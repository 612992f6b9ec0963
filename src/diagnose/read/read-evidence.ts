import { valueAt } from '../../engine/json.js';
import { asksAboutFlux, findCommand } from './command.js';
import { readDescribeBlock } from './describe-block.js';
import { readDocument } from './document.js';
import { Facts } from './facts.js';
import { readJsonBlock, readJsonLine } from './json-block.js';
import { readConsoleLog, unwrap } from './logs.js';
import { noteMentions, noteProse } from './mentions.js';
import { addTree } from './objects.js';
import { factAt, indentOf, isElision, isFence, noteUnread, type Page, splitLines } from './page.js';
import { readQuoted } from './quoted.js';
import { addListings, readReply } from './replies.js';
import { readLoneRow, readTable } from './tables.js';
import { type ParsedBlock, readTree } from './tree.js';
import { readYamlBlock } from './yaml-block.js';

export interface Document {
  readonly file: string;
  readonly text: string;
}

const YAML_START =
  /^(?:- )?(?:apiVersion: \S+|kind: \w+|(?:metadata|spec|status|items|conditions|data|stringData):)$|^- (?:lastTransitionTime|message|type): /;
const DESCRIBE_START = /^Name: {2,}\S|^(?:Spec|Status|Conditions):$/;
const CHANGING_VERBS = /^(?:delete|rollout|patch|edit|annotate|replace|scale|reconcile|suspend|resume|rollback)$/;
/** A command that is only mentioned in a sentence says nothing about a block further down. */
const REACH_OF_MENTION = 4;
/** How a failure looks in other forms: a condition in any syntax, a cell of a drawn table, a log line's level. */
const FAILURE =
  /\b[Ss]tatus[\\"']{0,4} ?[:=][ \\"']{0,4}(?:False|Unknown)\b|[|│;,] {0,40}"?(?:False|Unknown)"? {0,40}[|│;,]|\blevel="?error|\d\d:\d\d:\d\d\S{0,20}\s{1,8}\[?(?:ERROR|error)\b|Reconciler error/;
const CONDITION = /^(?:Type|Status|Reason|Message|Observed Generation|Last Transition Time): /;
const PAST = /\b(?:before|earlier|previous(?:ly)?|used to|yesterday|ago|last (?:night|week|month|time|good))\b/i;
const PRESENT = /\b(?:now|today|later|after(?:wards)?|since)\b/i;

/** Everything that the documents say about a cluster, in whatever forms they mix. Takes time linear in their size. */
export function readEvidence(documents: readonly Document[]): Facts {
  const facts = new Facts();
  facts.text = documents.map(({ text }) => text).join('\n');
  let offset = 0;
  for (const { file, text } of documents) {
    const page: Page = { file, lines: splitLines(text), offset, facts, caption: '' };
    if (!readPage(page) && text.trim() !== '' && facts.unread.at(-1)?.file !== file)
      noteUnread(page, 0, '(the whole file)');
    offset += page.lines.length;
  }
  return facts;
}

type Reader = (page: Page, at: number) => number | undefined;

const BLOCK_READERS: readonly Reader[] = [readYaml, readDescribe, readTable, readJson];
const LINE_READERS: readonly Reader[] = [readValues, readConsoleLog, readReply, readCommand, readLoneRow];

const countOf = ({ observed, logs, quoted, audits, listings, versions, revisions, resources, unread, clock }: Facts) =>
  [observed, logs, quoted, audits, listings, versions, revisions, resources, unread, clock].reduce(
    (sum, { length }) => sum + length,
    0,
  );

/** False if nothing in the file was understood. */
function readPage(page: Page): boolean {
  const before = countOf(page.facts);
  let hasOutput = false;
  for (let at = 0; at < page.lines.length; ) {
    const line = page.lines[at] ?? '';
    if (page.command && !page.command.typed && at > page.command.at + REACH_OF_MENTION) page.command = undefined;
    const blank = line === '' || isFence(line) || line.trim() === '---';
    const read = blank ? at + 1 : (readBlock(page, at) ?? firstOf(LINE_READERS, page, at));
    hasOutput ||= !blank && read !== undefined;
    for (const end = read ?? readProse(page, at); at < end; at++) noteMentions(page, at);
  }
  return hasOutput || countOf(page.facts) > before || page.facts.complaint?.file === page.file;
}

function noteFailures(page: Page, from: number, end: number): void {
  for (let at = from; at < end; at++) {
    const sign = readQuoted(page, at) ? null : FAILURE.exec(page.lines[at] ?? '');
    if (sign) noteUnread(page, at, sign[0]);
  }
}

function firstOf(readers: readonly Reader[], page: Page, at: number): number | undefined {
  for (const read of readers) {
    const end = read(page, at);
    if (end !== undefined) return end;
  }
  return undefined;
}

function readBlock(page: Page, at: number): number | undefined {
  const before = page.facts.observed.length;
  const known = countOf(page.facts);
  const end = firstOf(BLOCK_READERS, page, at);
  if (end === undefined) return undefined;
  if (countOf(page.facts) === known) noteFailures(page, at, end);
  const isFirst = (page.facts.observed[before - 1]?.order ?? -1) < page.offset + (page.command?.at ?? 0);
  const cut = page.lines.slice(at, end).some(isElision);
  if (isFirst && !cut && page.facts.observed.length > before) addListings(page, false);
  // Documents joined by `---` share their caption.
  if (page.lines[end]?.trim() !== '---') page.caption = '';
  return end;
}

function addBlock(page: Page, tree: ParsedBlock): number {
  const items = valueAt(tree.value, 'items');
  if (Array.isArray(items) && items.length === 0) addListings(page, true);
  addTree(page, tree);
  return tree.end;
}

function readYaml(page: Page, at: number): number | undefined {
  if (!YAML_START.test(page.lines[at]?.trimStart() ?? '')) return undefined;
  return addBlock(page, readDocument(page, at) ?? readTree(page.lines, at, readYamlBlock));
}

function readDescribe(page: Page, at: number): number | undefined {
  if (!DESCRIBE_START.test(page.lines[at]?.trimStart() ?? '')) return undefined;
  return addBlock(page, readTree(page.lines, at, readDescribeBlock));
}

/** Helm values that were copied without their object. They are only kept out of the answer. */
function readValues({ lines, facts }: Page, at: number): number | undefined {
  const line = lines[at] ?? '';
  if (!/^[Vv]alues:$/.test(line.trimStart())) return undefined;
  let end = at + 1;
  for (; indentOf(lines[end] ?? '') > indentOf(line); end++) {
    const [, key, value] = /^[\s-]*([^:]{1,200}): +["']?(.*?)["']?$/.exec(lines[end]?.slice(0, 4000) ?? '') ?? [];
    if (key) facts.secrets.collect(value, { path: ['spec', 'values', key] });
  }
  return end;
}

function readJson(page: Page, at: number): number | undefined {
  const line = page.lines[at] ?? '';
  if (/^[{[]$/.test(line.trim())) return addBlock(page, readDocument(page, at) ?? readJsonBlock(page.lines, at));
  // A record on one line, perhaps after a pod's name or inside another record's string.
  const column = line.slice(0, 300).search(/\[?\{ ?"/);
  if (column < 0 || findCommand(line.slice(0, column), at)) return undefined;
  const joined = unwrap(page.lines, at, (_, soFar) => !soFar.endsWith('}'));
  const inner = /^\{"log":"(\{.*\})(?:\\n)?"/.exec(joined.line.slice(column))?.[1]?.replace(/\\(["\\])/g, '$1');
  const tree = readJsonLine(inner ?? joined.line.slice(column));
  addBlock(page, { ...tree, starts: new Map(), end: at + 1 });
  return joined.end;
}

function readCommand(page: Page, at: number): number | undefined {
  const command = findCommand(page.lines[at] ?? '', at);
  if (!command) return undefined;
  if (!command.typed) readProse(page, at);
  else if (CHANGING_VERBS.test(command.verb)) {
    page.facts.interventions.push(factAt(page, at, `${command.program} ${command.verb}`));
  }
  page.command = command;
  page.caption = command.verb === 'version' ? 'flux version' : '';
  return at + 1;
}

function readProse(page: Page, at: number): number {
  const line = page.lines[at]?.trim() ?? '';
  const { command } = page;
  const isAnswer = command?.at === at - 1 && asksAboutFlux(command) && !isElision(line);
  if (isAnswer && !readQuoted(page, at) && !CONDITION.test(line) && line !== 'Events:')
    noteUnread(page, command.at, command.text);
  else noteFailures(page, at, at + 1);
  noteProse(page, at);
  if (!CONDITION.test(line) && !/^(?:Events:|Warning:|Data$|====$)|: +\d+ bytes$/.test(line.slice(0, 400)))
    page.command = undefined;
  page.caption = line.slice(0, 200);
  page.isPast = PAST.test(page.caption) && !PRESENT.test(page.caption);
  return at + 1;
}
