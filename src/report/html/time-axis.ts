import { DAY, formatDuration, HOUR, MINUTE, parseDuration, SECOND } from '../../engine/duration.js';
import type { TraceStep } from '../report.js';
import { type Content, type Markup, markup } from './markup.js';

const MOST_TICKS = 8;
const MOST_TOKENS = 8;
const TICKS = [
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 5, 10, 30, 60, 180].map((count) => count * DAY),
];
/** Room after the last step, in which the loop is seen to go on. */
const MARGIN = 1.08;

type Scale = (milliseconds: number) => string;

interface Life {
  readonly name: string;
  readonly events: { readonly event: string; readonly at: number }[];
}

const timeOf = (step: TraceStep): number => parseDuration(step.time) ?? 0;

/** Steps and token lifetimes in proportion to time. The loop starts at the step `loopStart`. */
export function timeAxis(steps: readonly TraceStep[], loopStart: number): { picture: Markup; percentAt: Scale } {
  const end = steps.reduce((latest, step) => Math.max(latest, lastTimeOf(step)), SECOND) * MARGIN;
  const percentAt: Scale = (milliseconds) => `${((100 * milliseconds) / end).toFixed(2)}%`;
  const gap = TICKS.find((tick) => end / tick <= MOST_TICKS) ?? Math.ceil(end / MOST_TICKS / DAY) * DAY;
  const ticks = Array.from({ length: Math.floor(end / MARGIN / gap) + 1 }, (_, index) => index * gap);
  const marks = new Set(steps.filter(({ kind }) => kind !== 'detail').map((step) => mark(step, percentAt).text));
  const first = steps[loopStart];
  const lives = livesOf(steps);
  const shown = lives.length > MOST_TOKENS ? mostTelling(lives) : lives;
  const picture = markup`<div class="axis">
<div class="names"><span>steps</span>${shown.map(({ name }) => markup`<span title="${name}">${name}</span>`)}</div>
<div class="plot">
${first && markup`<i class="loop-band" style="left:${percentAt(timeOf(first))}"></i>`}
<div class="band">${steps.map((step) => mark(step, percentAt)).filter(({ text }) => marks.delete(text))}</div>
${shown.map((life) => lifeBand(life, end, percentAt))}
<div class="band ticks">${ticks.map((tick) => markup`<span style="left:${percentAt(tick)}">${formatDuration(tick)}</span>`)}</div>
<i class="cursor"></i>
</div>${legend(lives.length, shown.length)}</div>`;
  return { picture, percentAt };
}

function lastTimeOf(step: TraceStep): number {
  const { count = 1, every = '' } = step.repeats ?? {};
  return timeOf(step) + Math.max(0, count - 1) * (parseDuration(every) ?? 0);
}

function mark(step: TraceStep, percentAt: Scale): Markup {
  const width = percentAt(lastTimeOf(step) - timeOf(step));
  return markup`<i class="mark ${step.kind}" style="left:${percentAt(timeOf(step))};width:${width}"></i>`;
}

/** A name may be used again once its token is gone, so each issue starts a life. */
function livesOf(steps: readonly TraceStep[]): Life[] {
  const lives: Life[] = [];
  const current = new Map<string, Life>();
  for (const step of steps) {
    if (!step.token) continue;
    const { name, event } = step.token;
    const life = (event !== 'issued' && current.get(name)) || { name, events: [] };
    if (life.events.length === 0) lives.push(life);
    life.events.push({ event, at: timeOf(step) });
    current.set(name, life);
  }
  return lives;
}

function mostTelling(lives: readonly Life[]): Life[] {
  const weight = ({ events }: Life): number => Number(events.some(({ event }) => event === 'refused'));
  const chosen = new Set(lives.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_TOKENS));
  return lives.filter((life) => chosen.has(life));
}

function lifeBand({ events }: Life, end: number, percentAt: Scale): Markup {
  const when = (name: string): number | undefined => events.find(({ event }) => event === name)?.at;
  const expired = when('expired') ?? when('refused');
  const span = (kind: string, from: number | undefined, to = end): Content =>
    from !== undefined &&
    markup`<i class="life ${kind}" style="left:${percentAt(from)};width:${percentAt(Math.max(0, to - from))}"></i>`;
  const uses = events
    .filter(({ event }) => event === 'used' || event === 'refused')
    .map(
      ({ event, at }) =>
        markup`<i class="use ${event}" style="left:${percentAt(at)}" title="${event} at ${formatDuration(at)}"></i>`,
    );
  return markup`<div class="band token">${span('valid', when('issued') ?? 0, expired)}${span('stale', when('stale'), expired)}${span('expired', expired)}${uses}</div>`;
}

function legend(tokens: number, shown: number): Content {
  const keys = ['life valid', 'life stale', 'life expired', 'use used', 'use refused'].map(
    (key) => markup`<span><i class="${key}"></i>${key.split(' ')[1]}</span>`,
  );
  return (
    tokens > 0 &&
    markup`<div class="legend">${tokens > shown && markup`<span>${shown} of ${tokens} tokens</span>`}${keys}</div>`
  );
}
