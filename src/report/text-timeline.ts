import type { Finding, TraceStep } from './report.js';
import { hang, neutralise, plural, type TextStyle } from './terminal.js';
import { type Folded, fold, isNotable, repetition, stepTime } from './text-fold.js';

const MOST_LINES = 24;
const FIRST_LINES = 8;
/** A message at least this long is printed once. */
const LONG_MESSAGE = 48;
const DIGEST = /\b([0-9a-f]{8})(?:[0-9a-f]{32}|[0-9a-f]{56})\b/g;

/** Prints the traces of one result. A trace or a long error that was printed already is only referred to. */
export class Storyteller {
  private readonly steps = new Set<string>();
  /** The writes and faults of the trace that was printed last. */
  private lastRun: readonly string[] | undefined;
  private readonly messages = new Set<string>();

  constructor(private readonly style: TextStyle) {}

  tell({ actions, prefix, loop }: Finding['trace']): string[] {
    const story = [...prefix, ...loop].filter(isNotable);
    const last = story.at(-1);
    const effects = [...prefix, ...loop].filter(({ changes, kind }) => changes || kind === 'fault').map(identity);
    const isTold = (told: readonly string[]): boolean =>
      effects.every((effect, at) => told[at] === effect) && (loop.length === 0 || told.length === effects.length);
    if (last && this.lastRun && isTold(this.lastRun) && story.every((step) => this.steps.has(identity(step)))) {
      if (loop.length > 0) return ['  The run above shows it.'];
      const step = last.location ? `, where ${last.actor} ${last.text}` : '';
      return hang('  ', `The run above shows it, by ${last.time}${step}.`, this.style);
    }
    this.lastRun = effects;
    for (const step of story) this.steps.add(identity(step));
    const section = (heading: string, lines: string[]): string[] =>
      lines.length > 0 ? ['', `  ${heading}`, ...lines] : [];
    const isQuiet = loop.length > 0 && !loop.some(isNotable);
    return [
      ...section('What the search added:', this.timeline(actions.toSorted((a, b) => stepTime(a) - stepTime(b)))),
      ...section('How it gets there:', this.timeline(prefix)),
      ...section(
        isQuiet ? 'Then nothing changes, for ever:' : 'Then, for ever:',
        this.table(fold(isQuiet ? passes(loop) : loop.filter(isNotable), true)),
      ),
    ];
  }

  /** The notable steps, with repeats folded into their first occurrence. */
  private timeline(steps: readonly TraceStep[]): string[] {
    return this.table(fold(steps.some(isNotable) ? steps.filter(isNotable) : steps, false));
  }

  private table(all: readonly Folded[]): string[] {
    const omitted = all.length > MOST_LINES ? all.length - MOST_LINES + 1 : 0;
    const shown = all.toSpliced(FIRST_LINES, omitted);
    const { dim, red, yellow, bold } = this.style.colours;
    const widthOf = (column: 'time' | 'actor'): number =>
      Math.max(...shown.map(([step]) => neutralise(step[column]).length));
    const widths = { time: widthOf('time'), actor: widthOf('actor') };
    const rows = shown.map((folded) => {
      const [step] = folded;
      const lead = (['time', 'actor'] as const)
        .map((column) => neutralise(step[column]).padEnd(widths[column]))
        .join('  ');
      const paint = { error: red, fault: yellow, action: bold, event: String, detail: String }[step.kind];
      return hang(`    ${dim(lead)}  `, this.describe(folded), this.style, paint);
    });
    if (omitted > 0)
      rows.splice(FIRST_LINES, 0, [dim(`    ... ${plural(omitted, 'more step')}, in --format html or json`)]);
    return rows.flat();
  }

  private describe(folded: Folded): string {
    const [{ text, kind, stale, outOfTurn, location }] = folded;
    const remarks = [
      stale && 'stale read',
      outOfTurn && 'out of turn',
      repetition(folded),
      location && `${location.file}:${location.line}`,
    ];
    const said = (kind === 'error' ? this.shortened(text) : text).replace(DIGEST, '$1');
    return remarks.some(Boolean) ? `${said} (${remarks.filter(Boolean).join('; ')})` : said;
  }

  /** Keeps the end of an error that was printed before, since that is where Go's wrapped errors name their cause. */
  private shortened(text: string): string {
    const [, lead, message = ''] = /^(.*?): (.*)$/s.exec(text) ?? [];
    if (message.length < LONG_MESSAGE) return text;
    if (!this.messages.has(message)) {
      this.messages.add(message);
      return text;
    }
    const end = message.split(': ').at(-1) ?? '';
    return end === message ? text : `${lead}: ... ${end}`;
  }
}

function identity({ time, actor, text }: TraceStep): string {
  return [time, actor, text].join('\n');
}

/** For a loop with no notable step: one line for each reconcile in it. */
function passes(loop: readonly TraceStep[]): readonly TraceStep[] {
  const ends = loop.filter(({ queue, object }) => queue && object);
  return ends.length > 0 ? ends.map((step) => ({ ...step, text: `reconciles ${step.object}` })) : loop;
}
