import { displayKey, type ObjectKey } from '../../model/kubernetes/object.js';
import { type FactOf, plainVerb } from '../../model/runtime/facts.js';
import { changeOf } from '../analysis/findings/object-diff.js';
import { formatDuration } from '../engine/duration.js';
import type { TraceStep } from '../report/report.js';
import { type ClusterFact, CONTROL_PLANE } from './cluster.js';
import { readable } from './log-line.js';
import { isBackground, isChange } from './substance.js';

type Entry = Omit<TraceStep, 'time' | 'label' | 'changes'> & {
  readonly at: number;
  readonly isLog?: boolean;
  readonly write?: FactOf<'write'> | undefined;
};

/** Beyond this many, the oldest reads, log lines and then writes give way. */
const MOST_ENTRIES = 2000;
/** A short timeline has the log lines around each fault, and the last ones. The others are details. */
const SHOWN_LOGS = { before: 2, after: 3, last: 2 };
const SERVER = 'api-server';

export const timeText = (at: number): string => formatDuration(Math.round(at / 10) * 10);

export const requestName = (verb: string, key: ObjectKey, subresource?: string): string =>
  `${verb.endsWith('Patch') ? 'patch' : verb} ${displayKey(key)}${subresource ? ` ${subresource}` : ''}`;

/** What happened in one run, in the order in which stuckcheck saw it. */
export class Journal {
  private entries: Entry[] = [];
  private readonly started = performance.now();
  /** The write of the request that is being answered. */
  private written: FactOf<'write'> | undefined;
  /** The details since the last change, which a program that polls repeats without end. */
  private readonly told = new Set<string>();

  constructor(private readonly programs: readonly string[]) {}

  get now(): number {
    return performance.now() - this.started;
  }

  tell(kind: TraceStep['kind'], actor: string, text: string, more: Partial<Entry> = {}): void {
    if (more.write || kind === 'action' || kind === 'fault') this.told.clear();
    else if (this.told.size === this.told.add(`${actor} ${text}`).size) return;
    if (this.entries.push({ at: this.now, kind, actor, text, ...more }) <= MOST_ENTRIES) return;
    const [from, to] = [MOST_ENTRIES / 4, (MOST_ENTRIES * 3) / 4];
    const isDropped = ({ kind }: Entry, at: number): boolean =>
      at >= from && at < to && kind !== 'action' && kind !== 'fault';
    this.entries = this.entries.filter((entry, at) => !isDropped(entry, at));
    this.told.clear();
  }

  log(program: string, line: string): void {
    this.tell('detail', program, `logs: ${readable(line)}`, { isLog: true });
  }

  read(program: string, request: string, code: number, stale: boolean): void {
    const kind = code < 300 || code === 404 ? 'detail' : 'error';
    this.tell(kind, program, code < 300 ? request : `${request}: ${code}`, { target: SERVER, ...(stale && { stale }) });
  }

  fact(fact: ClusterFact): void {
    const { actor, object } = fact;
    if (fact.kind === 'write') {
      const { before, after } = fact;
      if (fact.actor !== CONTROL_PLANE.name) this.written ??= fact;
      else if (isChange(before, after)) {
        const verb = before ? (after ? 'updates' : 'removes') : 'creates';
        this.tell('detail', actor, `${verb} ${displayKey(object)}`, { object: displayKey(object), write: fact });
      }
      return;
    }
    const { written } = this;
    this.written = undefined;
    if ([fact.before, written?.after].some((each) => each && isBackground(each)) || actor === CONTROL_PLANE.name)
      return;
    const write = written && isChange(written.before, written.after) ? written : undefined;
    const request = requestName(plainVerb(fact), object, fact.subresource) + (fact.dryRun ? ' (dry run)' : '');
    const kind = fact.message ? 'error' : write && this.programs.includes(actor) ? 'event' : 'detail';
    const text = fact.message ? `${request}: ${fact.code} ${fact.message}` : request;
    this.tell(kind, actor, text, { target: SERVER, object: displayKey(object), write });
  }

  /** The run up to a time. */
  trace(until = Number.POSITIVE_INFINITY): TraceStep[] {
    const entries = this.entries.filter(({ at }) => at <= until);
    const logsIn = (from: number, to?: number): Entry[] => entries.slice(from, to).filter(({ isLog }) => isLog);
    const aroundFaults = entries.flatMap(({ kind }, at) =>
      kind === 'fault' ? [...logsIn(0, at).slice(-SHOWN_LOGS.before), ...logsIn(at).slice(0, SHOWN_LOGS.after)] : [],
    );
    const shown = new Set([...aroundFaults, ...logsIn(0).slice(-SHOWN_LOGS.last)]);
    return entries.map((entry) => {
      const { at, isLog: _, write, ...step } = entry;
      return {
        ...step,
        time: timeText(at),
        label: `${step.actor}: ${step.text}`,
        kind: shown.has(entry) ? 'event' : step.kind,
        ...(write && { changes: [changeOf(write)] }),
      };
    });
  }
}
