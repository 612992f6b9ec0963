import type { AnyStateMachine } from 'xstate';
import type { Json } from '../../src/engine/json.js';
import type { Component, Fact, Transaction, View } from '../../src/engine/system.js';
import type { GroupKind, KubeObject, ObjectKey } from '../kubernetes/object.js';
import type { Action } from '../world/action.js';
import type { Scenario } from '../world/scenario.js';

/** What stays the same throughout a run. */
export interface World {
  readonly scenario: Scenario;
  /** All that the timeline applies, and that Git files and charts hold. */
  readonly manifests: readonly KubeObject[];
  readonly models: readonly Model[];
  /** The kinds whose status a modelled controller writes. */
  readonly reconciledKinds: readonly GroupKind[];
  readonly processes: readonly ProcessDefinition[];
  /** False if no object that the process reconciles can ever exist. */
  hasWork(process: ProcessDefinition): boolean;
  settingsOf(process: ProcessDefinition, flux: string): Settings | undefined;
  /** The CustomResourceDefinition that the models install for a kind, in any release. */
  installedCrd(kind: GroupKind): KubeObject | undefined;
  /** Whether the models install all the kinds that the group has. */
  isInstalledGroup(group: string): boolean;
  /** The key of the CustomResourceDefinition that must exist first, if the scenario holds one for the kind. */
  awaitedCrd(kind: GroupKind): ObjectKey | undefined;
}

export interface ClusterView {
  readonly tx: View;
  readonly world: World;
}

export interface Cluster extends ClusterView {
  readonly tx: Transaction;
}

/** What a process is given when it starts. */
export type Settings<Behaviour extends string = string> = {
  readonly behaviours: { readonly [name in Behaviour]?: true };
  /** Each `--flag`'s values. */
  readonly flags: { readonly [flag: string]: readonly string[] | undefined };
  readonly backoff: {
    readonly base: number;
    readonly cap: number;
    /** Replaces `base` for the first requeue without an error, as after adding a finalizer. */
    readonly first?: number;
  };
  /** An immediate add replaces a key's timer, as in controller-runtime from v0.23. */
  readonly priorityQueue: boolean;
};

/** `before` is null for a create event, `after` for a delete event. */
export type EventPredicate = (before: KubeObject | null, after: KubeObject | null, settings: Settings) => boolean;

export interface Watch {
  readonly kind: GroupKind;
  readonly runs?: (settings: Settings) => boolean;
  readonly passes: EventPredicate;
  /** A field index: the watched objects that `own` refers to. A change to one of them queues `own`. */
  readonly references?: (own: KubeObject, settings: Settings) => readonly ObjectKey[];
  /** Narrows `references`, given the cached own object and the watched one. */
  readonly wakes?: (own: KubeObject, watched: KubeObject, settings: Settings) => boolean;
  /** Instead of an index: maps the watched object to the keys to queue. It may list the process's cache. */
  readonly map?: (
    watched: KubeObject,
    cached: (kind: GroupKind) => readonly KubeObject[],
    /** Cheaper, as the search need not choose a version of each object. */
    cachedKeys: (kind: GroupKind) => readonly ObjectKey[],
  ) => readonly ObjectKey[];
}

/** What a reconcile returns: the first of `terminal`, `error`, `after` and `requeue` that is set decides. */
export type WorkResult = {
  readonly error?: string;
  readonly terminal?: boolean;
  readonly after?: number;
  readonly requeue?: boolean;
};

/** One reconcile of one key. */
export interface Reconcile extends Cluster {
  readonly process: ProcessDefinition;
  readonly controller?: ControllerDefinition;
  readonly key: ObjectKey;
}

export interface ControllerDefinition {
  /** Unique, and without spaces. */
  readonly name: string;
  readonly kind: GroupKind;
  readonly runs?: (settings: Settings) => boolean;
  /** One reconcile, whose output is a WorkResult. Its procedures get a `Client`. */
  readonly machine: AnyStateMachine;
  /** The machine's input, or undefined if there is nothing to do. `cached` reads the object from the informer. */
  input(key: ObjectKey, cached: () => KubeObject | null, settings: Settings): Json | undefined;
  /** Reads the machine's output, if that is not a WorkResult already. */
  result?(output: Json, reconcile: Reconcile): WorkResult;
  /** How many keys it reconciles at once. Default: any number. */
  readonly workers?: number;
  readonly passes: EventPredicate;
  readonly watches: readonly Watch[];
}

/** What the replicas of a process contend for. It has the first one's name. */
export type Lease = { readonly name: string; readonly duration: number };

export interface ProcessDefinition {
  /** Without spaces. */
  readonly name: string;
  readonly controllers: readonly ControllerDefinition[];
  /** Undefined if that Flux release lacks the process. */
  settings(flux: string, scenario: Scenario): Settings | undefined;
  /** Kinds that it reads from an informer without watching them. */
  caches?(kind: GroupKind, settings: Settings): boolean;
  /** A cached read of any other kind starts an informer for it. */
  readonly startsInformersOnDemand?: boolean;
  /** The Deployment with which it starts and stops. */
  readonly deployment?: ObjectKey;
  /** The error if the object does not fit its Go type. One such object stops its informer for the whole kind. */
  undecodable?(object: KubeObject): string | undefined;
  /** How many versions of one object its informer can be behind, a stall aside. Default: any number. */
  readonly maxLag?: number;
  readonly lease?: Lease;
  /** The period at which its handlers are told of each cached object again. */
  readonly resync?: number;
  /** False for an object that the selectors of its informers leave out. */
  sees?(object: KubeObject): boolean;
  onStart?(cluster: Cluster, settings: Settings): void;
}

/** The components whose address is the family's name, a space, and `name`. */
export interface Family {
  component(name: string, world: World): Component;
  /** `name` starts with a process's name, and a restart of that process loses it (`disk`: unless storage is kept). */
  readonly lifetime?: 'memory' | 'disk';
}

export type ActionHandlers = {
  readonly [Type in Action['type']]?: (action: Action & { readonly type: Type }, cluster: Cluster) => void;
};

/** The definitions of the kinds that a model installs. */
interface Schemas {
  /** The name of each kind's CustomResourceDefinition, in any release. */
  readonly names: ReadonlyMap<GroupKind, string>;
  /** With every version that the release serves. Undefined if it lacks the kind. */
  definition(kind: GroupKind, flux: string, scenario: Scenario): KubeObject | undefined;
  /** With the one version under which the model keeps the kind. */
  kept(kind: GroupKind, scenario: Scenario): KubeObject | undefined;
  /** A manifest that was written for one definition, if that is known, as it would be written for another. */
  convert(manifest: KubeObject, source: KubeObject | undefined, target: KubeObject): KubeObject;
}

/** One part of the modelled world. */
export interface Model {
  readonly processes?: readonly ProcessDefinition[];
  readonly families?: Readonly<Record<string, Family>>;
  readonly actions?: ActionHandlers;
  /** The CustomResourceDefinitions that come with a Flux release. */
  crds?(flux: string): readonly KubeObject[];
  readonly schemas?: Schemas;
  /** Its processes are users' own, which an upgrade of Flux leaves alone. */
  readonly isUsers?: boolean;
  /** A node runs each Pod, so that it becomes Ready and has a grace period. */
  readonly runsPods?: boolean;
  /** The creationTimestamp or deletionTimestamp that the write sets, if a design can tell it from any other. */
  timestamp?(
    cluster: Cluster,
    key: ObjectKey,
    write: { readonly verb: string },
    before: KubeObject | null,
  ): string | undefined;
  /** Whether nothing is meant to reconcile the object, so that it is not required to become Ready. */
  isStatic?(object: KubeObject, cluster: ClusterView): boolean;
  /** Runs once, before the processes start. */
  boot?(cluster: Cluster): void;
  /** Completes an object of `cluster.provides`, which exists and is Ready by then. */
  provide?(key: ObjectKey, cluster: Cluster): void;
  /** Runs before each write that reaches the store. */
  beforeWrite?(key: ObjectKey, cluster: Cluster): void;
  /** Adds to a fact's story. It runs before any `onFact`, so that a trace has it before what the fact sets off. */
  comment?(fact: Fact, cluster: Cluster): void;
  /** Follows every fact, in the step that notes it. */
  onFact?(fact: Fact, cluster: Cluster): void;
  /** A sentence for each part of a manifest that could change the outcome but is not modelled. The report names the object. */
  unmodelled?(manifest: KubeObject, world: World): readonly string[];
}
