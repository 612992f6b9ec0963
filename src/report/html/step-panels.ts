import { parseDuration } from '../../engine/duration.js';
import type { Json } from '../../engine/json.js';
import type { TraceStep } from '../report.js';
import { plural } from '../terminal.js';
import { type Fragment, type Markup, markup } from './markup.js';
import { badge, facts, place } from './parts.js';

type Change = NonNullable<TraceStep['changes']>[number];
type Queue = NonNullable<TraceStep['queue']>;

const LONGEST_VALUE = 400;
const MOST_BARS = 16;

/** Each panel is on the page once. A step shows its own, and the latest owners and queue of its object. */
export function panelsOf(steps: readonly TraceStep[]): { panels: Markup[]; shownBy: number[][] } {
  const panels = { summary: [] as Markup[], queue: [] as Markup[], diff: [] as Markup[], owners: [] as Markup[] };
  let count = 0;
  const add = (place: keyof typeof panels, content: Fragment): number => {
    panels[place].push(markup`<section hidden data-panel="${count}">${content}</section>\n`);
    return count++;
  };
  const owners = new Map<string | undefined, number>();
  const queues = new Map<string | undefined, { panel: number; history: Queue[] }>();
  const shownBy = steps.map((step) => {
    const { object, changes = [], queue } = step;
    for (const change of changes) owners.set(change.object, add('owners', ownersPanel(change)));
    if (queue) {
      const history = [...(queues.get(object)?.history ?? []), queue].slice(-MOST_BARS);
      queues.set(object, { history, panel: add('queue', queuePanel(queue, history)) });
    }
    const objects = changes.length > 0 ? changes.map((change) => change.object) : [object];
    const latest = [queues.get(object)?.panel, ...objects.map((key) => owners.get(key))];
    const diffs = changes.filter(({ fields }) => fields.length > 0).map((change) => add('diff', diffPanel(change)));
    return [add('summary', summaryPanel(step)), ...diffs, ...latest.filter((panel) => panel !== undefined)];
  });
  return { panels: Object.values(panels).flat(), shownBy };
}

export function repeatsLabel({ repeats }: TraceStep): string | undefined {
  if (!repeats) return undefined;
  const count = repeats.count === undefined ? 'for ever' : plural(repeats.count, 'time');
  return repeats.every ? `every ${repeats.every}, ${count}` : count;
}

function summaryPanel(step: TraceStep): Markup {
  const { time, actor, target, kind, stale, text, object, token, location } = step;
  return markup`<h3>${time} · ${actor}${target && ` → ${target}`}</h3>
<p>${(kind === 'error' || kind === 'fault') && badge(kind)} ${stale && badge('stale read')} ${text}</p>
${facts({
  Object: object && markup`<code>${object}</code>`,
  Token: token && `${token.name}, ${token.event}`,
  Repeats: repeatsLabel(step),
  'Called at': place(location),
})}`;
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

function ownersPanel({ object, owners, fields }: Change): Markup {
  const changed = new Set(fields.map(({ path }) => path));
  const managers = Object.entries(owners).map(
    ([manager, paths]) => markup`<div class="owner"><strong>${manager}</strong>
${paths.map((path) => markup`<code class="${changed.has(path) && 'changed'}">${path}</code> `)}</div>`,
  );
  const none = markup`<p class="quiet">No manager owns a field.</p>`;
  return markup`<h3>Field owners <span class="quiet">${object}</span></h3>${managers.length > 0 ? managers : none}`;
}

function queuePanel({ failures, next }: Queue, history: readonly Queue[]): Markup {
  // Backoff doubles, so on a logarithmic scale it climbs in even steps.
  const heights = history.map((entry) => Math.log2(2 + (parseDuration(entry.next ?? '') ?? 0) / 250));
  const tallest = Math.max(...heights);
  const bars = history.map(
    (entry, index) => markup`<i class="${entry.failures > 0 && 'failing'}" title="${entry.next ?? 'not queued'}" \
style="height:${Math.round((100 * (heights[index] ?? 0)) / tallest)}%"></i>`,
  );
  return markup`<h3>Work queue</h3><div class="queue">
${facts({ 'Failures in a row': String(failures), 'Next attempt': next ? `in ${next}` : 'not queued' })}
${history.length > 1 && markup`<div class="backoff" role="img" aria-label="The waits so far">${bars}</div>`}</div>`;
}
