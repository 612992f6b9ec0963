import { countersIn } from '../../src/engine/counters.js';
import { isJsonObject, type Json, type JsonObject } from '../../src/engine/json.js';
import type { Message } from '../../src/engine/system.js';
import type { Write } from '../kubernetes/cluster/server.js';
import type { ObjectKey, OwnerReference } from '../kubernetes/object.js';
import type { SourceLocation } from '../world/scenario.js';
import type { Api, ApiCall, Call, Manifest, Reader, Writer } from './api.js';
import { isApiError } from './api-error.js';
import { asMistake, checking } from './call-arguments.js';
import type { Key } from './kind.js';
import type { KnownKind } from './kind-names.js';
import { type OpenCall, opened } from './open-call.js';
import type { ReconcilerSetting, Request } from './request.js';
import { fieldsOfMemory, SecretsSeen } from './secrets-seen.js';
import { selectionOf } from './selection.js';
import { callersLine } from './source-location.js';
import { offend } from './user-code.js';

/** A deep copy, which also proves the value to be JSON. A Date becomes a text, as on the wire. */
export function copyOf<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  if (typeof value === 'function' || typeof value === 'bigint' || Number.isNaN(value)) {
    offend(`passes ${typeof value === 'number' ? 'NaN' : `a ${typeof value}`} where only plain JSON can go`);
  }
  if (value instanceof Date) return value.toISOString() as Value;
  if (!isJsonObject(value)) return value;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null && !isApiError(value)) {
    offend(`passes a ${value.constructor?.name} where only plain JSON can go`);
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)])) as Value;
}

/** It is no call, but whoever writes `yield*` before it gets the time all the same. */
function now(): Date {
  const date = new Date();
  return Object.defineProperty(date, Symbol.iterator, { value: () => ({ next: () => ({ done: true, value: date }) }) });
}

/** The `api` of one run of a reconciler. It turns calls into requests, which it yields. */
export class ApiSession {
  readonly calls: OpenCall[] = [];
  /** Calls that were set up, but have not begun. */
  unstarted = 0;
  /** Whether a request should say where it was made. Taking a stack trace is slow, so only the newest does. */
  locates = false;
  private location: SourceLocation | undefined;
  private readonly issued = new WeakSet<object>();
  private readonly handedOut = new WeakSet<object>();
  private readonly secrets = new SecretsSeen();
  readonly api: Api;

  constructor(private readonly setting: ReconcilerSetting) {
    const calls: Api = {
      ...this.reader(false),
      ...this.writer(undefined),
      live: this.reader(true),
      status: this.writer('status'),
      create: (object, { owner } = {}) =>
        this.write(object as Manifest, () => ({ verb: 'create', body: this.body(object as Manifest, owner) })),
      delete: (object, options = {}) => this.write(object, () => ({ verb: 'delete', body: copyOf(options as Json) })),
      addFinalizer: (object, finalizer) => this.setFinalizer(object, finalizer, true),
      removeFinalizer: (object, finalizer) => this.setFinalizer(object, finalizer, false),
      recall: () => this.call(() => ({ type: 'recall' })),
      remember: (value) =>
        typeof value === 'function'
          ? this.open(this.change(value as (memory: unknown) => Json))
          : this.call(() => this.remembering(copyOf(value as Json))),
      call: ({ name }, given) =>
        this.call(() => {
          const event = copyOf(given as Message);
          return { type: 'call', service: name, event, hidden: this.secrets.fieldsOf(event) };
        }),
      now,
      isLeader: () => this.call(() => ({ type: 'leads' })),
    };
    this.api = checking(calls, (called) => {
      this.location = this.locates ? callersLine(called) : undefined;
    });
  }

  isRequest(value: unknown): value is Request {
    return this.issued.has(value as object);
  }

  private open<Result>(steps: Call<Result>): ApiCall<Result> {
    this.unstarted++;
    this.calls.push(opened(steps, this.location));
    return steps as ApiCall<Result>;
  }

  private *ask(made: Request, setUpAt: SourceLocation | undefined): Call<Json | undefined> {
    const location = setUpAt ?? (this.locates ? callersLine() : undefined);
    const request = location ? { ...made, location } : made;
    this.issued.add(request);
    const value = copyOf((yield request) as Json | undefined);
    for (const each of [value].flat().filter(isJsonObject)) {
      this.handedOut.add(each);
      this.secrets.add(each);
    }
    return value;
  }

  private call<Result>(
    make: () => Request | undefined,
    finish: (value: Json | undefined) => unknown = (value) => value,
  ): ApiCall<Result> {
    const { location } = this;
    const session = this;
    return this.open(
      (function* (): Call<Result> {
        session.unstarted--;
        const made = asMistake(make);
        return (made && finish(yield* session.ask(made, location))) as Result;
      })(),
    );
  }

  private remembering(value: Json): Request & { type: 'remember' } {
    return { type: 'remember', value, hidden: this.secrets.fieldsOf(fieldsOfMemory(value)) };
  }

  /** Compares and swaps until no other reconcile has come between, which comes to the same as a mutex. */
  private *change(next: (memory: unknown) => Json, location = this.location): Call<void> {
    this.unstarted--;
    for (let isDone: Json | undefined; !isDone; ) {
      const memory = yield* this.ask({ type: 'recall' }, location);
      const value = copyOf(next(copyOf(memory)));
      if (value === undefined) offend('gives remember a function that returns nothing: return the new memory');
      isDone = yield* this.ask({ ...this.remembering(value), expected: { memory } }, location);
    }
  }

  private reader(live: boolean): Reader {
    const { kinds } = this.setting;
    return {
      get: (kind, key) =>
        this.call(
          () => ({ type: 'get', key: kinds.key(kind, key), live }),
          (value) => value ?? undefined,
        ),
      list: (kind, options) =>
        this.call(() => {
          const selection = selectionOf({
            ...options,
            ...(!kinds.resolve(kind).namespaced && { namespace: undefined }),
          });
          return { type: 'list', kind: kinds.groupKind(kind), live, selection };
        }),
    };
  }

  private writer(subresource: 'status' | undefined): Writer {
    return {
      update: (object) => this.write(object, () => ({ verb: 'update', subresource, body: this.body(object) })),
      patch: (object, patch) =>
        this.write(object, () => ({
          verb: Array.isArray(patch) ? 'jsonPatch' : 'mergePatch',
          subresource,
          body: copyOf(patch as Json),
        })),
      apply: (object, { force, manager, owner } = {}) =>
        this.write(object, () => ({ verb: 'apply', subresource, force, manager, body: this.body(object, owner) })),
    };
  }

  private setFinalizer(object: Manifest, finalizer: string, present: boolean): ApiCall<void> {
    const make = (): Write | undefined => {
      const { finalizers = [] } = object.metadata;
      if (finalizers.includes(finalizer) === present) return undefined;
      const changed = present ? [...finalizers, finalizer] : finalizers.filter((name) => name !== finalizer);
      return { verb: 'update', body: this.body({ ...object, metadata: { ...object.metadata, finalizers: changed } }) };
    };
    return this.write(object, make, false);
  }

  private write<Result>(object: Manifest, make: () => Write | undefined, returns = true): ApiCall<Result> {
    const request = (): Request | undefined => {
      const write = make();
      if (!write) return undefined;
      const { name, generateName, namespace } = object.metadata;
      const generates = (write.verb === 'create' && !name && Boolean(generateName)) || undefined;
      const key = this.keyOf(object, { name: generates ? String(generateName) : name, namespace });
      this.secrets.add(object as JsonObject);
      return { type: 'write', key, generates, write: { ...write, apiVersion: this.kindOf(object).apiVersion } };
    };
    return this.call(request, (stored) => {
      if (!isJsonObject(stored)) return undefined;
      if (!this.handedOut.has(object)) return returns ? stored : undefined;
      for (const field of Object.keys(object)) Reflect.deleteProperty(object, field);
      Object.assign(object, stored);
      return returns ? object : undefined;
    });
  }

  private kindOf({ apiVersion, kind }: Manifest): KnownKind {
    return this.setting.kinds.resolve(apiVersion ? { apiVersion, kind, namespaced: true } : kind);
  }

  private keyOf(object: Manifest, given: Key): ObjectKey {
    const key = this.setting.kinds.key(this.kindOf(object), given);
    if (countersIn(key).length > 0)
      offend('puts a uid, generation or resourceVersion in a name, so there is no end of names');
    return key;
  }

  /** Source of the reference: controller-runtime v0.24.1, controllerutil.SetControllerReference. */
  private body(object: Manifest, owner?: Manifest): Json {
    const { apiVersion, namespaced } = this.kindOf(object);
    const metadata = { ...object.metadata, namespace: namespaced ? object.metadata.namespace || 'default' : undefined };
    if (owner) {
      const { name, uid = offend('names an owner that has no uid: pass one that was read from the API') } =
        owner.metadata;
      const { apiVersion, kind } = this.kindOf(owner);
      const reference: OwnerReference = { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
      const others = metadata.ownerReferences?.filter((other) => other.kind !== kind || other.name !== name) ?? [];
      metadata.ownerReferences = [...others, reference];
    }
    return copyOf({ ...object, apiVersion, metadata }) as Json;
  }
}
