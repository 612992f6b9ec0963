import type { Json } from '../../engine/json.js';
import type { Queue, TraceStep } from '../report.js';
import { repetition } from '../text-fold.js';
import { type Fragment, type Markup, markup } from './markup.js';
import { badge, facts, place } from './parts.js';

type Change = NonNullable<TraceStep['changes']>[number];

const LONGEST_VALUE = 400;

/** Each step's panels, from that step alone. Equal panels are on the page once. */
export function panelsOf(steps: readonly TraceStep[]): { panels: Markup[]; shownBy: number[][] } {
  const kinds = [summaryPanels, queuePanels, diffPanels, ownersPanels];
  const ids = new Map<string, number>();
  const panels = kinds.map((): Markup[] => []);
  const idOf = (content: Markup, order: number): number => {
    if (!ids.has(content.text)) {
      panels[order]?.push(markup`<section hidden data-panel="${ids.size}">${content}</section>\n`);
      ids.set(content.text, ids.size);
    }
    return ids.get(content.text) as number;
  };
  const shownBy = steps.map((step) => kinds.flatMap((kind, order) => kind(step).map((one) => idOf(one, order))));
  return { panels: panels.flat(), shownBy };
}

function summaryPanels(step: TraceStep): Markup[] {
  const { time, actor, target, kind, stale, text, object, location } = step;
  const repeats = repetition([step]);
  return [
    markup`<h3>${time} · ${actor}${target && ` → ${target}`}</h3>
<p>${(kind === 'error' || kind === 'fault') && badge(kind)} ${stale && badge('stale read')} ${text}</p>
${facts({
  Object: object && markup`<code>${object}</code>`,
  Repeats: repeats && `${repeats}; shown here at ${time}`,
  'Called at': place(location),
})}`,
  ];
}

function diffPanels({ changes = [] }: TraceStep): Markup[] {
  return changes.filter(({ fields }) => fields.length > 0).map(diffPanel);
}

function diffPanel({ object, fields }: Change): Markup {
  const value = (sign: string, tone: string, json: Json | undefined): Fragment => {
    const text = JSON.stringify(json) ?? '';
    const shown = text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
    return shown && markup`<div class="${tone}">${sign} ${shown}</div>`;
  };
  const rows = fields.map(
    ({ path, before, after }) =>
      markup`<div class="path">${path}</div>${value('−', 'removed', before)}${value('+', 'added', after)}`,
  );
  return markup`<h3>Changes <span class="quiet">${object}</span></h3><div class="diff">${rows}</div>`;
}

function ownersPanels({ object = '', changes, afterwards }: TraceStep): Markup[] {
  const owners = afterwards?.owners;
  return (changes ?? (owners ? [{ object, owners, fields: [] }] : [])).map(ownersPanel);
}

function ownersPanel({ object, owners, fields }: Change): Markup {
  const changed = new Set(fields.map(({ path }) => path));
  const managers = Object.entries(owners).map(
    ([manager, paths]) => markup`<div class="owner"><strong>${manager}</strong>
${paths.map((path) => markup`<code class="${changed.has(path) && 'changed'}">${path}</code> `)}</div>`,
  );
  const none = markup`<p class="quiet">No manager owns a field.</p>`;
  return markup`<h3>Field owners <span class="quiet">${object}</span></h3>${managers.length > 0 ? managers : none}`;
}

function queuePanels({ time, object, queue, afterwards, repeats }: TraceStep): Markup[] {
  const first = afterwards?.queue ?? queue;
  if (!first) return [];
  const row = (when: string | undefined, { failures, orMore, next, isReconciling }: Queue): Markup =>
    markup`<tr><td>${when}</td><td>${failures}${orMore && ' or more'}</td>\
<td>${isReconciling ? 'under way' : next ? `in ${next}` : 'none planned'}</td></tr>`;
  return [
    markup`<h3>Work queue <span class="quiet">${object}</span></h3>
<table class="queue"><tr><th>Just after</th><th>Failures in a row</th><th>Next reconcile</th></tr>
${row(time, first)}${repeats?.queue && row(repeats.until, repeats.queue)}</table>`,
  ];
}
