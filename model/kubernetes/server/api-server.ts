import type { JsonObject } from '../../../src/engine/json.js';
import { CRD_KIND, groupKindOf, type KubeObject, objectKey } from '../object.js';
import { asList, asObject, deepCopy } from '../plain-data.js';
import type { ResourceType } from '../resource-type.js';
import { badRequest, StatusError } from '../status.js';
import { builtinType } from '../type-lookup.js';
import { ControlPlane } from './control-plane.js';
import { documentAt } from './documents.js';
import { coreEventsPath, fromCoreEvents, toCoreEvent } from './events.js';
import { bookmarkAt, getObject, listObjects, type WatchEvent, watchObjects } from './reads.js';
import { parseBody } from './request-body.js';
import { isSet, parsePath, type Route, route } from './route.js';
import { tableOf } from './table.js';
import { type ApiRequest, type ApiResponse, handleWrite } from './writes.js';

export interface ApiServerOptions {
  /** CustomResourceDefinitions, created in this order. One that the server refuses throws. */
  readonly crds?: readonly object[];
  /** Objects to start with, taken as they are stored, managedFields included. */
  readonly objects?: readonly object[];
  /** Whether owner garbage collection and namespace termination run after each write. Default false. */
  readonly controllers?: boolean;
  /** With `controllers`: whether workloads also get their Pods, claims and status. Default false. */
  readonly workloads?: boolean;
  /** By default time starts in 2025 and gains a second with each write, so that runs repeat exactly. */
  readonly clock?: () => Date;
}

export interface Watch {
  /** 200, or the code of the Status in `body` if the request was refused. */
  readonly code: number;
  readonly body?: JsonObject;
  /** Sends a bookmark, if the watch has asked for them. */
  bookmark(): void;
  stop(): void;
}

export interface ApiServer {
  /** Answers at once, as kube-apiserver 1.34 would. */
  request(request: ApiRequest): ApiResponse;
  /** Calls the listener with each event, during the write that causes it. Nothing follows an ERROR event. */
  watch(request: Pick<ApiRequest, 'path' | 'accept'>, listener: (event: WatchEvent) => void): Watch;
  /** Holds the watch cache still: watches fall silent, and reads that name a resourceVersion go stale. */
  freezeCache(): void;
  thawCache(): void;
  /** Forgets the history, so that watches and exact lists from earlier resourceVersions get 410. */
  compact(): void;
  /** The next write takes effect, but is answered with 504. */
  timeOutNextWrite(): void;
}

const METADATA_ONLY = 'as=PartialObjectMetadata';
const START = Date.UTC(2025, 0, 1);
export const TIMEOUT = new StatusError(
  504,
  'Timeout',
  'Timeout: request did not complete within requested timeout - context deadline exceeded',
  {},
);

/** Callers get their own copy, as they would over the network. */
function copy(body: JsonObject): JsonObject {
  return deepCopy(body) as JsonObject;
}

function asObjects(given: readonly object[]): KubeObject[] {
  return JSON.parse(JSON.stringify(given));
}

function orRefusal<T>(attempt: () => T): T | ApiResponse {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof StatusError) return { code: error.code, body: error.status };
    throw error;
  }
}

function populate(plane: ControlPlane, { crds = [], objects = [] }: ApiServerOptions): void {
  const create = (kind: string, body: KubeObject): void => {
    const request = { verb: 'create', name: body?.metadata?.name ?? '', body, manager: 'kube-apiserver' } as const;
    const { code, body: reply } = plane.submit(builtinType(kind) as ResourceType, request);
    if (code !== 201) throw new Error(`createApiServer: ${reply.message}`);
  };
  for (const crd of asObjects(crds)) create(CRD_KIND, crd);
  const given = asObjects(objects);
  const incomplete = given.findIndex((object) => !object?.apiVersion || !object.kind || !object.metadata?.name);
  if (incomplete >= 0)
    throw new Error(`createApiServer: objects[${incomplete}] needs apiVersion, kind and metadata.name`);
  const isCrd = (object: KubeObject): number => Number(groupKindOf(object) === CRD_KIND);
  for (const object of given.sort((a, b) => isCrd(b) - isCrd(a))) plane.load(object);
  for (const name of new Set(['default', ...given.flatMap(({ metadata }) => metadata.namespace ?? [])])) {
    if (plane.storage.get(objectKey('Namespace', '', name))) continue;
    create('Namespace', { apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  }
}

/** Source: kubernetes/apiserver v0.34.3, pkg/endpoints/handlers/response.go. */
function metadataOf({ metadata, items }: JsonObject, isList: boolean): JsonObject {
  const apiVersion = 'meta.k8s.io/v1';
  if (!isList) return { apiVersion, kind: 'PartialObjectMetadata', metadata };
  return {
    apiVersion,
    kind: 'PartialObjectMetadataList',
    metadata,
    items: asList(items).map((item) => metadataOf(asObject(item), false)),
  };
}

/** A Kubernetes API server in memory, on the same write logic that the checker uses. */
export function createApiServer(options: ApiServerOptions = {}): ApiServer {
  let writes = 0;
  const { clock = () => new Date(START + 1000 * writes) } = options;
  const now = (): string => `${clock().toISOString().slice(0, 19)}Z`;
  const plane = new ControlPlane(now, options.controllers && options.workloads);
  populate(plane, options);
  const server = apiServerOn(plane, options.controllers);
  return {
    ...server,
    request: (request) => {
      if (request.method.toUpperCase() !== 'GET') writes++;
      return server.request(request);
    },
  };
}

export function apiServerOn(plane: ControlPlane, runsControllers = false): ApiServer {
  let timesOut = false;

  const present = ({ type, subresource, query }: Route, body: JsonObject, accept = ''): JsonObject => {
    if (accept.includes(METADATA_ONLY)) return metadataOf(body, body.kind === `${type.kind}List`);
    if (!accept.includes('as=Table') || subresource === 'scale') return body;
    return tableOf(
      { type, crd: plane.crdOf(type), now: plane.now(), whole: query.get('includeObject') === 'Object' },
      body,
    );
  };

  const get = ({ path, accept = '' }: ApiRequest): JsonObject => {
    const location = parsePath(path);
    const document = documentAt(plane, location.segments, accept);
    if (document) return document;
    const target = route(plane, location);
    if (isSet(target.query, 'watch')) throw badRequest('a watch is a stream: call watch() instead of request()');
    return present(target, (target.name ? getObject : listObjects)(plane.storage, target), accept);
  };

  const change = (request: ApiRequest): ApiResponse => {
    const target = route(plane, parsePath(request.path));
    const response = handleWrite(plane, target, request);
    if (runsControllers) plane.runControllers();
    const isPartial = request.accept?.includes(METADATA_ONLY) && response.body.kind === target.type.kind;
    if (!timesOut) return isPartial ? { ...response, body: metadataOf(response.body, false) } : response;
    timesOut = false;
    throw TIMEOUT;
  };

  const answer = (request: ApiRequest): ApiResponse => {
    const path = coreEventsPath(request.path);
    if (!path) return request.method.toUpperCase() === 'GET' ? { code: 200, body: get(request) } : change(request);
    const sent = parseBody(request.body, request.contentType?.split(';')[0] ?? '');
    const { code, body } = answer({ ...request, path, body: toCoreEvent(sent) });
    return { code, body: fromCoreEvents(body) };
  };

  return {
    request: (request) => {
      const { code, body } = orRefusal(() => answer(request));
      return { code, body: copy(body) };
    },
    watch: ({ path, accept }, listener) => ({
      stop: () => {},
      bookmark: () => {},
      ...orRefusal(() => {
        const corePath = coreEventsPath(path);
        const target = route(plane, parsePath(corePath ?? path));
        const isAsItIs = (type: WatchEvent['type']): boolean =>
          type === 'ERROR' || (type === 'BOOKMARK' && !accept?.includes(METADATA_ONLY));
        const relay = ({ type, object }: WatchEvent): void => {
          const shown = isAsItIs(type) ? object : present(target, object, accept);
          listener({ type, object: copy(corePath ? fromCoreEvents(shown) : shown) });
        };
        const bookmark = (): void => {
          if (isSet(target.query, 'allowWatchBookmarks')) relay(bookmarkAt(target, plane.storage.cached));
        };
        return { code: 200, bookmark, stop: watchObjects(plane.storage, target, relay) };
      }),
    }),
    freezeCache: () => plane.storage.freeze(),
    thawCache: () => plane.storage.thaw(),
    compact: () => plane.storage.compact(),
    timeOutNextWrite: () => {
      timesOut = true;
    },
  };
}
