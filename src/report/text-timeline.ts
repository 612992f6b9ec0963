import { formatDuration, parseDuration } from '../engine/duration.js';
import type { TraceStep } from './report.js';
import { hang, neutralise, plural, type TextStyle } from './terminal.js';

const MOST_LINES = 24;
const FIRST_LINES = 8;

interface Line {
  readonly step: TraceStep;
  /** When it happens again, unchanged. */
  readonly again: TraceStep[];
}

/** The steps that tell the story, repeats folded into their first occurrence. */
export function timelineLines(steps: readonly TraceStep[], style: TextStyle): string[] {
  const telling = steps.filter((step) => step.kind !== 'detail' || step.stale);
  const lines = fold(telling.length > 0 ? telling : steps);
  const timeWidth = lines.reduce((width, { step }) => Math.max(width, step.time.length), 0);
  const actorWidth = lines.reduce((width, { step }) => Math.max(width, neutralise(step.actor).length), 0);
  const render = (line: Line): string[] => {
    const { time, actor, kind } = line.step;
    const { dim, red, yellow, bold } = style.colours;
    const lead = `    ${dim(neutralise(time).padEnd(timeWidth))}  ${dim(neutralise(actor).padEnd(actorWidth))}  `;
    const paint = { error: red, fault: yellow, action: bold, event: String, detail: String }[kind];
    return hang(lead, describe(line), style, paint);
  };
  if (lines.length <= MOST_LINES) return lines.flatMap(render);
  const gap = `    ... ${plural(lines.length - MOST_LINES + 1, 'more step')}, in --format html or json`;
  const last = lines.slice(FIRST_LINES + 1 - MOST_LINES);
  return [...lines.slice(0, FIRST_LINES).flatMap(render), style.colours.dim(gap), ...last.flatMap(render)];
}

/** A step repeats an earlier one if it says the same and, unless a user repeats it, no news came between. */
function fold(steps: readonly TraceStep[]): Line[] {
  const lines: Line[] = [];
  const open = new Map<string, Line>();
  for (const step of steps) {
    const key = [step.actor, step.object, step.text, step.stale].join('\n');
    const earlier = open.get(key);
    if (earlier) {
      earlier.again.push(step);
      continue;
    }
    for (const [other, line] of open) if (isNews(step, line)) open.delete(other);
    const line: Line = { step, again: [] };
    lines.push(line);
    open.set(key, line);
  }
  return lines;
}

function isNews(step: TraceStep, { step: earlier }: Line): boolean {
  if (earlier.kind === 'action') return false;
  if (step.kind === 'fault' || step.kind === 'action') return true;
  return step.object === earlier.object && step.kind !== earlier.kind;
}

function describe({ step, again }: Line): string {
  const remarks = [
    step.stale && 'stale read',
    repetition([step, ...again]),
    step.location && `${step.location.file}:${step.location.line}`,
  ].filter(Boolean);
  return remarks.length > 0 ? `${step.text} (${remarks.join('; ')})` : step.text;
}

function repetition(steps: readonly TraceStep[]): string | undefined {
  const last = steps.at(-1);
  if (!last || (steps.length === 1 && !last.repeats)) return undefined;
  const every = last.repeats?.every ?? evenGap(steps);
  if (steps.some(({ repeats }) => repeats && repeats.count === undefined))
    return every ? `every ${every}` : 'again and again';
  const count = plural(
    steps.reduce((total, { repeats }) => total + (repeats?.count ?? 1), 0),
    'time',
  );
  if (every) return `${count}, every ${every}`;
  return last.time === steps[0]?.time ? count : `${count}, until ${last.time}`;
}

function evenGap(steps: readonly TraceStep[]): string | undefined {
  const times = steps.map(({ time }) => parseDuration(time) ?? Number.NaN);
  const gaps = new Set(times.slice(1).map((time, at) => time - (times[at] ?? 0)));
  const [gap] = gaps;
  return gaps.size === 1 && gap && times.length > 2 ? formatDuration(gap) : undefined;
}
