import { conditionOf } from '../../../model/flux/common/conditions.js';
import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import { memoize } from '../../engine/collections.js';
import { valueAt } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import { isFluxKey, type Reading } from '../read/cluster-evidence.js';
import type { ObservedObject } from '../read/facts.js';
import { likeness } from '../read/messages.js';
import { itemsAt, stringAt } from '../read/values.js';
import type { Moment, WatchedRun } from '../watch.js';

/** Something in the evidence that a simulated cluster must show too. */
export interface Observation {
  readonly quotes: readonly Quote[];
  /** 0 if it does not; up to 1, the closer the wording. */
  fit(moment: Moment, run: WatchedRun): number;
}

const OTHER_REASON = 0.9;

export const observation = (
  quotes: readonly Quote[],
  holds: (moment: Moment, run: WatchedRun) => boolean,
): Observation => ({
  quotes,
  fit: (moment, run) => Number(holds(moment, run)),
});

/** The object fails, in these words. */
export function failsWith(key: ObjectKey, reading: Reading): Observation {
  const known = new Map<string, number>();
  const wording = (simulated: string): number => {
    if (reading.message === '') return OTHER_REASON;
    if (!known.has(simulated)) known.set(simulated, likeness(reading.message, simulated));
    return known.get(simulated) ?? 0;
  };
  const fit = (moment: Moment): number => {
    const ready = conditionOf(moment.objects.get(key), 'Ready');
    const same = ready?.status === reading.status || (reading.source === 'log' && ready && ready.status !== 'True');
    const reason = reading.reason === undefined || reading.reason === ready?.reason ? 1 : OTHER_REASON;
    const shown = same ? wording(stringAt(ready, 'message') ?? '') * reason : 0;
    const lines = reading.source === 'log' && moment.objects.has(key) ? (moment.lastLogged.get(key) ?? []) : [];
    const texts = lines.flatMap(({ message, error }) => (error ? [error, `${message} ${error}`] : [message]));
    return Math.max(shown, ...texts.map((text) => (reading.message === '' ? 0 : wording(text))));
  };
  return { quotes: [reading.quote], fit };
}

/** The error was logged at some time. The status of a reconcile in progress hides it. */
export function hasLogged(key: ObjectKey, { message, quote }: Reading): Observation {
  const bestIn = memoize((run: WatchedRun): number => {
    const failures = run.logs.filter((line) => line.object === key && line.failed);
    const texts = new Set(failures.map((line) => line.error ?? line.message));
    return Math.max(0, ...[...texts].map((text) => likeness(message, text)));
  });
  return { quotes: [quote], fit: (_, run) => bestIn(run) };
}

/** An object that only waits for another need not do so in the same words. */
export const isNotReady = (key: ObjectKey, { quote }: Reading): Observation =>
  observation([quote], ({ objects }) => objects.has(key) && conditionOf(objects.get(key), 'Ready')?.status !== 'True');

/** A kind without a Ready condition counts as Ready, as it does for the flux CLI. */
const looksReady = (object: KubeObject | undefined): boolean =>
  (conditionOf(object, 'Ready')?.status ?? 'True') === 'True';

export const showsReady = (key: ObjectKey, quotes: readonly Quote[]): Observation =>
  observation(quotes, ({ objects }) => objects.has(key) && looksReady(objects.get(key)));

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
  return object?.metadata.deletionTimestamp === undefined && looksReady(object);
}

/** The other Flux objects must be Ready. Otherwise their failure would explain why the object differs from Git. */
export const othersReady = (key: ObjectKey): Observation =>
  observation([], (moment) =>
    [...moment.objects.keys()].every((other) => other === key || !isFluxKey(other) || isWell(other, moment)),
  );
