import type { AnyStateMachine, EmittedFrom, EventFromLogic } from 'xstate';
import type { LabelSelector } from './built-in-shapes.js';
import type { Key, KindName, Metadata, NewMetadata, ObjectOf, Resource } from './kind.js';
import type { Service } from './service.js';

/** What a generator gives that makes calls, such as a reconciler's helper. */
export type Call<Reply> = Generator<unknown, Reply, unknown>;

/** A call of the `api`, for `await` or `yield*`. */
export type ApiCall<Reply> = Call<Reply> & Promise<Reply>;

export interface ListOptions {
  readonly namespace?: string;
  /** Each must match. */
  readonly labels?: Readonly<Record<string, string>>;
  readonly selector?: LabelSelector;
  /** A cached list needs an `index` of each field. The server knows only a few, such as `metadata.name`. */
  readonly fields?: Readonly<Record<string, string>>;
}

export interface Reader {
  /** Undefined if it is not found. The object is the caller's own copy. */
  get<Name extends KindName>(kind: Name, key: Key): ApiCall<ObjectOf<Name> | undefined>;
  /** A cached list has no order. The server's is sorted by namespace and name. */
  list<Name extends KindName>(kind: Name, options?: ListOptions): ApiCall<ObjectOf<Name>[]>;
}

/** An object, or as much of one as a call needs. `apiVersion` can be left out. */
export type Manifest = { readonly apiVersion?: string; readonly kind: string; readonly metadata: Metadata };

type NewManifest = Omit<Manifest, 'metadata'> & { readonly metadata: NewMetadata };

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
  /** For a Pod. */
  readonly gracePeriodSeconds?: number;
}

/** As in Go, an object that was read from the API and is written back is refreshed in place. */
export interface Writer {
  update<Sent extends Manifest>(object: Sent): ApiCall<Sent>;
  /** A merge patch, or a list of JSON Patch operations. */
  patch<Sent extends Manifest>(object: Sent, patch: MergePatch<NoInfer<Sent>> | JsonPatch): ApiCall<Sent>;
  apply<Sent extends Manifest>(object: Sent, options?: ApplyOptions): ApiCall<Stored<Sent>>;
}

/** What a reconciler can do. `get` and `list` read the informer. A call that fails throws an `ApiError`. */
export interface Api<Memory = unknown> extends Reader, Writer {
  /** Asks the server. */
  readonly live: Reader;
  readonly status: Writer;
  /** `owner` becomes its controlling owner. */
  create<Sent extends NewManifest>(object: Sent, options?: { readonly owner?: Manifest }): ApiCall<Stored<Sent>>;
  /** By name alone, unless there are preconditions. */
  delete(object: Manifest, options?: DeleteOptions): ApiCall<void>;
  /** These two send an update, if there is anything to change. */
  addFinalizer(object: Manifest, finalizer: string): ApiCall<void>;
  removeFinalizer(object: Manifest, finalizer: string): ApiCall<void>;
  /** The memory that the controllers of a process share, and that a restart loses. */
  recall(): ApiCall<Memory>;
  /** A function changes the memory in one step, as under a mutex. */
  remember(memory: Memory | ((memory: Memory) => Memory)): ApiCall<void>;
  /** The time, which `new Date()` and `Date.now()` give too. It is no call, and needs no `await`. */
  now(): Date;
  /** Whether this replica takes itself for the leader. Without `leaderElection` it does. */
  isLeader(): ApiCall<boolean>;
  /** Sends an event to a service, and gives the event that it emits in answer. */
  call<Machine extends AnyStateMachine>(
    service: Service<Machine>,
    event: EventFromLogic<Machine>,
  ): ApiCall<EmittedFrom<Machine>>;
}
