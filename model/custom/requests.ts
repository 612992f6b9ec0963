import { CallFailure } from '../../src/engine/effects.js';
import type { Json, JsonObject } from '../../src/engine/json.js';
import type { Message } from '../../src/engine/system.js';
import type { Write } from '../kubernetes/cluster/server.js';
import { relist } from '../kubernetes/cluster/watch-cache.js';
import { displayKey, type GroupKind, type KubeObject, type ObjectKey, parseKey } from '../kubernetes/object.js';
import { readCell, writeCell } from '../runtime/cell.js';
import type { Client, Failure } from '../runtime/client.js';
import { hasInformer } from '../runtime/settings.js';
import type { SourceLocation } from '../world/scenario.js';
import type { GrowthWatch } from './growth.js';
import { recordFailedCall } from './outcome.js';
import { callService } from './service-model.js';

/** One call of a reconciler, as data. */
export type Request = { readonly location?: SourceLocation } & (
  | { readonly type: 'get'; readonly key: ObjectKey; readonly live: boolean }
  | {
      readonly type: 'list';
      readonly kind: GroupKind;
      readonly live: boolean;
      readonly namespace?: string;
      readonly labels?: Readonly<Record<string, string>>;
    }
  | { readonly type: 'write'; readonly key: ObjectKey; readonly write: Write }
  | { readonly type: 'recall'; readonly memory: string }
  | { readonly type: 'remember'; readonly memory: string; readonly value?: Json }
  | { readonly type: 'call'; readonly service: string; readonly event: Message }
);

export type Reply = { readonly to: Request['type']; readonly value?: Json; readonly failure?: Failure };

export const hasLabels = ({ metadata }: KubeObject, labels: JsonObject = {}): boolean =>
  Object.entries(labels).every(([name, value]) => metadata.labels?.[name] === value);

/** The flag under which a process keeps the kinds that it has come to cache. */
export const CACHED_KINDS = 'cached-kinds';

/** The first cached read of a kind starts its informer. Source: controller-runtime v0.24.1, pkg/cache/informer_cache.go. */
function ensureInformer(client: Client, kind: GroupKind): void {
  const { tx, process, settings } = client;
  if (hasInformer(process, settings, kind)) return;
  const kinds = [...(settings.flags[CACHED_KINDS] ?? []), kind].sort();
  tx.send(`process ${process.name}`, { type: 'stop' });
  tx.send(`process ${process.name}`, { type: 'start', settings: { ...settings, flags: { [CACHED_KINDS]: kinds } } });
  relist(client, process, kind);
}

function answer(client: Client, request: Request): Json | undefined {
  const memory = (name: string): string => `memory ${client.process.name} ${name}`;
  switch (request.type) {
    case 'get':
      if (request.live) return client.get(request.key);
      ensureInformer(client, parseKey(request.key).groupKind);
      return client.getCached(request.key);
    case 'list': {
      const { kind, namespace, labels, live } = request;
      if (!live) ensureInformer(client, kind);
      const objects = live ? client.list(kind, namespace) : client.listCached(kind, namespace);
      return objects.filter((object) => hasLabels(object, labels));
    }
    case 'write': {
      const stored = client.write(request.key, request.write);
      return request.write.verb === 'delete' ? undefined : stored;
    }
    case 'recall':
      return readCell(client.tx, memory(request.memory));
    case 'remember':
      writeCell(client.tx, memory(request.memory), request.value);
      return undefined;
    case 'call':
      return callService(client, request.service, request.event);
  }
}

export function carryOut(client: Client, request: Request, growth: GrowthWatch): Reply {
  if (request.type === 'write') growth.see(displayKey(request.key), request.write.body);
  if (request.type === 'remember') growth.see(`the memory of ${client.process.name}`, request.value);
  if (request.location) client.tx.note({ kind: 'location', location: request.location });
  try {
    return { to: request.type, value: answer(client, request) };
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    const failure = error.error as Failure;
    recordFailedCall(client, failure.message);
    return { to: request.type, failure };
  }
}
