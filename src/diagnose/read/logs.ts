import { isJsonObject, type Json, type JsonObject, valueAt } from '../../engine/json.js';
import { type Ref, UNNAMED } from './facts.js';
import { kindNamed } from './kinds.js';
import { factAt, KLOG, type Page, startsAfresh } from './page.js';
import { timeOf } from './values.js';

const CONSOLE =
  /(?:^|(\d{4}-\d\d-\d\dT[\d:.]{8,20}(?:Z|[+-][\d:]{4,5})) +)(info|error|debug|warn\w*) +(\w{1,63})\/(\S{1,320}) - /;
/** No terminal is narrower, so a shorter line was not wrapped. */
const NARROWEST = 60;
const MOST_WRAPS = 40;

const text = (value: Json | undefined): string | undefined => (typeof value === 'string' ? value : undefined);

/** Adds a structured log record to the facts. False if the mapping is not one. */
export function addLogRecord(page: Page, at: number, outer: JsonObject): boolean {
  const nested = outer.jsonPayload ?? outer.log;
  const record = isJsonObject(nested) ? nested : outer;
  const error = text(record.error);
  // With --log-encoding=console, the words stand before the record.
  const said =
    text(record.msg) ??
    (record.level || nested ? text(record.message) : undefined) ??
    (record.controller && error && '');
  if (typeof said !== 'string') return false;
  // An event that could not be posted is no failure of its object.
  const about = /^unable to \w+ event/.test(said) ? undefined : (subjectOf(record) ?? watchedIn(error ?? said));
  // With no object, the words before the error are all that tells what was being done.
  const message = error === undefined ? withChange(said, record.output) : about ? error : `${said}: ${error}`;
  const level = text(record.level) ?? text(outer.severity) ?? '';
  const cutBeforeError = error === undefined && said === 'Reconciler error';
  page.facts.logs.push({
    ...factAt(page, at, message),
    about,
    time: timeOf(record.ts ?? outer.timestamp),
    failed: level.toLowerCase() === 'error' || error !== undefined,
    message: cutBeforeError ? '' : message,
  });
  return true;
}

/** An apply logs what it did to each object in a field of its own. */
function withChange(said: string, output: Json | undefined): string {
  const changed = isJsonObject(output) && Object.keys(output).find((object) => output[object] === 'configured');
  return changed ? `${said}: ${changed} configured` : said;
}

function subjectOf(record: JsonObject): Ref | undefined {
  const logger = text(record.controller) ?? text(record.logger)?.split('.').at(-1);
  const kind = text(record.controllerKind) ?? text(record['reconciler kind']) ?? kindNamed(logger ?? '');
  // notification-controller logs what it fails to deliver under the name of the object that the event is about.
  if (!kind || logger?.endsWith('-server')) return undefined;
  const name = text(valueAt(record, kind, 'name')) ?? text(record.name);
  const namespace = text(valueAt(record, kind, 'namespace')) ?? text(record.namespace);
  return name && !name.endsWith('…') && !namespace?.endsWith('…') ? { kind, namespace, name } : undefined;
}

/** An informer's list fails if one object has an invalid duration. The error names the kind, but not the object. */
function watchedIn(message: string): Ref | undefined {
  const kind = /failed to list \*?(?:\w{1,20}\.)?(\w{1,63}): time: /.exec(message)?.[1];
  return kind === undefined ? undefined : { kind, name: UNNAMED };
}

/** A line of `flux logs`, or of klog. */
export function readConsoleLog(page: Page, at: number): number | undefined {
  const head = (page.lines[at] ?? '').slice(0, 600);
  const flux = CONSOLE.exec(head);
  const match = flux ?? KLOG.exec(head);
  if (!match) return undefined;
  const { line, end } = unwrap(page.lines, at, (next) => !/^[A-Z#*➜❯$]\S* /.test(next));
  const message = line.slice(match.index + match[0].length).replace(/^Reconciler error /, '');
  const path = flux?.[4] ?? '';
  const dot = path.lastIndexOf('.');
  const named = dot < 0 ? { name: path } : { name: path.slice(0, dot), namespace: path.slice(dot + 1) };
  page.facts.logs.push({
    ...factAt(page, at, line),
    about: flux && named.name ? { kind: flux[3] ?? '', ...named } : watchedIn(message),
    time: timeOf(flux?.[1]),
    failed: flux ? flux[2] === 'error' : match[1] === 'E' || match[1] === 'F',
    message,
  });
  return end;
}

/** Joins a line with those that the terminal broke off it: all but the last piece have the terminal's width. */
export function unwrap(
  lines: readonly string[],
  at: number,
  goesOn: (next: string, soFar: string) => boolean,
): { line: string; end: number } {
  let line = lines[at] ?? '';
  const width = line.length;
  let end = at + 1;
  for (; end < at + MOST_WRAPS && width >= NARROWEST; end++) {
    const [last = '', next = ''] = [lines[end - 1], lines[end]];
    if (Math.abs(last.length - width) > 1 || next.length > width + 1 || startsAfresh(next) || !goesOn(next, line))
      break;
    line += last.length < Math.max(width, next.length) ? ` ${next}` : next;
  }
  return { line, end };
}
