import { withPlainCounters } from '../../engine/counters.js';
import { formatDuration } from '../../engine/duration.js';
import type { Json } from '../../engine/json.js';
import { withLateFirings } from '../../engine/run/late-firings.js';
import type { Run, RunInstant } from '../../engine/run/run.js';
import type { Fact } from '../../engine/system.js';
import type { Violation } from '../../engine/violation.js';
import type { Finding, TraceStep } from '../../report/report.js';
import type { ClusterState } from './cluster-state.js';
import { Folder, type Narrator, type Row } from './fold.js';
import { TokenNumbers } from './token-numbers.js';

const MAX_DETAILS = 1500;
const LEFT_OUT = { label: 'cut', actor: 'time', kind: 'detail', text: 'from here on, minor steps are left out' };

function stepsOf(rows: readonly Row[], repeatsOf: (row: Row) => TraceStep['repeats']): TraceStep[] {
  let details = 0;
  return rows.flatMap((row, index) => {
    const { about, by, ...line } = row.line;
    const time = formatDuration(row.at);
    const kind = isEcho(rows, index) ? 'detail' : line.kind;
    if (kind === 'detail' && details++ > MAX_DETAILS) return [];
    const isCut = kind === 'detail' && details > MAX_DETAILS;
    const step = isCut ? LEFT_OUT : { ...line, kind, repeats: repeatsOf(row), afterwards: row.afterwards };
    return [withPlainCounters({ time, ...step } as Json) as unknown as TraceStep];
  });
}

/** An error that the same instant has just put in the object's status is told once. */
function isEcho(rows: readonly Row[], index: number): boolean {
  const { at, line } = rows[index] as Row;
  if (!line.queue || line.kind !== 'error') return false;
  const error = line.text.slice(line.text.indexOf(': ') + 2);
  for (let earlier = index - 1; rows[earlier]?.at === at; earlier--) {
    const { about, kind, text } = (rows[earlier] as Row).line;
    if (about === line.about && kind === 'error' && text.includes(error)) return true;
  }
  return false;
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

/** `added` are the actions that the search chose. With a `cluster`, each step says how its object then stands. */
export function traceOf(
  run: Run,
  violation: Violation,
  narrator: Narrator,
  { added = [], cluster }: { readonly added?: readonly TraceStep[]; readonly cluster?: ClusterState } = {},
): Finding['trace'] {
  const { before, after } = instantsShown(run, violation);
  const tokens = new TokenNumbers();
  const fold = (instants: readonly RunInstant[], isLoop: boolean): Row[] => {
    const folder = new Folder(narrator, tokens, cluster, isLoop);
    for (const instant of instants) folder.add(instant);
    return folder.rows;
  };
  const prefix = stepsOf(fold(before, false), ({ tally }) => tally.counted());
  const endLap = tokens.beginLap();
  const rows = fold(after, true);
  // The next lap has other tokens in the place of these.
  const replaced = endLap(0);
  const loop = stepsOf(rows, ({ tally, tokenSlot = '' }) =>
    replaced.has(tokenSlot) ? tally.counted() : tally.forEver(run.period),
  );
  return { actions: [...added, ...prefix.filter(({ kind }) => kind === 'fault')], prefix, loop };
}
