import { get } from 'node:https';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type GroupKind, type KubeObject, keyOf, type ObjectKey, parseKey } from '../../../model/kubernetes/object.js';
import type { ApiResponse } from '../../../src/api/kubernetes.js';
import { type Json, valueAt } from '../../../src/engine/json.js';
import type { startRealServer } from '../../live/real-server.js';

export type Server = Awaited<ReturnType<typeof startRealServer>>;
export type Listener = (object: KubeObject, isGone: boolean) => void;

interface Resource {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

export interface Call {
  readonly body?: Json;
  readonly apiVersion?: string;
  readonly subresource?: string;
  readonly patch?: 'merge-patch+json' | 'json-patch+json' | 'apply-patch+yaml';
  readonly query?: Readonly<Record<string, string>>;
}

const rootOf = (apiVersion: string): string => (apiVersion.includes('/') ? '/apis/' : '/api/') + apiVersion;
export const objectIn = ({ code, body }: ApiResponse): KubeObject | undefined =>
  code < 300 ? (body as KubeObject) : undefined;

/** Requests by object key, and one watch of all namespaces for each kind. */
export class Api {
  private readonly resources = new Map<string, { apiVersion: string; resource: Resource }>();
  private readonly watches = new Map<GroupKind, Set<Listener>>();

  constructor(readonly server: Server) {}

  /** Without a version, the first that has the kind. */
  async discover(
    groupKind: GroupKind,
    version?: string,
  ): Promise<{ apiVersion: string; resource: Resource } | undefined> {
    const known = this.resources.get(`${groupKind} ${version}`);
    if (known) return known;
    const { kind, group } = parseKey(groupKind);
    const read = async <T>(path: string, field: string): Promise<T[]> =>
      (valueAt((await this.server.request({ method: 'GET', path })).body, field) ?? []) as T[];
    const served = async () =>
      (await read<{ groupVersion: string }>(`/apis/${group}`, 'versions')).map((it) => it.groupVersion);
    for (const apiVersion of version ? [version] : group ? await served() : ['v1']) {
      const all = await read<Resource>(rootOf(apiVersion), 'resources');
      const resource = all.find((it) => it.kind === kind && !it.name.includes('/'));
      if (!resource) continue;
      this.resources.set(`${groupKind} ${version}`, { apiVersion, resource });
      return { apiVersion, resource };
    }
    return undefined;
  }

  async send(method: string, key: ObjectKey, call: Call = {}): Promise<ApiResponse> {
    const { groupKind, kind, namespace, name } = parseKey(key);
    const found = await this.discover(groupKind, call.apiVersion);
    if (!found) return { code: 404, body: { message: `no matches for kind "${kind}"` } };
    const scope = found.resource.namespaced ? ['namespaces', namespace || 'default'] : [];
    const parts = [...scope, found.resource.name, method === 'POST' ? '' : name, call.subresource ?? ''];
    const path = [rootOf(found.apiVersion), ...parts.filter(Boolean).map(encodeURIComponent)].join('/');
    const contentType = `application/${call.patch ?? 'json'}`;
    return this.server.request({
      method,
      path: `${path}?${new URLSearchParams(call.query)}`,
      contentType,
      body: call.body,
    });
  }

  create(body: KubeObject, query?: Call['query']): Promise<ApiResponse> {
    return this.send('POST', keyOf(body), { body, apiVersion: body.apiVersion, query });
  }

  merge(key: ObjectKey, body: Json, fieldManager: string, subresource?: string): Promise<ApiResponse> {
    return this.send('PATCH', key, { body, patch: 'merge-patch+json', query: { fieldManager }, subresource });
  }

  /** The kind need not exist yet. Returns what stops the listener. */
  watch(kind: GroupKind, listener: Listener): () => void {
    const running = this.watches.get(kind);
    const listeners = (running ?? new Set()).add(listener);
    this.watches.set(kind, listeners);
    if (!running) void this.follow(kind, listeners);
    return () => listeners.delete(listener);
  }

  private async follow(kind: GroupKind, listeners: Set<Listener>): Promise<void> {
    // With no version, the server waits for its cache to catch up, which on etcd 3.4 a quiet kind's never does.
    for (let version = '0'; listeners.size > 0; await sleep(500)) {
      const found = await this.discover(kind).catch(() => undefined);
      if (!found) continue;
      const path = `${rootOf(found.apiVersion)}/${found.resource.name}?watch=true&resourceVersion=${version}`;
      await this.stream(path, (type, object) => {
        version = type === 'ERROR' ? '0' : (object.metadata.resourceVersion ?? '0');
        if (type !== 'ERROR') for (const listener of listeners) listener(object, type === 'DELETED');
      });
    }
    this.watches.delete(kind);
  }

  private stream(path: string, onEvent: (type: string, object: KubeObject) => void): Promise<void> {
    const { port, token, authority: ca } = this.server;
    return new Promise((done) => {
      get({ host: '127.0.0.1', port, path, ca, headers: { authorization: `Bearer ${token}` } }, (response) => {
        response.on('close', done);
        createInterface({ input: response })
          .on('error', () => done())
          .on('line', (line) => {
            if (response.statusCode !== 200) return;
            const { type, object } = JSON.parse(line);
            onEvent(type, object);
          });
      }).on('error', () => done());
    });
  }
}
