import type { AnyStateMachine, EmittedFrom, EventFromLogic } from 'xstate';
import type { Key, KindName, Metadata, ObjectOf, Resource } from './kind.js';
import type { Service } from './service.js';

/** A call that is made once it is given to `yield*`. */
export type Call<Reply> = Generator<unknown, Reply, unknown>;

export interface ListOptions {
  readonly namespace?: string;
  /** Each must match. */
  readonly labels?: Readonly<Record<string, string>>;
}

export interface Reader {
  /** Undefined if it is not found. The object is the caller's own copy. */
  get<Name extends KindName>(kind: Name, key: Key): Call<ObjectOf<Name> | undefined>;
  list<Name extends KindName>(kind: Name, options?: ListOptions): Call<ObjectOf<Name>[]>;
}

/** An object, or as much of one as a call needs. `apiVersion` can be left out. */
export type Manifest = { readonly apiVersion?: string; readonly kind: string; readonly metadata: Metadata };

type Stored<Sent> = Resource<Omit<Sent, 'apiVersion' | 'metadata'>>;

type MergePatch<Value> = Value extends readonly unknown[]
  ? Value
  : Value extends object
    ? { readonly [Field in keyof Value]?: MergePatch<Value[Field]> | null }
    : Value;
type JsonPatch = readonly { readonly op: string; readonly path: string; from?: string; value?: unknown }[];

export interface ApplyOptions {
  readonly force?: boolean;
  /** Default: the controller's name. */
  readonly manager?: string;
  readonly owner?: Manifest;
}

export interface DeleteOptions {
  readonly preconditions?: { readonly uid?: string; readonly resourceVersion?: string };
  readonly propagationPolicy?: 'Background' | 'Foreground' | 'Orphan';
}

/** As in Go, an object that was read from the API and is written back is refreshed in place. */
export interface Writer {
  update<Sent extends Manifest>(object: Sent): Call<Sent>;
  /** A merge patch, or a list of JSON Patch operations. */
  patch<Sent extends Manifest>(object: Sent, patch: MergePatch<NoInfer<Sent>> | JsonPatch): Call<Sent>;
  apply<Sent extends Manifest>(object: Sent, options?: ApplyOptions): Call<Stored<Sent>>;
}

/** What a reconciler can do. `get` and `list` read the informer. A call that fails throws an `ApiError`. */
export interface Api<Memory = unknown> extends Reader, Writer {
  /** Asks the server. */
  readonly live: Reader;
  readonly status: Writer;
  /** `owner` becomes its controlling owner. */
  create<Sent extends Manifest>(object: Sent, options?: { readonly owner?: Manifest }): Call<Stored<Sent>>;
  /** By name alone, unless there are preconditions. */
  delete(object: Manifest, options?: DeleteOptions): Call<void>;
  /** These two send an update, if there is anything to change. */
  addFinalizer(object: Manifest, finalizer: string): Call<void>;
  removeFinalizer(object: Manifest, finalizer: string): Call<void>;
  /** The controller's memory, which all its reconciles share and a restart loses. */
  recall(): Call<Memory>;
  remember(memory: Memory): Call<void>;
  /** Sends an event to a service, and gives the event that it emits in answer. */
  call<Machine extends AnyStateMachine>(
    service: Service<Machine>,
    event: EventFromLogic<Machine>,
  ): Call<EmittedFrom<Machine>>;
}

export interface ApiError {
  readonly message: string;
  readonly code: number;
  /** As the server gives it: `NotFound`, `Conflict`, `AlreadyExists`, `Invalid`, and so on. */
  readonly reason: string;
}

/** Whether a call failed, and with `reason` whether for that reason. */
export function isApiError(error: unknown, reason?: string): error is ApiError {
  const { name, reason: given } = Object(error) as Partial<ApiError & Error>;
  return name === 'ApiError' && (reason ?? given) === given;
}
