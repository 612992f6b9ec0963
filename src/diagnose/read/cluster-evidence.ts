import { sitesIn } from '../../../model/flux/errors/match.js';
import { fluxKindOf, isFluxKind, type Kind } from '../../../model/flux/kinds.js';
import { groupKindOf, type ObjectKey, objectKey, parseKey } from '../../../model/kubernetes/object.js';
import { groupBy, memoize } from '../../engine/collections.js';
import { isJsonObject, type JsonObject, valueAt } from '../../engine/json.js';
import type { Quote } from '../../report/report.js';
import { type Facts, type LogLine, type ObservedObject, type QuotedFact, type Ref, UNNAMED } from './facts.js';
import { apiVersionOf, isClusterScoped } from './kinds.js';
import { reportsSuccess, reportsWaiting } from './messages.js';
import { itemsAt, stringAt, timeAt, timeOf } from './values.js';

/** What a condition or a log line says of an object's readiness. */
export interface Reading extends QuotedFact {
  readonly status: string;
  readonly reason?: string;
  readonly message: string;
  readonly time?: number;
  readonly source: 'status' | 'log';
  readonly isQuoted?: boolean;
}

/** All that the evidence says of one object. */
export interface ObjectEvidence {
  readonly key: ObjectKey;
  readonly observed: ObservedObject[];
  readonly logs: LogLine[];
}

export interface ClusterEvidence {
  readonly facts: Facts;
  readonly objects: ReadonlyMap<ObjectKey, ObjectEvidence>;
  /** Errors that belong to no object. */
  readonly stray: readonly LogLine[];
  /** The latest time in the evidence. */
  readonly now: number | undefined;
}

/** A redacted name, such as `<app>`, becomes one that an API server takes. */
export function validName(name: string): string {
  if (/^[a-z0-9][a-z0-9.:-]{0,252}$/.test(name)) return name;
  const start = name.slice(0, 63).toLowerCase();
  return start.match(/[a-z0-9]+/g)?.join('-') ?? 'redacted';
}

export function keyFor(kind: string, namespace: string | undefined, name: string, apiVersion?: string): ObjectKey {
  const groupKind = groupKindOf({ kind, apiVersion: apiVersion ?? apiVersionOf(kind) ?? 'v1' });
  return objectKey(groupKind, isClusterScoped(kind) ? '' : validName(namespace ?? 'default'), validName(name));
}

const unscoped = (key: ObjectKey): ObjectKey => objectKey(parseKey(key).groupKind, '', parseKey(key).name);

export const isFluxKey = (key: ObjectKey): boolean => fluxKindOf(key) !== undefined;
export const installs = (key: ObjectKey): boolean => fluxKindOf(key)?.installs === true;

// Indexes of the evidence are built once, since a dump can have thousands of objects.
const byKind = memoize(({ objects }: ClusterEvidence) => groupBy(objects.values(), ({ key }) => fluxKindOf(key)?.kind));

export const ofKind = (cluster: ClusterEvidence, kind: Kind): ObjectEvidence[] => byKind(cluster).get(kind) ?? [];

/** Adds the errors that name no object to those that they fit, and returns the rest. */
type Attribution = (facts: Facts, objects: Map<ObjectKey, ObjectEvidence>) => LogLine[];

export function collate(facts: Facts, attribute: Attribution = () => []): ClusterEvidence {
  const objects = new Map<ObjectKey, ObjectEvidence>();
  const namespaces = namespacesByName(facts);
  const evidenceFor = ({ kind, namespace, name }: Ref, apiVersion?: string, whole = false): ObjectEvidence => {
    const usual = keyFor(kind, namespace ?? namespaces.get(`${kind}/${name}`), name, apiVersion);
    const isUnscoped = whole && namespace === undefined && apiVersionOf(kind) === undefined;
    const key = isUnscoped ? unscoped(usual) : usual;
    const evidence = objects.get(key) ?? { key, observed: [], logs: [] };
    objects.set(key, evidence);
    return evidence;
  };
  for (const seen of facts.observed) evidenceFor(seen, apiVersionIn(seen), seen.whole).observed.push(seen);
  for (const line of [...facts.logs, ...facts.quoted])
    if (line.about && (isFluxKind(line.about.kind) || line.time !== undefined)) evidenceFor(line.about).logs.push(line);
  const times = [...facts.clock, ...facts.logs.map(({ time }) => time), ...facts.observed.map(lastChangeOf)];
  return { facts, objects, stray: attribute(facts, objects), now: latest(times) };
}

function apiVersionIn({ object }: ObservedObject): string | undefined {
  return /^(?:[a-z0-9.-]{1,253}\/)?v\w{1,20}$/.exec(stringAt(object, 'apiVersion') ?? '')?.[0];
}

/** Where a table leaves the namespace out, it is that of another object of that name, or else that of the other rows. */
function namespacesByName({ observed, logs }: Facts): Map<string, string> {
  const namespaces = new Map<string, string>();
  for (const ref of [...observed, ...logs.map(({ about }) => about)]) {
    const name = `${ref?.kind}/${ref?.name}`;
    if (ref?.namespace && !namespaces.has(name)) namespaces.set(name, ref.namespace);
  }
  const rows = observed.filter(({ form, namespace }) => form === 'row' && !namespace);
  const mentions = rows.flatMap(({ object }) => [
    ...JSON.stringify(object.status ?? '').matchAll(/dependency '([\w-]+)\/([\w.-]+)'/g),
  ]);
  const [, shared] = mentions.find(([, , name]) => rows.some((row) => row.name === name)) ?? [];
  for (const { kind, name } of rows)
    if (shared && !namespaces.has(`${kind}/${name}`)) namespaces.set(`${kind}/${name}`, shared);
  return namespaces;
}

export function latest(times: readonly (number | undefined)[]): number | undefined {
  return times.reduce((a, b) => (a === undefined || (b !== undefined && b > a) ? b : a), undefined);
}

/** When an object was last written, as far as it shows. */
export function lastChangeOf({ object }: ObservedObject): number | undefined {
  const stamps = [
    valueAt(object, 'metadata', 'creationTimestamp'),
    valueAt(object, 'metadata', 'deletionTimestamp'),
    ...itemsAt(object, 'metadata', 'managedFields').map((entry) => entry.time),
    ...itemsAt(object, 'status', 'conditions').map((condition) => condition.lastTransitionTime),
  ];
  return latest(stamps.map((stamp) => (typeof stamp === 'string' ? timeOf(stamp) : undefined)));
}

/** The fullest recent view of an object in the cluster. */
export function liveOf(evidence: ObjectEvidence | undefined): ObservedObject | undefined {
  return evidence?.observed.findLast(({ form }) => form === 'live');
}

export const liveAt = (cluster: ClusterEvidence, key: ObjectKey | undefined): ObservedObject | undefined =>
  liveOf(cluster.objects.get(key ?? ''));

/** Whether the evidence has the object's manifest under a caption such as "In Git:". */
export const isShownInGit = (evidence: ObjectEvidence | undefined): boolean =>
  evidence?.observed.some(({ fromGit }) => fromGit) === true;

export const isSuspended = (evidence: ObjectEvidence | undefined): boolean =>
  isFluxKey(evidence?.key ?? '') && valueAt(evidence?.observed.at(-1)?.object, 'spec', 'suspend') === true;

/** When a source's present artifact was stored. */
export function storedAt(evidence: ObjectEvidence | undefined): { time: number; quote: Quote } | undefined {
  const live = liveOf(evidence);
  const time = timeAt(live?.object, 'status', 'artifact', 'lastUpdateTime');
  return live && time !== undefined ? { time, quote: live.quoteAt('status', 'artifact', 'lastUpdateTime') } : undefined;
}

/** The appearance with the fullest spec: the live object, or else the last manifest. */
export function writtenOf(evidence: ObjectEvidence | undefined): ObservedObject | undefined {
  const full = evidence?.observed.filter(({ form, object }) => form !== 'row' && isJsonObject(object.spec)) ?? [];
  return full.findLast(({ form }) => form === 'live') ?? full.at(-1);
}

const FAILURE =
  /^(?:(?:Stalled|\w+Failed|\w+Unavailable) true|(?:Ready|Released|Healthy|TestSuccess|SourceVerified) false)$/i;

/** A condition that was cut off before its status or its type counts by its message. */
const isFailure = ({ type, status, message }: JsonObject): boolean =>
  type && status !== undefined
    ? FAILURE.test(`${type} ${status}`)
    : sitesIn(String(message)).some(({ site }) => site.role !== 'routine');

/** All that an object's conditions and its log say against it since it last succeeded, the latest first. */
export function messagesOf(evidence: ObjectEvidence): Pick<Reading, 'message' | 'quote'>[] {
  const live = evidence.observed.findLast(({ object }) => itemsAt(object, 'status', 'conditions').length > 0);
  const conditions = itemsAt(live?.object, 'status', 'conditions').flatMap((condition, index) => {
    const message = isFailure(condition) && stringAt(condition, 'message');
    return live && message ? [{ message, quote: live.quoteAt('status', 'conditions', String(index), 'message') }] : [];
  });
  const since = evidence.logs.findLastIndex(({ failed, message }) => !failed && reportsSuccess(message));
  return [
    ...conditions,
    ...evidence.logs
      .slice(since + 1)
      .filter(({ failed }) => failed)
      .slice(-20)
      .reverse(),
  ];
}

export function readingsOf({ observed, logs }: ObjectEvidence): Reading[] {
  const shown = observed.flatMap((seen): Reading[] => {
    const conditions = itemsAt(seen.object, 'status', 'conditions');
    const ready =
      conditions.find(({ type, status }) => type === 'Ready' && status !== undefined) ?? conditions.find(isFailure);
    if (!ready) return [];
    const index = conditions.indexOf(ready);
    const status = isFailure(ready) ? 'False' : ready.status === true ? 'True' : String(ready.status);
    const message = stringAt(ready, 'message') ?? '';
    const quote = seen.quoteAt('status', 'conditions', String(index), message ? 'message' : 'status');
    const time = timeAt(ready, 'lastTransitionTime');
    return [{ ...seen, status, reason: stringAt(ready, 'reason'), message, time, quote, source: 'status' }];
  });
  const logged = logs.flatMap((line): Reading[] => {
    const bad = line.failed || reportsWaiting(line.message);
    if (!bad && !reportsSuccess(line.message)) return [];
    return [{ ...line, status: bad ? 'False' : 'True', source: 'log' }];
  });
  return [...shown, ...logged].sort((a, b) => a.order - b.order);
}

/** Whether the evidence shows that an object exists, shows that it does not, or leaves it open. */
export function existenceOf(cluster: ClusterEvidence, key: ObjectKey): { exists: boolean; quote: Quote } | undefined {
  const evidence = cluster.objects.get(key);
  const seen = evidence?.observed.findLast(({ form }) => form !== 'manifest');
  if (seen) return { exists: true, quote: seen.quoteAt('metadata', 'name') };
  const { kind, namespace, name } = parseKey(key);
  if (evidence?.logs[0] || name.startsWith(UNNAMED)) return undefined;
  const listing = cluster.facts.listings.findLast(
    (listed) =>
      listed.kind === kind &&
      (listed.name === undefined || (listed.empty && listed.name === name)) &&
      (!namespace || listed.namespace === '*' || listed.namespace === namespace),
  );
  return listing && { exists: false, quote: listing.quote };
}

export const managersOf = (seen: ObservedObject): JsonObject[] => itemsAt(seen.object, 'metadata', 'managedFields');
