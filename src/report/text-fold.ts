import { formatDuration, parseDuration } from '../engine/duration.js';
import type { TraceStep } from './report.js';
import { plural } from './terminal.js';

/** A step, then the later ones that say the same. */
export type Folded = [first: TraceStep, ...again: TraceStep[]];

/** Groups each step with an earlier, equal one. Outside a loop, a step that changes the situation ends a group. */
export function fold(steps: readonly TraceStep[], isLoop: boolean): Folded[] {
  const all: Folded[] = [];
  const open = new Map<string, Folded>();
  const routine = routineActions(steps);
  for (const step of steps) {
    const key = keyOf(step);
    const earlier = open.get(key);
    if (earlier) {
      earlier.push(step);
      continue;
    }
    if (!isLoop)
      for (const [other, [first]] of open)
        if (routine.has(other) ? undoes(step, first) : changesSituation(step, first)) open.delete(other);
    const folded: Folded = [step];
    all.push(folded);
    open.set(key, folded);
  }
  return all;
}

function keyOf({ actor, object, text, stale }: TraceStep): string {
  return [actor, object, text, stale].join('\n');
}

/** The user's actions that occur three times or more. Each is printed once, whatever happens in between. */
function routineActions(steps: readonly TraceStep[]): Set<string> {
  const counts = new Map<string, number>();
  for (const step of steps.filter(({ kind }) => kind === 'action')) {
    counts.set(keyOf(step), (counts.get(keyOf(step)) ?? 0) + (step.repeats?.count ?? 1));
  }
  return new Set([...counts].flatMap(([key, count]) => (count > 2 ? [key] : [])));
}

const undoes = (step: TraceStep, routine: TraceStep): boolean =>
  step.kind === 'action' && step.object !== undefined && step.object === routine.object;

function changesSituation(step: TraceStep, earlier: TraceStep): boolean {
  if (step.kind === 'fault' || step.kind === 'action' || earlier.kind === 'action') return true;
  return step.object === earlier.object && step.kind !== earlier.kind;
}

/** How often a step of a loop happens. */
export function paceOf({ every, average }: TraceStep['repeats'] = {}): string {
  return every ? `every ${every}` : average ? `every ${average} on average` : 'again and again';
}

/** How often the steps happen, if more than once. */
export function repetition(steps: Folded): string | undefined {
  const [first] = steps;
  if (steps.length === 1 && !first.repeats) return undefined;
  const endless = steps.filter(({ repeats }) => repeats && repeats.count === undefined);
  if (endless.length > 0) {
    const [pace, other] = new Set(endless.map(({ repeats }) => paceOf(repeats)));
    return other ? paceOf() : pace;
  }
  const count = steps.reduce((total, { repeats }) => total + (repeats?.count ?? 1), 0);
  const [gap, other] = new Set(gapsBetween(steps));
  if (gap && other === undefined && count > 2) return `${plural(count, 'time')}, every ${formatDuration(gap)}`;
  const until = Math.max(...steps.map(lastTime));
  const isKnown = steps.every(({ repeats }) => !repeats || repeats.until || repeats.every);
  return plural(count, 'time') + (isKnown && until > stepTime(first) ? `, until ${formatDuration(until)}` : '');
}

/** The times between occurrences. NaN stands for those of a step that repeats at uneven intervals. */
function gapsBetween(steps: Folded): number[] {
  return steps.flatMap((step, at) => {
    const { count = 1, every = '' } = step.repeats ?? {};
    const inner = count > 1 ? (parseDuration(every) ?? Number.NaN) : 0;
    const next = steps[at + 1];
    return [...(count > 1 ? [inner] : []), ...(next ? [stepTime(next) - stepTime(step) - inner * (count - 1)] : [])];
  });
}

export function stepTime({ time }: TraceStep): number {
  return parseDuration(time) ?? 0;
}

/** When the last of a step's counted repeats happens. */
export function lastTime(step: TraceStep): number {
  const { count = 1, every = '', until = '' } = step.repeats ?? {};
  return parseDuration(until) ?? stepTime(step) + (count - 1) * (parseDuration(every) ?? 0);
}

/** Whether a short timeline shows the step. */
export const isNotable = ({ kind, stale }: TraceStep): boolean => kind !== 'detail' || stale === true;
