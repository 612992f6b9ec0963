import { displayKey, type GroupKind, groupKindOf, objectKey } from '../../model/kubernetes/object.js';
import { asList, asObject } from '../../model/kubernetes/plain-data.js';
import { type ApiServer, apiServerOn, type Watch } from '../../model/kubernetes/server/api-server.js';
import type { WatchEvent } from '../../model/kubernetes/server/reads.js';
import { parsePath, type Route, route } from '../../model/kubernetes/server/route.js';
import type { ApiRequest, ApiResponse } from '../../model/kubernetes/server/writes.js';
import { StatusError } from '../../model/kubernetes/status.js';
import type { Backend } from '../serve/http.js';
import type { LiveCluster } from './cluster.js';
import type { Holds } from './holds.js';
import type { Injector } from './injector.js';
import type { Journal } from './journal.js';
import type { Quiet } from './quiet.js';
import { BACKGROUND_KINDS, isBackground } from './substance.js';

export interface Stage {
  readonly cluster: LiveCluster;
  readonly holds: Holds;
  readonly injector: Injector;
  readonly journal: Journal;
  readonly quiet: Quiet;
}

const GONE = new StatusError(503, 'ServiceUnavailable', 'the program was stopped');
const EXPIRED = new StatusError(410, 'Expired', 'too old resource version');
const refusalOf = ({ code, status }: StatusError): ApiResponse => ({ code, body: status });

function withQuery(path: string, changes: Readonly<Record<string, string>>): string {
  const { query } = parsePath(path);
  for (const [name, value] of Object.entries(changes)) query.set(name, value);
  return `${path.split('?')[0]}?${query}`;
}

/** The API server as one start of one program sees it: with its faults, and with each request noted. */
export class Gateway implements Backend {
  hasCalled = false;
  /** The kinds that it has watched. */
  readonly watched = new Set<GroupKind>();
  /** Whether it has made a list that a stale server may answer. */
  acceptsStaleLists = false;
  private isClosed = false;
  private readonly server: ApiServer;
  private readonly stops = new Set<() => void>();

  constructor(
    private readonly name: string,
    private readonly stage: Stage,
  ) {
    this.server = apiServerOn(stage.cluster, true);
  }

  close(): void {
    this.isClosed = true;
    for (const stop of [...this.stops]) stop();
  }

  request(request: ApiRequest): ApiResponse {
    if (this.isClosed) return refusalOf(GONE);
    const { name, stage } = this;
    const target = this.routeOf(request.path);
    const caller = { name, intercept: stage.injector.interceptorFor(name) };
    const response =
      request.method === 'GET'
        ? this.read(request, target)
        : stage.cluster.as(caller, () => this.server.request(request));
    // These never reach the store, which tells of the other writes.
    if (request.method !== 'GET' && (!target || [405, 415].includes(response.code)))
      stage.journal.read(name, `${request.method} ${request.path.split('?')[0]}`, response.code, false);
    this.note(request.method, request.path, target, response.code);
    return response;
  }

  watch(request: Pick<ApiRequest, 'path' | 'accept'>, listener: (event: WatchEvent) => void): Watch {
    const { name, stage } = this;
    const target = this.routeOf(request.path);
    if (this.isClosed) return { ...refusalOf(GONE), stop: () => {}, bookmark: () => {} };
    this.note('WATCH', request.path, target, 200);
    if (!target) return this.server.watch(request, listener);
    const kind = groupKindOf(target.type);
    this.watched.add(kind);
    const kept: WatchEvent[] = [];
    const stale = target.query.has('sendInitialEvents') ? undefined : this.staleList(request, target);
    for (const item of asList(stale?.body.items)) listener({ type: 'ADDED', object: asObject(item) });
    const from = stale && String(asObject(stale.body.metadata).resourceVersion);
    const path = from ? withQuery(request.path, { resourceVersion: from }) : request.path;
    // The objects that a watch starts with stand for a list, which a stalled watch does not hold up.
    let isListing = !from && (target.query.has('sendInitialEvents') || !Number(target.query.get('resourceVersion')));
    const watch = this.server.watch({ ...request, path }, (event) => {
      if (!isListing && stage.holds.isHeld(name, kind)) kept.push(event);
      else listener(event);
    });
    isListing = false;
    const resume = (skips: boolean): void => {
      for (const event of skips ? [{ type: 'ERROR', object: EXPIRED.status } as const] : kept.splice(0))
        listener(event);
      if (skips) stop();
    };
    const held = { process: name, kind, resume };
    const stop = (): void => {
      watch.stop();
      stage.holds.watches.delete(held);
      this.stops.delete(stop);
    };
    if (watch.body) return watch;
    stage.holds.watches.add(held);
    this.stops.add(stop);
    return { ...watch, stop };
  }

  private read(request: ApiRequest, target: Route | undefined): ApiResponse {
    if (!target || this.isBackground(target)) return this.server.request(request);
    const { cluster, injector, journal } = this.stage;
    const key = objectKey(groupKindOf(target.type), target.namespace, target.name ?? '');
    const said = `${target.name ? 'get' : 'list'} ${displayKey(key)}`;
    const refusal = cluster.rejection(key, 'get') ?? injector.atRead(this.name, key, said);
    const stale = refusal || target.name ? undefined : this.staleList(request, target);
    const response = refusal ? refusalOf(refusal) : (stale ?? this.server.request(request));
    journal.read(this.name, said, response.code, stale !== undefined);
    return response;
  }

  /** Only `resourceVersion=0` lets a server answer from the past. Source: kubernetes.io, API concepts, "Semantics for get and list". */
  private staleList(
    { path, accept }: Pick<ApiRequest, 'path' | 'accept'>,
    { type, query }: Route,
  ): ApiResponse | undefined {
    if (query.get('resourceVersion') !== '0') return undefined;
    this.acceptsStaleLists = true;
    const revision = this.stage.holds.staleRevision(this.name, groupKindOf(type));
    if (revision === undefined) return undefined;
    const exact = { resourceVersion: String(revision), resourceVersionMatch: 'Exact', limit: '0', watch: 'false' };
    const response = this.server.request({ method: 'GET', path: withQuery(path, exact), accept });
    return response.code === 200 ? response : undefined;
  }

  private note(method: string, path: string, target: Route | undefined, code: number): void {
    const isFirst = !this.hasCalled;
    this.hasCalled = true;
    if (!isFirst && target && this.isBackground(target)) return;
    this.stage.quiet.requested(`${this.name} ${method} ${path.split('?')[0]}`, code);
  }

  private isBackground({ type, namespace, name = '' }: Route): boolean {
    const object = this.stage.cluster.objects.get(objectKey(groupKindOf(type), namespace, name));
    return object ? isBackground(object) : BACKGROUND_KINDS.includes(groupKindOf(type));
  }

  /** Undefined for discovery, and for a path that the server is about to refuse. */
  private routeOf(path: string): Route | undefined {
    try {
      return route(this.stage.cluster, parsePath(path));
    } catch (error) {
      if (error instanceof StatusError) return undefined;
      throw error;
    }
  }
}
