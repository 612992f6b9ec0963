import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import { type JsonObject, valueAt } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import type { Reading } from '../read/cluster-evidence.js';
import type { ObservedObject } from '../read/facts.js';
import { ALIKE, likeness, startsAlike } from '../read/messages.js';
import { itemsAt, textAt } from '../read/objects.js';
import type { Moment, Run } from '../rebuild/run.js';

export interface Setting {
  readonly run: Run;
  /** The cause puts another program's words at the end of a message, and the models can't know them. */
  readonly foreignWords: boolean;
}

/** Something in the evidence that a simulated cluster must show too. */
export interface Observation {
  readonly quotes: readonly Quote[];
  /** 0 if it does not; up to 1, the closer the wording. */
  fit(moment: Moment, trial: Setting): number;
}

const OTHER_REASON = 0.9;

export function conditionOf(object: KubeObject | undefined, type: string): JsonObject | undefined {
  return itemsAt(object, 'status', 'conditions').find((condition) => condition.type === type);
}

export const observation = (quotes: readonly Quote[], holds: (moment: Moment, run: Run) => boolean): Observation => ({
  quotes,
  fit: (moment, { run }) => Number(holds(moment, run)),
});

/** The object fails, in these words. */
export function failsWith(key: ObjectKey, reading: Reading): Observation {
  const known = new Map<string, number>();
  const wording = (simulated: string, { foreignWords }: Setting): number => {
    if (reading.message === '') return ALIKE;
    const score = known.get(simulated) ?? likeness(reading.message, simulated);
    known.set(simulated, score);
    if (score >= ALIKE) return score;
    return foreignWords && startsAlike(reading.message, simulated) ? ALIKE : 0;
  };
  const fit = (moment: Moment, trial: Setting): number => {
    const ready = conditionOf(moment.objects.get(key), 'Ready');
    const same = ready?.status === reading.status || (reading.source === 'log' && ready && ready.status !== 'True');
    const reason = reading.reason === undefined || reading.reason === ready?.reason ? 1 : OTHER_REASON;
    const shown = same ? wording(textAt(ready, 'message') ?? '', trial) * reason : 0;
    const lines = reading.source === 'log' && moment.objects.has(key) ? (moment.lastLogged.get(key) ?? []) : [];
    const texts = lines.flatMap(({ message, error }) => (error ? [error, `${message} ${error}`] : [message]));
    return Math.max(shown, ...texts.map((text) => (reading.message === '' ? 0 : wording(text, trial))));
  };
  return { quotes: [reading.quote], fit };
}

/** The error was logged at some time. The status of a reconcile in progress hides it. */
export function hasLogged(key: ObjectKey, { message, quote }: Reading): Observation {
  const known = new WeakMap<Run, number>();
  const fit = (_: Moment, { run, foreignWords }: Setting): number => {
    if (known.has(run)) return known.get(run) ?? 0;
    const texts = new Set(
      run.logs.flatMap((line) => (line.object === key && line.failed ? [line.error ?? line.message] : [])),
    );
    const scores = [...texts].map((text) =>
      Math.max(likeness(message, text), foreignWords && startsAlike(message, text) ? ALIKE : 0),
    );
    known.set(run, Math.max(0, ...scores.filter((score) => score >= ALIKE)));
    return known.get(run) ?? 0;
  };
  return { quotes: [quote], fit };
}

/** An object that only waits for another need not do so in the same words. */
export function isNotReady(key: ObjectKey, { quote }: Reading): Observation {
  return observation(
    [quote],
    ({ objects }) => objects.has(key) && conditionOf(objects.get(key), 'Ready')?.status !== 'True',
  );
}

/** A kind without a Ready condition counts as Ready, as it does for the flux CLI. */
export function isReady(key: ObjectKey, quotes: readonly Quote[]): Observation {
  return observation(
    quotes,
    ({ objects }) => objects.has(key) && (conditionOf(objects.get(key), 'Ready')?.status ?? 'True') === 'True',
  );
}

export function isTerminating(key: ObjectKey, seen: ObservedObject): Observation {
  const quote = seen.quoteAt('metadata', 'deletionTimestamp');
  return observation([quote], ({ objects }) => objects.get(key)?.metadata.deletionTimestamp !== undefined);
}

/** What else a whole object shows, and a table would not: a missing finalizer, and whether it has stalled. */
export function detailsOf(key: ObjectKey, seen: ObservedObject | undefined): Observation[] {
  if (!seen?.whole) return [];
  const conditions = itemsAt(seen.object, 'status', 'conditions');
  const details: Observation[] = [];
  if (conditions.length > 0 && valueAt(seen.object, 'metadata', 'finalizers') === undefined) {
    const quote = { ...seen.quoteAt('metadata'), text: 'metadata: (no finalizers)' };
    details.push(observation([quote], ({ objects }) => !objects.get(key)?.metadata.finalizers?.length));
  }
  const stalled = conditions.findIndex(({ type }) => type === 'Stalled');
  if (stalled >= 0) {
    const quote = seen.quoteAt('status', 'conditions', String(stalled), 'type');
    details.push(observation([quote], ({ objects }) => conditionOf(objects.get(key), 'Stalled') !== undefined));
  }
  return details;
}

/** Gone, or Ready and not being deleted. */
export function isWell(key: ObjectKey, { objects }: Moment): boolean {
  const object = objects.get(key);
  if (object?.metadata.deletionTimestamp !== undefined) return false;
  return (conditionOf(object, 'Ready')?.status ?? 'True') === 'True';
}
