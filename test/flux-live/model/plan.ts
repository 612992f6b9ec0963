import { conditionOf } from '../../../model/flux/common/conditions.js';
import type { KubeObject } from '../../../model/kubernetes/object.js';
import { isFact } from '../../../model/runtime/facts.js';
import type { Scenario } from '../../../model/world/scenario.js';
import { isExpect, withoutExpects } from '../../../src/analysis/expectations.js';
import { MINUTE, parseDuration, SECOND } from '../../../src/engine/duration.js';
import { runOf } from './runs.js';

/** How long to watch the real controllers. */
export interface Plan {
  readonly end: number;
  /** The model changes something important later than that, so the real run cannot tell what goes on for ever. */
  readonly isCutShort: boolean;
}

const [SHORTEST_TAIL, USUAL_TAIL, LONGEST_TAIL] = [70 * SECOND, 130 * SECOND, 6 * MINUTE];
const MARGIN = 30 * SECOND;

export function lastStepOf({ timeline }: Scenario): number {
  const times = timeline
    .filter((step) => !isExpect(step))
    .map(({ at = 0, until = 0, every = 0, action }) => {
      const down = action.type === 'restart' && Number.isFinite(action.down) ? (action.down ?? 0) : 0;
      return Math.max(at + down + (until ? 0 : every), until);
    });
  return Math.max(0, ...times);
}

/** Time for three of the longest interval, within reason. */
function tailOf({ timeline, remotes, properties }: Scenario): number {
  const intervals = [...JSON.stringify([timeline, remotes]).matchAll(/"(?:interval|timeout)":"(\w+)"/g)];
  const longest = Math.max(0, ...intervals.map(([, text = '']) => parseDuration(text) ?? 0));
  const recovery = typeof properties['recovers-within'] === 'number' ? properties['recovers-within'] + 10 * SECOND : 0;
  return Math.max(SHORTEST_TAIL, Math.min(USUAL_TAIL, 3 * longest + 10 * SECOND), Math.min(recovery, LONGEST_TAIL));
}

function outline(object: KubeObject | null): string {
  if (!object) return '';
  const { metadata: _metadata, status, ...content } = object;
  const conditions = ['Ready', 'Stalled'].map((type) => conditionOf(object, type)?.status === 'True');
  return JSON.stringify([content, conditions, status?.artifact]);
}

/** The model only says how long to watch. A scenario whose last `expect` comes at a fitting time is watched until then. */
export function plan(scenario: Scenario): Plan {
  const lastStep = lastStepOf(scenario);
  const { instants, loopFrom } = runOf(withoutExpects(scenario));
  const changesIn = ({ steps }: (typeof instants)[number]): string[] =>
    steps
      .flatMap(({ move }) => move.facts)
      .flatMap((fact) => (isFact(fact, 'write') && outline(fact.before) !== outline(fact.after) ? fact.object : []));
  const restless = new Set(instants.slice(loopFrom).flatMap(changesIn));
  const lastChange =
    instants.slice(0, loopFrom).findLast((instant) => changesIn(instant).some((key) => !restless.has(key)))?.at ?? 0;
  const lastExpect = Math.max(0, ...scenario.timeline.filter(isExpect).map(({ at = 0 }) => at));
  const fits = lastExpect >= lastStep + 2 * MARGIN && lastExpect <= lastStep + LONGEST_TAIL;
  const usual = fits ? lastExpect : lastStep + tailOf(scenario);
  const isCutShort = lastChange + MARGIN > lastStep + LONGEST_TAIL;
  const needed = Math.ceil((lastChange + MARGIN) / SECOND) * SECOND;
  return { end: isCutShort ? usual : Math.max(usual, needed), isCutShort };
}
