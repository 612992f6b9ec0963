import { groupBy } from '../../engine/collections.js';
import { DAY, formatDuration, HOUR, MINUTE, SECOND } from '../../engine/duration.js';
import type { TraceStep } from '../report.js';
import { isNotable, lastTime, repetition, stepTime } from '../text-fold.js';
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
/** The share of the axis over which a bar of unknown length fades out. */
const FADE = 0.06;

interface Scale {
  readonly end: number;
  percentAt(milliseconds: number): string;
}

/** A step and its position in the run, by which a click finds it. */
type Placed = { readonly step: TraceStep; readonly index: number };

/** Steps and token lifetimes in proportion to time. The script places the cursor and the loop's band. */
export function timeAxis(steps: readonly TraceStep[], hasLoop: boolean): { picture: Markup; scale: Scale } {
  const end = steps.reduce((latest, step) => Math.max(latest, lastTime(step)), SECOND) * MARGIN;
  const scale: Scale = { end, percentAt: (milliseconds) => `${((100 * milliseconds) / end).toFixed(2)}%` };
  const gap = TICKS.find((tick) => end / tick <= MOST_TICKS) ?? Math.ceil(end / MOST_TICKS / DAY) * DAY;
  const ticks = Array.from({ length: Math.floor(end / MARGIN / gap) + 1 }, (_, index) => index * gap);
  const placed = steps.map((step, index) => ({ step, index }));
  const tokens = groupBy(
    placed.filter(({ step }) => step.token),
    ({ step }) => step.token?.name,
  );
  const shown = tokensToShow([...tokens.values()]);
  const names = shown.map(([first]) => first?.step.token?.name);
  const picture = markup`<div class="axis">
<div class="names"><span>steps</span>${names.map((name) => markup`<span title="${name}">${name}</span>`)}</div>
<div class="plot">
${hasLoop && markup`<i class="loop-band"></i>`}
<div class="band">${placed.filter(({ step }) => isNotable(step)).map((one) => marks(one, `mark ${one.step.kind}`, scale))}</div>
${shown.map((life) => markup`<div class="band token">${lifeBars(life, scale)}</div>`)}
<div class="band ticks">${ticks.map((tick) => markup`<span style="left:${scale.percentAt(tick)}">${formatDuration(tick)}</span>`)}</div>
<i class="cursor"></i>
</div>${legend(tokens.size, shown.length)}</div>`;
  return { picture, scale };
}

const repeatsForEver = ({ repeats }: TraceStep): boolean => repeats !== undefined && repeats.count === undefined;

/** A mark at the step's first time, and a line for as long as it repeats. */
function marks({ step, index }: Placed, kind: string, { end, percentAt }: Scale): Fragment {
  const [from, to] = [stepTime(step), repeatsForEver(step) ? end : lastTime(step)];
  const title = [`${step.time}: ${step.text}`, repetition([step])].filter(Boolean).join(', ');
  const at = markup`data-step="${index}" title="${title}" style="left:${percentAt(from)}`;
  return [
    to > from && markup`<i class="again ${kind}" ${at};width:${percentAt(to - from)}"></i>`,
    markup`<i class="${kind}" ${at}"></i>`,
  ];
}

/** If there are too many to show, the tokens that were refused come first. */
function tokensToShow(lives: readonly (readonly Placed[])[]): (readonly Placed[])[] {
  const weight = (life: readonly Placed[]): number => Number(life.some(({ step }) => step.token?.event === 'refused'));
  const chosen = new Set(lives.toSorted((a, b) => weight(b) - weight(a)).slice(0, MOST_TOKENS));
  return lives.filter((life) => chosen.has(life));
}

function lifeBars(life: readonly Placed[], scale: Scale): Fragment {
  const { end, percentAt } = scale;
  const having = (...events: string[]): Placed[] => life.filter(({ step }) => events.includes(step.token?.event ?? ''));
  const span = (kind: string, start: Placed | undefined, to: number, from = start && stepTime(start.step)): Fragment =>
    from !== undefined &&
    to > from &&
    markup`<i class="life ${kind}" data-step="${start?.index}" style="left:${percentAt(from)};width:${percentAt(to - from)}"></i>`;
  const [ending] = having('expired', 'refused');
  const last = Math.max(...life.map(({ step }) => (repeatsForEver(step) ? end : lastTime(step))));
  const validUntil = ending ? stepTime(ending.step) : last;
  return [
    span('valid', life[0], validUntil),
    // The run does not say when a token ends that nothing uses any more.
    ending ? span('expired', ending, end) : span('fading', life[0], Math.min(end, last + FADE * end), last),
    span('stale', having('stale')[0], ending ? validUntil : end),
    having('used', 'refused').map((use) => marks(use, `use ${use.step.token?.event}`, scale)),
  ];
}

function legend(tokens: number, shown: number): Fragment {
  const keys = ['life valid', 'life stale', 'life expired', 'use used', 'use refused'].map(
    (key) => markup`<span><i class="${key}"></i>${key.split(' ')[1]}</span> `,
  );
  return (
    tokens > 0 &&
    markup`<div class="legend">${tokens > shown && markup`<span>${shown} of ${tokens} tokens</span> `}${keys}</div>`
  );
}
