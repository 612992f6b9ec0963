import type { Finding, TraceStep } from '../report.js';
import { isNotable, repetition, stepTime } from '../text-fold.js';
import { type Fragment, type Markup, markup } from './markup.js';
import { panelsOf } from './step-panels.js';
import { timeAxis } from './time-axis.js';

/** A finding's run: a time axis, a sequence diagram, and what the chosen step did. */
export function viewer({ trace: { prefix, loop } }: Finding): Fragment {
  const steps = [...prefix, ...loop];
  if (steps.length === 0) return undefined;
  const lanes = lanesOf(steps);
  const axis = timeAxis(steps, loop.length > 0);
  const { panels, shownBy } = panelsOf(steps);
  const rowsOf = (part: readonly TraceStep[], offset: number): Markup[] => {
    const folds = part.some(isNotable);
    return part.map((step, index) => {
      const at = axis.scale.percentAt(stepTime(step));
      return markup`<div class="step ${step.kind} ${folds && !isNotable(step) && 'minor'}" role="option" aria-selected="false" \
data-at="${at}" data-panels="${shownBy[offset + index]?.join(' ')}" >${row(step, lanes)}</div>\n`;
    });
  };
  return markup`<div class="viewer" style="--lanes:${lanes.length}">
<div class="toolbar">
<button type="button" data-move="-1" aria-label="Previous step">←</button> <button type="button" data-move="1" aria-label="Next step">→</button>
<output class="position"></output>
<label><input type="checkbox" class="all"> every step</label>
<span class="quiet keys"><kbd>←</kbd> <kbd>→</kbd> step · <kbd>E</kbd> next error · <kbd>L</kbd> loop · <kbd>A</kbd> every step</span>
</div>
${axis.picture}
<div class="diagram" tabindex="0" role="listbox" aria-label="Steps"><div class="sheet">
<div class="lanes">${lanes.map((lane) => markup`<div class="lane"><span title="${lane}">${lane}</span></div> `)}</div>
${rowsOf(prefix, 0)}
${loop.length > 0 && markup`<div class="loop" role="group" aria-label="The loop"><span class="tab">loop, for ever</span>${rowsOf(loop, prefix.length)}</div>`}
</div></div>
<aside class="panels" aria-live="polite">${panels}</aside>
</div>`;
}

/** The user first, then in order of appearance. */
function lanesOf(steps: readonly TraceStep[]): string[] {
  const lanes = [...new Set(steps.flatMap(({ actor, target }) => (target ? [actor, target] : [actor])))];
  return lanes.sort((a, b) => Number(b === 'user') - Number(a === 'user'));
}

function row(step: TraceStep, lanes: readonly string[]): Markup {
  const from = lanes.indexOf(step.actor);
  const to = lanes.indexOf(step.target || step.actor);
  const [left, right] = [Math.min(from, to), Math.max(from, to)];
  // The label starts at the arrow's end that leaves it the most room.
  const side = left <= lanes.length - 1 - right ? 'rightwards' : 'leftwards';
  const remarks = [step.stale && 'stale read', step.outOfTurn && 'out of turn', repetition([step])].filter(Boolean);
  return markup`<time>${step.time}</time> <div class="track ${side}" style="--left:${left};--right:${right};--from:${from}">\
<span class="label"><span class="who">${step.actor}</span> <span class="text">${step.text}</span>\
${remarks.length > 0 && markup` <em>(${remarks.join('; ')})</em>`}</span>\
${from !== to && markup`<i class="arrow ${to < from && 'back'}"></i>`}<i class="dot"></i></div>`;
}
