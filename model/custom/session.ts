import { countersIn } from '../../src/engine/counters.js';
import { isJsonObject, type Json, jsonEqual } from '../../src/engine/json.js';
import type { Message } from '../../src/engine/system.js';
import type { Write } from '../kubernetes/cluster/server.js';
import type { ObjectKey, OwnerReference } from '../kubernetes/object.js';
import type { Failure } from '../runtime/client.js';
import type { Api, Call, Manifest, Reader, Writer } from './api.js';
import type { GrowthWatch } from './growth.js';
import type { KindNames, KnownKind } from './kind-names.js';
import { checkNoMore, checkOptions, LIST_OPTIONS, type Rules } from './options.js';
import type { Request } from './requests.js';
import { callersLine } from './source-location.js';
import { offend } from './user-code.js';

/** What the calls of one controller have in common. */
export interface ReconcilerSetting {
  /** Names the controller in mistakes. */
  readonly who: string;
  readonly kinds: KindNames;
  readonly growth: GrowthWatch;
  readonly memory: { readonly name: string; readonly initial: Json | undefined };
}

/** A deep copy, which also proves the value to be JSON. */
export function copyOf<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  if (typeof value === 'function' || typeof value === 'bigint' || Number.isNaN(value)) {
    offend(`passes ${typeof value === 'number' ? 'NaN' : `a ${typeof value}`} where only plain JSON can go`);
  }
  if (!isJsonObject(value)) return value;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    offend(`passes a ${value.constructor?.name} where only plain JSON can go`);
  }
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)])) as Value;
}

export const apiErrorOf = ({ message, code = 500, reason = 'Unknown' }: Failure) =>
  ({ name: 'ApiError', message, code, reason }) as const;

/** For each call: how many arguments come before its options, and the options if it has any. */
const SIGNATURES: Record<Exclude<keyof Api, 'live' | 'status'>, readonly [number, Rules?]> = {
  get: [2],
  list: [1, LIST_OPTIONS],
  create: [1, { owner: 'any' }],
  update: [1],
  patch: [2],
  apply: [1, { force: 'true or false', manager: 'a text', owner: 'any' }],
  delete: [
    1,
    {
      preconditions: { uid: 'a text', resourceVersion: 'a text' },
      propagationPolicy: ['Background', 'Foreground', 'Orphan'],
    },
  ],
  addFinalizer: [2],
  removeFinalizer: [2],
  recall: [0],
  remember: [1],
  call: [2],
};

/** A call that makes no sense is a mistake, which the reconciler's own `catch` must not take for a failure. */
function asMistake<Value>(run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    const { name, message } = error as Error;
    return offend(name === 'ModelMistake' ? message : `makes a call with the wrong arguments: ${message}`);
  }
}

/** The same calls, which first check their arguments. */
function checking<Calls extends object>(calls: Calls): Calls {
  const checked = Object.entries(calls).map(([name, call]) => {
    if (typeof call !== 'function') return [name, checking(call)];
    const [count, rules] = SIGNATURES[name as keyof typeof SIGNATURES];
    const checkAndCall = (given: unknown[]): unknown => {
      if (rules) checkOptions(`calls ${name}, which`, given[count], rules);
      checkNoMore(`calls ${name}, which`, given.slice(rules ? count + 1 : count));
      return call(...given);
    };
    return [name, (...given: unknown[]) => asMistake(() => checkAndCall(given))];
  });
  return Object.fromEntries(checked);
}

/** The `api` of one run of a reconciler. It turns calls into requests, which it yields. */
export class ApiSession {
  /** Calls that were set up, but not yet given to `yield*`. */
  unstarted = 0;
  /** Whether a request should say where it was made. Taking a stack trace is slow, so only the newest does. */
  locates = false;
  private readonly issued = new WeakSet<object>();
  private readonly handedOut = new WeakSet<object>();
  readonly api: Api;

  constructor(private readonly setting: ReconcilerSetting) {
    const { name: memory, initial } = setting.memory;
    this.api = checking<Api>({
      ...this.reader(false),
      ...this.writer(undefined),
      live: this.reader(true),
      status: this.writer('status'),
      create: (object, { owner } = {}) =>
        this.write(object, () => ({ verb: 'create', body: this.body(object, owner) })),
      delete: (object, options = {}) => this.write(object, () => ({ verb: 'delete', body: copyOf(options as Json) })),
      addFinalizer: (object, finalizer) => this.setFinalizer(object, finalizer, true),
      removeFinalizer: (object, finalizer) => this.setFinalizer(object, finalizer, false),
      recall: () =>
        this.call(
          () => ({ type: 'recall', memory }),
          (value) => (value === undefined ? copyOf(initial) : value),
        ),
      remember: (value) =>
        this.call(() => ({
          type: 'remember',
          memory,
          value: jsonEqual(copyOf(value as Json), initial) ? undefined : copyOf(value as Json),
        })),
      call: ({ name }, event) => this.call(() => ({ type: 'call', service: name, event: copyOf(event as Message) })),
    });
  }

  isRequest(value: unknown): value is Request {
    return this.issued.has(value as object);
  }

  private call<Result>(
    make: () => Request | undefined,
    finish: (value: Json | undefined) => unknown = (value) => value,
  ): Call<Result> {
    this.unstarted++;
    const session = this;
    return (function* (): Call<Result> {
      session.unstarted--;
      const made = asMistake(make);
      if (!made) return undefined as Result;
      const request = session.locates ? { ...made, location: callersLine() } : made;
      session.issued.add(request);
      const value = copyOf((yield request) as Json | undefined);
      for (const each of [value].flat()) if (isJsonObject(each)) session.handedOut.add(each);
      return finish(value) as Result;
    })();
  }

  private reader(live: boolean): Reader {
    const { kinds } = this.setting;
    return {
      get: (kind, key) =>
        this.call(
          () => ({ type: 'get', key: kinds.key(kind, key), live }),
          (value) => value ?? undefined,
        ),
      list: (kind, { namespace, labels } = {}) =>
        this.call(() => ({
          type: 'list',
          kind: kinds.groupKind(kind),
          live,
          namespace: (kinds.resolve(kind).namespaced && namespace) || undefined,
          labels: copyOf(labels),
        })),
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

  private setFinalizer(object: Manifest, finalizer: string, present: boolean): Call<void> {
    const make = (): Write | undefined => {
      const { finalizers = [] } = object.metadata;
      if (finalizers.includes(finalizer) === present) return undefined;
      const changed = present ? [...finalizers, finalizer] : finalizers.filter((name) => name !== finalizer);
      return { verb: 'update', body: this.body({ ...object, metadata: { ...object.metadata, finalizers: changed } }) };
    };
    return this.write(object, make, false);
  }

  private write<Result>(object: Manifest, make: () => Write | undefined, returns = true): Call<Result> {
    const request = (): Request | undefined => {
      const write = make();
      if (!write) return undefined;
      return {
        type: 'write',
        key: this.keyOf(object),
        write: { ...write, apiVersion: this.kindOf(object).apiVersion },
      };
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

  private keyOf(object: Manifest): ObjectKey {
    const key = this.setting.kinds.key(this.kindOf(object), object.metadata);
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
