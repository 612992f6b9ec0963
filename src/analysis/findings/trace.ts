import { withPlainCounters } from '../../engine/counters.js';
import { formatDuration } from '../../engine/duration.js';
import type { Json } from '../../engine/json.js';
import { withLateFirings } from '../../engine/run/late-firings.js';
import type { Laps, Run, RunInstant } from '../../engine/run/run.js';
import type { Move } from '../../engine/step/moves.js';
import type { Fact } from '../../engine/system.js';
import type { Violation } from '../../engine/violation.js';
import type { Finding, TraceStep } from '../../report/report.js';
import type { Line } from './narrate.js';

export type Narrator = (move: Move) => readonly Line[];

/** An instant, and the later ones that tell the same. */
interface Fold {
  readonly at: number;
  readonly lines: readonly Line[];
  last: number;
  count: number;
  readonly gaps: Set<number>;
}

const MAX_DETAILS = 1500;

/** Says so where an idle timer is late, and where a livelock begins. */
function withTiming({ idle, from, outcome, timers }: RunInstant, lines: readonly Line[]): readonly Line[] {
  const aside = (label: string, kind: Line['kind'], text: string): Line => ({ label, actor: 'time', kind, text });
  if (idle?.isLate)
    return [aside(timers[0]?.label ?? '', 'event', 'an idle timer has drifted, and fires late'), ...lines];
  const begins = outcome?.settled.livelock && !from.livelock;
  return begins ? [...lines, aside('livelock', 'event', 'passes, while the last steps repeat without pause')] : lines;
}

const inItsTurn = (line: Line, { isOutOfTurn }: Move): Line => (isOutOfTurn ? { ...line, outOfTurn: true } : line);

/** Folds repeats into the first of their kind, until something new happens. */
function fold(instants: readonly RunInstant[], narrator: Narrator): Fold[] {
  const folds: Fold[] = [];
  const ever = new Set<string>();
  const recent = new Map<string, Fold>();
  const told = new Map<RunInstant['steps'], Line[]>();
  /** One more lap shows how each fold grows in all of them. */
  const addLaps = ({ instants: lap, every, count }: Laps, shift: number): void => {
    const before = new Map(folds.map((entry) => [entry, entry.count]));
    for (const instant of lap) add(instant, shift + every);
    const once = new Map(folds.map((entry) => [entry, entry.count - (before.get(entry) ?? 0)]));
    for (const [entry, times] of once) {
      if (!(times > 0) || count === 1) continue;
      if (!before.has(entry)) entry.gaps.add(entry.at + every - entry.last);
      entry.count += (count - 1) * times;
      entry.last += (count - 1) * every;
    }
  };
  const add = (instant: RunInstant, shift: number): void => {
    const { steps, idle, laps } = instant;
    const at = instant.at + shift;
    if (laps) addLaps(laps, shift);
    const own = told.get(steps) ?? steps.flatMap(({ move }) => narrator(move).map((line) => inItsTurn(line, move)));
    const lines = own.length > 0 ? withTiming(instant, own) : own;
    const notable = lines.filter(({ kind }) => kind !== 'detail');
    const story = (notable.length > 0 ? notable : lines)
      .map(({ actor, text, kind, label }) => (kind === 'action' ? label : actor) + text.replace(/\d{16}/g, ''))
      .join('\n');
    told.set(steps, own);
    if (lines.length === 0) return;
    if (!ever.has(story) && notable.length > 0 && !idle) recent.clear();
    ever.add(story);
    let entry = recent.get(story);
    if (entry) entry.gaps.add(at - entry.last);
    else {
      entry = { at, lines, last: at, count: 0, gaps: new Set() };
      recent.set(story, entry);
      folds.push(entry);
    }
    entry.count += idle ? (idle.count ?? Number.POSITIVE_INFINITY) : 1;
    entry.last = at + (idle?.count ? (idle.count - 1) * idle.every : 0);
    if (idle && idle.count !== 1) entry.gaps.add(idle.every);
  };
  for (const instant of instants) add(instant, 0);
  return folds;
}

function stepsOf(folds: readonly Fold[], period?: number): TraceStep[] {
  let details = 0;
  return folds.flatMap(({ at, last, lines, count, gaps }) => {
    // A loop also goes from a step's last time to its first in the next lap.
    const [gap, other] = period && Number.isFinite(count) ? new Set([...gaps, at + period - last]) : gaps;
    const every = gap && other === undefined ? formatDuration(gap) : undefined;
    const repeats = period !== undefined ? { every } : count > 1 ? { count, every } : undefined;
    const kept = withoutEchoes(lines).filter(({ kind }) => kind !== 'detail' || details++ < MAX_DETAILS);
    return kept.map(
      (line) => withPlainCounters({ time: formatDuration(at), ...line, repeats } as Json) as unknown as TraceStep,
    );
  });
}

/** An error that the same instant has just put in the object's status is told once. */
function withoutEchoes(lines: readonly Line[]): Line[] {
  return lines.map((line, index) => {
    const error = line.queue && line.kind === 'error' ? line.text.slice(line.text.indexOf(': ')) : undefined;
    const echoes =
      error && lines.slice(0, index).some(({ kind, text }) => kind === 'error' && text.includes(error.slice(2)));
    return echoes ? { ...line, kind: 'detail' } : line;
  });
}

/** The instant up to the step in which a monitor of users' own passed this judgement, if one did. */
function untilJudged(instant: RunInstant, { property, subject }: Violation): RunInstant {
  const isJudged = ({ kind, status, ...fact }: Fact): boolean =>
    kind === 'judgement' && status === 'bad' && fact.property === property.name && fact.subject === subject;
  const index = instant.steps.findIndex(({ move }) => move.facts.some(isJudged));
  return index < 0 ? instant : { ...instant, steps: instant.steps.slice(0, index + 1) };
}

/** The instants that a trace tells: up to the violation, and for a lasting one its loop. */
export function instantsShown(run: Run, violation: Violation): Record<'before' | 'after', RunInstant[]> {
  const { instant: last } = violation;
  const exact = withLateFirings(run.instants).map(({ instant, index }) => ({
    instant: index === last ? untilJudged(instant, violation) : instant,
    isBefore: last === undefined ? index < run.loopFrom : index <= last,
  }));
  return {
    before: exact.flatMap(({ instant, isBefore }) => (isBefore ? [instant] : [])),
    after: exact.flatMap(({ instant, isBefore }) => (isBefore || last !== undefined ? [] : [instant])),
  };
}

/** `added` are the actions that the search chose. */
export function traceOf(
  run: Run,
  violation: Violation,
  narrator: Narrator,
  added: readonly TraceStep[] = [],
): Finding['trace'] {
  const { period } = run;
  const { before, after } = instantsShown(run, violation);
  const prefix = stepsOf(fold(before, narrator));
  const faults = prefix.filter(({ kind }) => kind === 'fault');
  return { actions: [...added, ...faults], prefix, loop: stepsOf(fold(after, narrator), period) };
}
