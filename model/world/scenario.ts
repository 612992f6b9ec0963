import type { Schedule } from '../../src/engine/schedule.js';
import type { GroupKind, ObjectKey } from '../kubernetes/object.js';
import type { Action, Manifests, RemoteAuth } from './action.js';
import type { InjectedFault, ProcessSpec } from './programs.js';
import type { RepositoryFacts } from './repository.js';

export type SourceLocation = { readonly file: string; readonly line: number };

export type TimelineStep = {
  /** Absent: the step follows the one before it. */
  readonly at?: number;
  /** The end of a window that starts at `at`. */
  readonly latest?: number;
  readonly every?: number;
  readonly until?: number;
  /** The server must refuse the step, with this text. */
  readonly refused?: string;
  readonly action: Action;
  readonly location?: SourceLocation;
};

/** A layer of an OCI artifact. One that is a tarball holds the remote's files, or its chart. */
export type Layer = { readonly mediaType: string; readonly tarball?: boolean };

export type RemoteSpec = {
  readonly url: string;
  readonly auth: RemoteAuth;
  /** No credential may push to it. */
  readonly readOnly?: boolean;
  /** Chart, then version, then what it installs. */
  readonly charts?: Readonly<Record<string, Readonly<Record<string, Manifests>>>>;
  readonly tags?: readonly string[];
  /** All the branches, tags and commits of a Git repository. Without it, any is taken to exist. */
  readonly refs?: readonly string[];
  readonly layers?: readonly Layer[];
  readonly files?: Readonly<Record<string, Manifests>>;
};

export const FAULT_KINDS = ['restart', 'apiError', 'slowCall', 'stall', 'staleList', 'outage', 'pause'] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];
/** `any` is a budget that every kind can draw on. */
export type FaultBudgets = { readonly [kind in FaultKind | 'any']?: number };

export const DISTURBANCES = [
  'late-secret',
  'periodic-replace',
  'second-manager',
  'hand-edit',
  'drop-field',
  'recreate',
] as const;
export type Disturbance = (typeof DISTURBANCES)[number];

/** A scenario once it is read and validated: names resolved, defaults filled in, durations in milliseconds. */
/** Where a repository's working tree has what it builds, so that a finding can point at the line to edit. */
export interface Provenance {
  /** `by` is the object that applies it. */
  readonly objects: ReadonlyMap<ObjectKey, { readonly location: SourceLocation; readonly by?: ObjectKey }>;
  /** The files that each build reads. */
  readonly files: ReadonlyMap<ObjectKey, readonly string[]>;
}

export interface Scenario {
  readonly name: string;
  readonly description?: string;
  readonly source?: string;
  readonly file?: string;
  readonly flux: string;
  /** The release that its manifests were written for, if that is another. They are then converted. */
  readonly writtenFor?: string;
  /** The option that made it differ from what was written, such as `--set`. */
  readonly changedBy?: string;
  readonly cluster: {
    readonly profile: 'upstream' | 'eks' | 'k3s';
    readonly rollout: number;
    /** Whether a Service of type LoadBalancer gets an address. Absent: it does, as an assumption. */
    readonly loadBalancers?: boolean;
    /** What exists without being in the timeline. */
    readonly provides: { readonly objects: readonly ObjectKey[]; readonly kinds: readonly GroupKind[] };
  };
  readonly controllers: Readonly<Record<string, { readonly args: readonly string[] }>>;
  readonly assume: readonly string[];
  /** Behaviours switched off, for the tests that show each one to matter. No file can set it. */
  readonly without?: readonly string[];
  readonly remotes: Readonly<Record<string, RemoteSpec>>;
  readonly timeline: readonly TimelineStep[];
  readonly faults: FaultBudgets;
  readonly disturb: readonly Disturbance[];
  /** Switched on, off, or set to a duration. */
  readonly properties: Readonly<Record<string, boolean | number>>;
  readonly known: readonly { readonly property: string; readonly object?: ObjectKey }[];
  /** Absolute paths of modules that export controllers or properties. */
  readonly modules?: readonly string[];
  /** Real programs, which run in place of the models' controllers. */
  readonly processes?: readonly ProcessSpec[];
  /** How long they must do nothing new before the next step is taken. */
  readonly quiet?: number;
  /** The faults of a saved finding in them, which `replay` injects. */
  readonly inject?: readonly InjectedFault[];
  /** The order and timing of a saved finding, which `replay` follows. */
  readonly schedule?: Schedule;
  /** Where each object's manifest is written. */
  readonly locations?: ReadonlyMap<ObjectKey, SourceLocation>;
  readonly provenance?: Provenance;
  /** The CustomResourceDefinitions that a HelmRelease's opaque chart is taken to bring, like a chart's `crds/`. */
  readonly chartCrds?: Readonly<Record<ObjectKey, Manifests>>;
  /** The CustomResourceDefinitions of Flux's kinds that a repository has, by the release that they are of. */
  readonly fluxCrds?: Readonly<Record<string, Manifests>>;
  /** The kinds that the server lacks: a repository does not install their controller, or nothing could make their CRD. */
  readonly absentKinds?: readonly GroupKind[];
  /** The objects that a change moves, each with the Kustomization that applies it afterwards. */
  readonly moved?: Readonly<Record<ObjectKey, ObjectKey>>;
  /** With `--base`: when the change is committed, and the objects that it touches. Only new failures count. */
  readonly change?: { readonly at: number; readonly alters: readonly ObjectKey[] };
  /** What reading a repository showed. */
  readonly repository?: RepositoryFacts;
  /** What was taken for granted in compiling a repository, each in a sentence. */
  readonly assumptions?: readonly string[];
  /** Parts of a repository that could not be built, each in a sentence. With any, the verdict is never `holds`. */
  readonly unchecked?: readonly string[];
}
