// Source: kubernetes/apiserver v0.34.3, pkg/storage/cacher and pkg/storage/continue.go; measured on 1.34.3.
import { type JsonObject, valueAt } from '../../../src/engine/json.js';
import { groupKindOf, type KubeObject, objectKey } from '../object.js';
import { asObject } from '../plain-data.js';
import { scaleOf } from '../scale.js';
import { matchesLabels, parseSelector, satisfies } from '../selectors.js';
import { badRequest, causes, invalid, notFound, StatusError } from '../status.js';
import { withMetadata } from '../store.js';
import { readStored } from '../write.js';
import { isSet, type Route } from './route.js';
import type { Storage, StoredChange } from './storage.js';

export type WatchEvent = {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  readonly object: JsonObject;
};

function askedRevision(query: URLSearchParams): number | undefined {
  const asked = query.get('resourceVersion');
  if (asked && !/^\d+$/.test(asked)) throw badRequest(`invalid resource version: ${JSON.stringify(asked)}`);
  return asked ? Number(asked) : undefined;
}

/** A read that names no resourceVersion is current. Any other is served by the cache, which may be behind. */
function servedRevision(storage: Storage, asked: number | undefined): number {
  if (asked === undefined) return storage.revision;
  if (asked <= storage.cached) return storage.cached;
  const details = {
    causes: [{ reason: 'ResourceVersionTooLarge', message: 'Too large resource version' }],
    retryAfterSeconds: 1,
  };
  throw new StatusError(
    504,
    'Timeout',
    `Timeout: Too large resource version: ${asked}, current: ${storage.cached}`,
    details,
  );
}

export function getObject(storage: Storage, { type, namespace, name = '', subresource, query }: Route): KubeObject {
  const stored = storage.get(
    objectKey(groupKindOf(type), namespace, name),
    servedRevision(storage, askedRevision(query)),
  );
  if (!stored) throw notFound(type, name);
  const object = readStored(type, stored);
  if (subresource !== 'scale' || !type.scale) return object;
  if (valueAt(object, ...type.scale.specReplicas) !== undefined) return scaleOf(type.scale, object);
  const problem = `the spec replicas field ".${type.scale.specReplicas.join('.')}" does not exist`;
  throw new StatusError(500, 'InternalError', `Internal error occurred: ${problem}`, {
    causes: [{ message: problem }],
  });
}

function selection({ type, namespace, name, query }: Route): (object: KubeObject | null) => boolean {
  const labels = parseSelector(query.get('labelSelector') ?? '');
  const fields = parseSelector(query.get('fieldSelector') ?? '');
  const unsupported = type.custom && fields.find(({ key }) => key !== 'metadata.name' && key !== 'metadata.namespace');
  if (unsupported) throw badRequest(`field label not supported: ${unsupported.key}`);
  return (object) =>
    object !== null &&
    (namespace === undefined || object.metadata.namespace === namespace) &&
    (name === undefined || object.metadata.name === name) &&
    matchesLabels(labels, object.metadata.labels) &&
    fields.every((field) => satisfies(field, valueAt(object, ...field.key.split('.')) ?? ''));
}

interface Page {
  readonly revision: number;
  /** The last key of the page before. */
  readonly after?: string;
}

function parseContinue(token: string): Page {
  try {
    const { revision, after } = asObject(JSON.parse(Buffer.from(token, 'base64url').toString()));
    if (typeof revision === 'number' && typeof after === 'string') return { revision, after };
  } catch {
    // Refused below.
  }
  throw badRequest('continue key is not valid');
}

function pageOf(storage: Storage, query: URLSearchParams): Page {
  const [asked, match, token] = [askedRevision(query), query.get('resourceVersionMatch'), query.get('continue')];
  if (match && (asked === undefined || (asked === 0 && match === 'Exact'))) {
    const why =
      asked === 0 ? '"exact" is forbidden for resourceVersion "0"' : 'is forbidden unless resourceVersion is provided';
    throw invalid({ group: 'meta.k8s.io', kind: 'ListOptions' }, '', [
      causes.forbidden('resourceVersionMatch', `resourceVersionMatch ${why}`),
    ]);
  }
  if (token && asked) throw badRequest('specifying resource version is not allowed when using continue');
  const latest = servedRevision(storage, asked);
  const exact = asked && (match ? match === 'Exact' : Number(query.get('limit')) > 0);
  const page = token ? parseContinue(token) : { revision: exact ? asked : latest };
  if (page.revision < storage.oldest)
    throw new StatusError(410, 'Expired', 'The resourceVersion for the provided list is too old.');
  return page;
}

export function listObjects(storage: Storage, route: Route): JsonObject & { readonly items: readonly KubeObject[] } {
  const { type, query } = route;
  const selects = selection(route);
  const { revision, after = '' } = pageOf(storage, query);
  const matching = storage.list(groupKindOf(type), revision).filter(([key, object]) => key > after && selects(object));
  const limit =
    Number(query.get('limit')) > 0 && askedRevision(query) !== 0 ? Number(query.get('limit')) : matching.length;
  const page = matching.slice(0, limit);
  const remaining = matching.length - page.length;
  const token =
    remaining > 0
      ? Buffer.from(JSON.stringify({ revision, after: page.at(-1)?.[0] })).toString('base64url')
      : undefined;
  const counted = token && !query.get('labelSelector') && !query.get('fieldSelector');
  return {
    apiVersion: type.apiVersion,
    kind: `${type.kind}List`,
    metadata: {
      resourceVersion: String(revision),
      continue: token ?? (type.custom ? '' : undefined),
      remainingItemCount: counted ? remaining : undefined,
    },
    items: page.map(([, object]) => readStored(type, object)),
  };
}

/** An object that stops matching the selectors is DELETED for this watcher, and one that starts to is ADDED. */
function eventFor(
  route: Route,
  selects: (object: KubeObject | null) => boolean,
  change: StoredChange,
): WatchEvent | undefined {
  const { key, before, after, revision } = change;
  if (!key.startsWith(`${groupKindOf(route.type)}/`)) return undefined;
  if (after && selects(after))
    return { type: selects(before) ? 'MODIFIED' : 'ADDED', object: readStored(route.type, after) };
  if (!before || !selects(before)) return undefined;
  return {
    type: 'DELETED',
    object: withMetadata(readStored(route.type, before), { resourceVersion: String(revision) }),
  };
}

export function bookmarkAt(
  { type: { apiVersion, kind } }: Route,
  revision: number,
  annotations?: JsonObject,
): WatchEvent {
  const metadata = { resourceVersion: String(revision), ...(annotations && { annotations }) };
  return { type: 'BOOKMARK', object: { apiVersion, kind, metadata } };
}

/** Returns the function that ends the watch. Nothing follows an ERROR event. */
export function watchObjects(storage: Storage, route: Route, listener: (event: WatchEvent) => void): () => void {
  const { type, query } = route;
  const selects = selection(route);
  const asked = askedRevision(query);
  const streamsList = isSet(query, 'sendInitialEvents');
  const initial = query.has('sendInitialEvents') ? streamsList : !asked;
  const start = initial || !asked ? servedRevision(storage, asked) : asked;
  if (start < storage.oldest) {
    listener({
      type: 'ERROR',
      object: new StatusError(410, 'Expired', `too old resource version: ${start} (${storage.oldest})`).status,
    });
    return () => {};
  }
  for (const [, object] of initial ? storage.list(groupKindOf(type), start) : []) {
    if (selects(object)) listener({ type: 'ADDED', object: readStored(type, object) });
  }
  if (streamsList) listener(bookmarkAt(route, start, { 'k8s.io/initial-events-end': 'true' }));
  return storage.watch(start, (change) => {
    const event = eventFor(route, selects, change);
    if (event) listener(event);
  });
}
