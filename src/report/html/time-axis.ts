import { DAY, formatDuration, HOUR, MINUTE, parseDuration, SECOND } from '../../engine/duration.js';
import type { TraceStep } from '../report.js';
import { stepTime } from '../text-fold.js';
import { type Fragment, type Markup, markup } from './markup.js';

const MOST_TICKS = 8;
const MOST_TOKENS = 8;
const TICKS = [
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 5, 10, 30, 60, 180].map((count) => count * DAY),
];
/** The axis runs a little past the last step, to show that the loop goes on. */
const MARGIN = 1.08;

type Scale = (milliseconds: number) => string;

type Life = { readonly event: string; readonly at: number }[];

interface TokenRow {
  readonly name: string;
  readonly lives: readonly Life[];
}

/** Steps and token lifetimes in proportion to time. The loop starts at the step `loopStart`. */
export function timeAxis(steps: readonly TraceStep[], loopStart: number): { picture: Markup; percentAt: Scale } {
  const end = steps.reduce((latest, step) => Math.max(latest, lastTimeOf(step)), SECOND) * MARGIN;
  const percentAt: Scale = (milliseconds) => `${((100 * milliseconds) / end).toFixed(2)}%`;
  const gap = TICKS.find((tick) => end / tick <= MOST_TICKS) ?? Math.ceil(end / MOST_TICKS / DAY) * DAY;
  const ticks = Array.from({ length: Math.floor(end / MARGIN / gap) + 1 }, (_, index) => index * gap);
  const marks = steps.filter(({ kind }) => kind !== 'detail').map((step) => mark(step, percentAt));
  const distinctMarks = [...new Map(marks.map((one) => [one.text, one])).values()];
  const first = steps[loopStart];
  const tokens = tokenRows(steps);
  const shown = tokensToShow(tokens);
  const picture = markup`<div class="axis">
<div class="names"><span>steps</span>${shown.map(({ name }) => markup`<span title="${name}">${name}</span>`)}</div>
<div class="plot">
${first && markup`<i class="loop-band" style="left:${percentAt(stepTime(first))}"></i>`}
<div class="band">${distinctMarks}</div>
${shown.map((row) => tokenBand(row, end, percentAt))}
<div class="band ticks">${ticks.map((tick) => markup`<span style="left:${percentAt(tick)}">${formatDuration(tick)}</span>`)}</div>
<i class="cursor"></i>
</div>${legend(tokens.length, shown.length)}</div>`;
  return { picture, percentAt };
}

function lastTimeOf(step: TraceStep): number {
  const { count = 1, every = '' } = step.repeats ?? {};
  return stepTime(step) + Math.max(0, count - 1) * (parseDuration(every) ?? 0);
}

function mark(step: TraceStep, percentAt: Scale): Markup {
  const width = percentAt(lastTimeOf(step) - stepTime(step));
  return markup`<i class="mark ${step.kind}" style="left:${percentAt(stepTime(step))};width:${width}"></i>`;
}

/** A row for each token name. Names are reused, so each `issued` event starts a new bar in the row. */
function tokenRows(steps: readonly TraceStep[]): TokenRow[] {
  const rows = new Map<string, Life[]>();
  for (const step of steps) {
    if (!step.token) continue;
    const { name, event } = step.token;
    const lives = rows.get(name) ?? [];
    if (event === 'issued' || lives.length === 0) lives.push([]);
    lives.at(-1)?.push({ event, at: stepTime(step) });
    rows.set(name, lives);
  }
  return [...rows].map(([name, lives]) => ({ name, lives }));
}

/** If there are too many to show, the tokens that were refused come first. */
function tokensToShow(rows: readonly TokenRow[]): TokenRow[] {
  const weight = ({ lives }: TokenRow): number => Number(lives.flat().some(({ event }) => event === 'refused'));
  const chosen = new Set(rows.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_TOKENS));
  return rows.filter((row) => chosen.has(row));
}

function tokenBand({ lives }: TokenRow, end: number, percentAt: Scale): Markup {
  const bars = lives.map((life, index) => lifeBars(life, lives[index + 1]?.[0]?.at ?? end, percentAt));
  return markup`<div class="band token">${bars}</div>`;
}

function lifeBars(life: Life, end: number, percentAt: Scale): Fragment {
  const when = (name: string): number | undefined => life.find(({ event }) => event === name)?.at;
  const expired = when('expired') ?? when('refused');
  const span = (kind: string, from: number | undefined, to: number): Fragment =>
    from !== undefined &&
    markup`<i class="life ${kind}" style="left:${percentAt(from)};width:${percentAt(Math.max(0, to - from))}"></i>`;
  // The model stops tracking a token that nobody holds, so its expiry is unknown and its bar fades out.
  const last = life.at(-1)?.at ?? 0;
  const uses = life
    .filter(({ event }) => event === 'used' || event === 'refused')
    .map(
      ({ event, at }) =>
        markup`<i class="use ${event}" style="left:${percentAt(at)}" title="${event} at ${formatDuration(at)}"></i>`,
    );
  return [
    span('valid', when('issued') ?? 0, expired ?? last),
    expired === undefined ? span('fading', last, end) : span('expired', expired, end),
    span('stale', when('stale'), expired ?? end),
    uses,
  ];
}

function legend(tokens: number, shown: number): Fragment {
  const keys = ['life valid', 'life stale', 'life expired', 'use used', 'use refused'].map(
    (key) => markup`<span><i class="${key}"></i>${key.split(' ')[1]}</span>`,
  );
  return (
    tokens > 0 &&
    markup`<div class="legend">${tokens > shown && markup`<span>${shown} of ${tokens} tokens</span>`}${keys}</div>`
  );
}
