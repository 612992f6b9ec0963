import { isFluxKind } from '../../model/flux/kinds.js';
import { groupKindOf, type ObjectKey, objectKey, parseKey } from '../../model/kubernetes/object.js';
import { isJsonObject, valueAt } from '../engine/json.js';
import type { Quote } from '../report/report.js';
import type { Fact, Facts, LogLine, Ref, Sighting } from './facts.js';
import { UNNAMED } from './facts.js';
import { apiVersionOf, isClusterScoped } from './kinds.js';
import { itemsAt, textAt } from './read/objects.js';
import { timeOf } from './read/page.js';
import { reportsSuccess, reportsWaiting } from './read/wording.js';

/** What a condition or a log line says of an object's readiness. */
export interface Reading extends Fact {
  readonly status: string;
  readonly reason?: string | undefined;
  readonly message: string;
  readonly time?: number | undefined;
  readonly source: 'status' | 'log';
}

/** All that the evidence says of one object. */
export interface Dossier {
  readonly key: ObjectKey;
  readonly sightings: Sighting[];
  readonly logs: LogLine[];
}

export interface Picture {
  readonly facts: Facts;
  readonly dossiers: ReadonlyMap<ObjectKey, Dossier>;
  /** The latest time in the evidence. */
  readonly now: number | undefined;
}

/** A redacted name, such as `<app>`, becomes one that an API server takes. */
export function validName(name: string): string {
  if (/^[a-z0-9][a-z0-9.:-]{0,252}$/.test(name)) return name;
  const words = name
    .slice(0, 63)
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join('-') ?? 'redacted';
}

export function keyFor(kind: string, namespace: string | undefined, name: string, apiVersion?: string): ObjectKey {
  const groupKind = groupKindOf({ kind, apiVersion: apiVersion ?? apiVersionOf(kind) ?? 'v1' });
  return objectKey(groupKind, isClusterScoped(kind) ? '' : validName(namespace ?? 'default'), validName(name));
}

export const unscoped = (key: ObjectKey): ObjectKey => objectKey(parseKey(key).groupKind, '', parseKey(key).name);

export function isFluxKey(key: ObjectKey): boolean {
  const { kind, group } = parseKey(key);
  return isFluxKind(kind) && group.endsWith('.fluxcd.io');
}

export function drawPicture(facts: Facts): Picture {
  const dossiers = new Map<ObjectKey, Dossier>();
  const namespaces = namespacesByName(facts);
  const dossierOf = ({ kind, namespace, name }: Ref, apiVersion?: string, whole = false): Dossier => {
    const usual = keyFor(kind, namespace ?? namespaces.get(`${kind}/${name}`), name, apiVersion);
    const isUnscoped = whole && namespace === undefined && apiVersionOf(kind) === undefined;
    const key = isUnscoped ? unscoped(usual) : usual;
    const dossier = dossiers.get(key) ?? { key, sightings: [], logs: [] };
    dossiers.set(key, dossier);
    return dossier;
  };
  for (const seen of facts.sightings) dossierOf(seen, apiVersionIn(seen), seen.whole).sightings.push(seen);
  for (const line of facts.logs)
    if (line.about && (isFluxKind(line.about.kind) || line.time !== undefined)) dossierOf(line.about).logs.push(line);
  const times = [...facts.clock, ...facts.logs.map(({ time }) => time), ...facts.sightings.map(lastChangeOf)];
  return { facts, dossiers, now: latest(times) };
}

function apiVersionIn({ object }: Sighting): string | undefined {
  return /^(?:[a-z0-9.-]{1,253}\/)?v\w{1,20}$/.exec(textAt(object, 'apiVersion') ?? '')?.[0];
}

/** Where a table leaves the namespace out, it is that of the first object of that kind and name. */
function namespacesByName(facts: Facts): Map<string, string> {
  const namespaces = new Map<string, string>();
  for (const ref of [...facts.sightings, ...facts.logs.map(({ about }) => about)]) {
    const name = `${ref?.kind}/${ref?.name}`;
    if (ref?.namespace && !namespaces.has(name)) namespaces.set(name, ref.namespace);
  }
  return namespaces;
}

export function latest(times: readonly (number | undefined)[]): number | undefined {
  return times.reduce((a, b) => (a === undefined || (b !== undefined && b > a) ? b : a), undefined);
}

/** When an object was last written, as far as it shows. */
export function lastChangeOf({ object }: Sighting): number | undefined {
  const stamps = [
    valueAt(object, 'metadata', 'creationTimestamp'),
    valueAt(object, 'metadata', 'deletionTimestamp'),
    ...itemsAt(object, 'metadata', 'managedFields').map((entry) => entry.time),
    ...itemsAt(object, 'status', 'conditions').map((condition) => condition.lastTransitionTime),
  ];
  return latest(stamps.map((stamp) => (typeof stamp === 'string' ? timeOf(stamp) : undefined)));
}

/** The fullest recent view of an object in the cluster. */
export function liveOf(dossier: Dossier | undefined): Sighting | undefined {
  return dossier?.sightings.findLast(({ form }) => form === 'live');
}

/** When a source's present artifact was stored. */
export function storedAt(dossier: Dossier | undefined): { readonly time: number; readonly quote: Quote } | undefined {
  const live = liveOf(dossier);
  const time = timeOf(textAt(live?.object, 'status', 'artifact', 'lastUpdateTime'));
  return live && time !== undefined ? { time, quote: live.quoteAt('status', 'artifact', 'lastUpdateTime') } : undefined;
}

/** The view that says most of its spec. */
export function writtenOf(dossier: Dossier | undefined): Sighting | undefined {
  const full = dossier?.sightings.filter(({ form, object }) => form !== 'row' && isJsonObject(object.spec)) ?? [];
  return full.findLast(({ form }) => form === 'live') ?? full.at(-1);
}

export function readingsOf({ sightings, logs }: Dossier): Reading[] {
  const shown = sightings.flatMap((seen): Reading[] => {
    const conditions = itemsAt(seen.object, 'status', 'conditions');
    const index = conditions.findIndex((condition) => condition.type === 'Ready');
    const ready = conditions[index];
    if (ready?.status === undefined) return [];
    const status = ready.status === true ? 'True' : ready.status === false ? 'False' : String(ready.status);
    const message = textAt(ready, 'message') ?? '';
    const quote = seen.quoteAt('status', 'conditions', String(index), message ? 'message' : 'status');
    const time = timeOf(textAt(ready, 'lastTransitionTime'));
    return [{ ...seen, status, reason: textAt(ready, 'reason'), message, time, quote, source: 'status' }];
  });
  const logged = logs.flatMap((line): Reading[] => {
    const bad = line.failed || reportsWaiting(line.message);
    if (!bad && !reportsSuccess(line.message)) return [];
    return [{ ...line, status: bad ? 'False' : 'True', source: 'log' }];
  });
  return [...shown, ...logged].sort((a, b) => a.order - b.order);
}

/** Whether the evidence shows that an object exists, shows that it does not, or leaves it open. */
export function existenceOf(picture: Picture, key: ObjectKey): { exists: boolean; quote: Quote } | undefined {
  const dossier = picture.dossiers.get(key);
  const seen = dossier?.sightings.findLast(({ form }) => form !== 'manifest');
  if (seen) return { exists: true, quote: seen.quoteAt('metadata', 'name') };
  const { kind, namespace, name } = parseKey(key);
  if (dossier?.logs[0] || name.startsWith(UNNAMED)) return undefined;
  const listing = picture.facts.listings.findLast(
    (listed) =>
      listed.kind === kind &&
      (listed.name === undefined || (listed.empty && listed.name === name)) &&
      (!namespace || listed.namespace === '*' || listed.namespace === namespace),
  );
  return listing && { exists: false, quote: listing.quote };
}
