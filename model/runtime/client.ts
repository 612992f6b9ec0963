import { CallFailure } from '../../src/engine/effects.js';
import type { Json } from '../../src/engine/json.js';
import type { Transaction } from '../../src/engine/system.js';
import {
  isSuccess,
  refusal,
  refuseRead,
  requestWrite,
  resourceOfKey,
  type Write,
} from '../kubernetes/cluster/server.js';
import { storedKeys, storedObject, type WriteReply } from '../kubernetes/cluster/stored-object.js';
import { isFrozen, SERVER } from '../kubernetes/cluster/watch-cache.js';
import {
  displayKey,
  type GroupKind,
  type KubeObject,
  type ObjectKey,
  parseKey,
  qualified,
} from '../kubernetes/object.js';
import type { Cluster, ControllerDefinition, ProcessDefinition, Settings, World } from './definition.js';
import { type Actor, note, type WorldFact } from './facts.js';
import { beginLasting, injected, isFaultActive } from './faults.js';
import { cachedKeys, readCached } from './informer.js';
import { hasInformer, settingsOf } from './settings.js';

/** What `onError` receives. */
export type Failure = { readonly message: string; readonly code?: number; readonly reason?: string };

export function fail(failure: Failure): never {
  throw new CallFailure(failure);
}

export const failureOf = (event: { readonly error: unknown }): Failure => event.error as Failure;

const UNAVAILABLE = refusal(500, 'etcdserver: request timed out');
const TIMED_OUT = refusal(504, 'Timeout: request did not complete within requested timeout');

/** What the procedures of one reconcile can do. Methods that the server refuses throw a `Failure`. */
export class Client implements Cluster {
  readonly who: Actor;
  private requests = 0;

  constructor(
    readonly tx: Transaction,
    readonly world: World,
    readonly process: ProcessDefinition,
    /** The object being reconciled. */
    readonly key: ObjectKey,
    readonly controller?: ControllerDefinition,
  ) {
    this.who = { actor: process.name, by: key };
  }

  get settings(): Settings {
    return settingsOf(this.tx, this.process.name) as Settings;
  }

  /** Asks the server. The reconciled object then counts as waiting for this one. */
  get(key: ObjectKey): KubeObject | null {
    return this.read(key, false);
  }

  /** Asks the server for an object whose status is of no interest, such as one about to be applied. */
  inspect(key: ObjectKey): KubeObject | null {
    return this.read(key, true);
  }

  /** Reads the informer. The fewer fields `project` keeps, the fewer states there are. */
  getCached<Seen extends Json = KubeObject>(key: ObjectKey, project?: (object: KubeObject) => Seen): Seen | null {
    const { object, stale } = readCached(this, this.process.name, key, project);
    const { groupKind, kind } = parseKey(key);
    const frozen = [SERVER, this.process.name].find((holder) => isFrozen(this.tx, holder, groupKind));
    if (frozen) {
      const cache = frozen === SERVER ? "the API server's watch cache" : 'that informer';
      this.cause(
        `${this.process.name} reads ${displayKey(key)} from its informer, and ${cache} is frozen for ${kind}.`,
      );
    }
    const isBehind = stale || frozen !== undefined;
    this.note({
      kind: 'read',
      ...this.who,
      object: key,
      stale: isBehind,
      isMissed: (isBehind && !object) || undefined,
    });
    return object;
  }

  /** As a controller-runtime client does: from the informer if the process has one for the kind. Fails if absent. */
  require<Seen extends Json = KubeObject>(key: ObjectKey, project?: (object: KubeObject) => Seen): Seen {
    const { groupKind, group, kind, name } = parseKey(key);
    const cached = hasInformer(this.process, this.settings, groupKind);
    const live = cached ? null : this.get(key);
    const object = cached ? this.getCached(key, project) : live && (project ? project(live) : (live as Json as Seen));
    if (object !== null) return object;
    const resource = cached ? qualified(kind, group) : resourceOfKey(this, key);
    return fail({ code: 404, reason: 'NotFound', message: `${resource} "${name}" not found` });
  }

  list(kind: GroupKind, namespace?: string): KubeObject[] {
    if (this.fault(['the call fails'])) this.check(UNAVAILABLE);
    return within(storedKeys(this.tx, kind), namespace).flatMap((key) => this.get(key) ?? []);
  }

  listCached(kind: GroupKind, namespace?: string): KubeObject[] {
    return within(cachedKeys(this.tx, this.process.name, kind), namespace).flatMap((key) => this.getCached(key) ?? []);
  }

  /** Returns the server's answer, which for a finished delete is a Status. */
  write(key: ObjectKey, write: Write): KubeObject {
    return this.check(this.tryWrite(key, write)).body as KubeObject;
  }

  /** The field manager defaults to the process's name, which for a replica is that of its lease. */
  tryWrite(key: ObjectKey, write: Write): WriteReply {
    const fault = this.fault(
      write.dryRun ? ['the call fails'] : ['the call fails', 'the write is stored but times out'],
    );
    if (fault === 'the call fails') return UNAVAILABLE;
    const reply = requestWrite(this, this.who, key, {
      ...write,
      manager: write.manager ?? this.process.lease?.name ?? this.process.name,
    });
    return fault ? TIMED_OUT : reply;
  }

  /** False during an outage of a service outside the cluster. Ask before each call to one. */
  reaches(service: string): boolean {
    if (isFaultActive(this.tx, this.world, 'outage', service)) return false;
    if (!injected(this, 'outage', [`${service} goes down`])) return true;
    beginLasting(this.tx, 'outage', service);
    this.note({ kind: 'story', level: 'fault', actor: service, text: 'goes down' });
    return false;
  }

  /** Holds the call, and the worker, until this is true. Give the invoking state an `after` for its timeout. */
  waitUntil(condition: boolean): void {
    if (!condition) this.tx.refuse();
  }

  log(level: 'info' | 'error', message: string, error?: string): void {
    this.note({ kind: 'log', ...this.who, level, message, error });
  }

  /** Adds a sentence to the explanation of a finding on this object, for a cause that its status does not show. */
  cause(text: string): void {
    this.note({ kind: 'cause', object: this.key, text });
  }

  /** Tells the report what is taken for granted here. It lists the objects of equal sentences together. */
  assume(text: string, object: ObjectKey = this.key): void {
    this.note({ kind: 'assumption', text, object });
  }

  /** Tells the report of a mistake in an object that the controller passes over. */
  warn(text: string, object: ObjectKey): void {
    this.note({ kind: 'warning', text, object });
  }

  /** A line for the timeline, on a call to `target`. */
  tell(level: 'event' | 'error' | 'detail', text: string, target?: string): void {
    this.note({ kind: 'story', ...this.who, level, text, target });
  }

  note(fact: WorldFact): void {
    note(this.tx, fact);
  }

  private read(key: ObjectKey, managed: boolean): KubeObject | null {
    this.note({ kind: 'read', ...this.who, object: key, managed });
    const refused = this.fault(['the call fails']) ? UNAVAILABLE : refuseRead(this, key);
    if (refused) this.check(refused);
    return storedObject(this.tx, key);
  }

  /** A fault is injected only into a step's first request. So a step must handle all its requests' errors alike. */
  fault<Way extends string>(ways: readonly Way[], target = SERVER): Way | undefined {
    const way = this.requests++ === 0 ? injected(this, 'apiError', ways) : undefined;
    if (way) this.note({ kind: 'story', ...this.who, level: 'fault', target, text: way });
    return way;
  }

  private check(reply: WriteReply): WriteReply {
    if (isSuccess(reply)) return reply;
    const { message, reason } = reply.body as { message?: string; reason?: string };
    return fail({ code: reply.code, reason, message: message ?? '' });
  }
}

function within(keys: readonly ObjectKey[], namespace: string | undefined): ObjectKey[] {
  return keys.filter((key) => namespace === undefined || parseKey(key).namespace === namespace);
}
