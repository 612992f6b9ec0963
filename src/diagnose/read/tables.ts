import { hasField } from '../../../model/flux/crds.js';
import { FLUX_KINDS, isFluxKind } from '../../../model/flux/kinds.js';
import { parseDuration } from '../../engine/duration.js';
import type { Json, JsonObject } from '../../engine/json.js';
import { findCommand, kindAskedFor, namespaceAskedFor } from './command.js';
import type { QuotedFact, Ref } from './facts.js';
import { kindNamed } from './kinds.js';
import { kindByWording } from './messages.js';
import { factAt, indentOf, isElision, isFence, noteUnread, type Page } from './page.js';
import { readQuoted } from './quoted.js';

type Row = ReadonlyMap<string, string>;

const LONGEST_ROW = 8000;
const LONGEST_MESSAGE = 20;
const GAP = / *\t[ \t]*| {2,}/;
const HEADER = /^(?:NAMESPACE|NAME|REVISION|LAST SEEN)\s[A-Z\s()-]*$|^Type\s+Reason\s+Age\s+From\s+Message$/;
const TWO_WORDS = /SOURCE KIND|SOURCE NAME|LAST \w+|APP VERSION|CREATED AT|LATEST IMAGE|\S+/g;
const SUSPENDED_THEN_READY = /\s(True|False)\s+(True|False|Unknown)(?:\s+(.*))?$/;
const READY_FIRST = /\s(True|False|Unknown)\s+(.*)$/;

/** A table of kubectl, flux or helm, or the events under `describe`. */
export function readTable(page: Page, at: number): number | undefined {
  const header = page.lines[at] ?? '';
  if (header.length > LONGEST_ROW || !HEADER.test(header.trim())) return undefined;
  const columns = [...header.matchAll(TWO_WORDS)].map((match) => ({ name: match[0].toUpperCase(), at: match.index }));
  let end = at + 1;
  for (; end < page.lines.length; end++) {
    const line = (page.lines[end] ?? '').slice(0, LONGEST_ROW);
    if (isElision(line) || /^\s*:?-{3,}:?\s+:?-{3}/.test(line)) continue;
    if (line === '' || isFence(line) || HEADER.test(line.trim()) || findCommand(line, end)?.typed) break;
    if (!GAP.test(line.trim()) && !READY_FIRST.test(line)) {
      if (/reason/i.test(header) && isWithinEvents(page, end)) continue;
      break;
    }
    addRow(page, end, cellsOf(line, columns, header.includes('\t')));
  }
  return end;
}

/** An event's message may run over several lines. */
const isWithinEvents = ({ lines }: Page, at: number): boolean =>
  lines.slice(at + 1, at + LONGEST_MESSAGE).some((line) => /\s(?:Normal|Warning)\s+[A-Z]/.test(line.slice(0, 200)));

/** A row of `flux get` or `kubectl get` that was copied without its header. */
export function readLoneRow(page: Page, at: number): number | undefined {
  const line = page.lines[at] ?? '';
  if (line.length > LONGEST_ROW || !/\s(?:True|False|Unknown)(?:\t| {2}| \t)/.test(line)) return undefined;
  const [first = '', second = ''] = line.trim().split(GAP);
  const state = stateIn(line);
  if (!state || first.includes(' ')) return undefined;
  const isName = /^[a-z][a-z0-9-]*$/.test(second) || kindNamed(second.split('/')[0] ?? '') !== undefined;
  const namespaced = page.command?.namespace === '*' || isName;
  const names = Object.entries(namespaced ? { NAMESPACE: first, NAME: second } : { NAME: first });
  addRow(page, at, new Map([...names, ...state]));
  return at + 1;
}

function stateIn(line: string): [string, string][] | undefined {
  const flux = SUSPENDED_THEN_READY.exec(line);
  const [suspended = '', ready, message = ''] = flux?.slice(1) ?? ['', ...(READY_FIRST.exec(line)?.slice(1) ?? [])];
  if (ready === undefined) return undefined;
  const [text = '', ...after] = message.split(GAP);
  return Object.entries({
    SUSPENDED: flux ? suspended : (after.at(-1) ?? ''),
    READY: ready,
    MESSAGE: flux ? message : text,
  });
}

/** Copying moves columns and empty cells vanish, so the state is found by its words where the counts differ. */
function cellsOf(line: string, columns: readonly { name: string; at: number }[], tabs: boolean): Row {
  const split = tabs && line.includes('\t') ? line.split('\t').map((cell) => cell.trim()) : line.trim().split(GAP);
  if (split.length === columns.length) return new Map(columns.map(({ name }, index) => [name, split[index] ?? '']));
  const aligned = indentOf(line) === columns[0]?.at && columns.every(({ at }) => (line[at - 1] ?? ' ') === ' ');
  const words = line.trim().split(/\s+/);
  const row = new Map<string, string>();
  columns.forEach(({ name, at }, index) => {
    if (name === 'NAMESPACE' || name === 'NAME') row.set(name, words[index] ?? '');
    else if (aligned) row.set(name, line.slice(at, columns[index + 1]?.at).trim());
  });
  const hasState = columns.some(({ name }) => name === 'READY');
  return new Map([...row, ...((hasState && stateIn(line)) || [])]);
}

function addRow(page: Page, at: number, row: Row): void {
  if (row.has('REASON') && row.has('MESSAGE')) addEventRow(page, at, row);
  else if (row.has('UPDATED') && row.has('REVISION')) addRevision(page, at, row);
  else if (row.has('APIVERSION')) {
    const [group = '', version] = (row.get('APIVERSION') ?? '').split('/');
    if (version) page.facts.resources.push({ ...factAt(page, at), plural: row.get('NAME') ?? '', group });
  } else if (row.has('CREATED AT')) {
    const [plural = '', ...group] = (row.get('NAME') ?? '').split('.');
    page.facts.resources.push({ ...factAt(page, at), plural, group: group.join('.') });
  } else addObjectRow(page, at, row);
}

function refIn(page: Page, row: Row, cell: string, fallback: string | undefined): Ref | undefined {
  const [prefix = '', rest] = cell.split('/');
  const unknown = row.has('READY') ? /^[a-z]{1,63}/.exec(prefix)?.[0] : undefined;
  const kind = rest === undefined ? fallback : (kindNamed(prefix) ?? unknown);
  const name = rest ?? prefix;
  return kind && name ? { kind, name, namespace: row.get('NAMESPACE') ?? namespaceAskedFor(page.command) } : undefined;
}

function addEventRow(page: Page, at: number, row: Row): void {
  const described = page.facts.observed.at(-1);
  const about = row.has('OBJECT')
    ? refIn(page, row, row.get('OBJECT') ?? '', undefined)
    : described && { kind: described.kind, namespace: described.namespace, name: described.name };
  if (!about && readQuoted(page, at)) return;
  const failed = row.get('TYPE') === 'Warning' || row.get('REASON') === 'error';
  const seen = row.get('LAST SEEN') ?? row.get('AGE') ?? '';
  const count = Number(/\(x(\d{1,9}) over/.exec(seen)?.[1] ?? 1);
  const age = ageOf(seen);
  // Each listing counts back from the time at which it was made.
  const position = age === undefined ? undefined : { scale: `${page.file}:${page.command?.at}`, value: -age };
  page.facts.logs.push({ ...factAt(page, at), position, about, failed, message: row.get('MESSAGE') ?? '', count });
}

const ageOf = (cell = ''): number | undefined => parseDuration(cell.split(' ')[0] ?? '');

function addRevision(page: Page, at: number, row: Row): void {
  const [, chart, version] = /^(.{1,200}?)-(v?\d+\.\d+\S*)$/.exec(row.get('CHART') ?? '') ?? [];
  const release = row.get('NAME') ?? page.command?.name;
  const status = row.get('STATUS') ?? '';
  page.facts.revisions.push({ ...factAt(page, at), release, status, chart, version });
  // In a history, only the last revision tells how the release stands.
  if (/^(?:failed|pending|uninstalling)/.test(status) && !/^\d+\s/.test(page.lines[at + 1] ?? '')) readQuoted(page, at);
}

function addObjectRow(page: Page, at: number, row: Row): void {
  const message = row.get('MESSAGE') ?? row.get('STATUS') ?? '';
  const byColumns = row.has('SECRETS') ? 'ServiceAccount' : row.has('TYPE') && row.has('DATA') ? 'Secret' : undefined;
  const kind = kindAskedFor(page.command) ?? byColumns ?? kindByWording(message, page.facts.observed.at(-1)?.kind);
  const ref = refIn(page, row, row.get('NAME') ?? '', kind);
  const ready = row.get('READY') ?? '';
  // A failure is lost if the row's kind is unknown, or if it stands in a column of the user's own.
  const failure = [...row].find(
    ([column, text]) =>
      /^(?:False|Unknown)$/.test(text) && (column === 'READY' ? !ref : ref && !ready && isFluxKind(ref.kind)),
  );
  if ((!ref || failure) && !readQuoted(page, at) && failure) noteUnread(page, at, failure.join(' '));
  if (!ref) return;
  const cell = (name: string): string | undefined => row.get(name) || undefined;
  const source = cell('SOURCE NAME') && { kind: cell('SOURCE KIND'), name: cell('SOURCE NAME') };
  const spec = {
    url: cell('URL'),
    image: isFluxKind(ref.kind) && hasField(FLUX_KINDS[ref.kind], 'image') ? cell('IMAGE') : undefined,
    chart: cell('CHART'),
    version: cell('VERSION'),
    sourceRef: source,
    suspend: cell('SUSPENDED') === 'True' || undefined,
  };
  const blank = row.get('READY') === '' && message === '' ? [{ type: 'Ready' }] : [];
  const conditions: Json = /^(?:True|False|Unknown)$/.test(ready) ? [{ type: 'Ready', status: ready, message }] : blank;
  const deletionTimestamp = message === 'Terminating' ? message : undefined;
  const object = { metadata: { deletionTimestamp }, spec, status: { conditions } };
  const age = ageOf(row.get('AGE'));
  const position = age === undefined ? undefined : { scale: 'AGE', value: age };
  addRowObject(page, { ...ref, ...factAt(page, at), position }, object);
}

export function addRowObject({ facts }: Page, fact: Ref & QuotedFact, object: JsonObject): void {
  const quoteAt = () => fact.quote;
  facts.observed.push({ ...fact, form: 'row', object, whole: false, askedForManagedFields: false, quoteAt });
}
