import type { ObjectKey } from '../kubernetes/object.js';

type Location = { readonly file: string; readonly line: number };
type Flags = Readonly<Record<string, { readonly args: readonly string[] }>>;

/** A part of a repository's scenario. */
export interface Extent {
  /** For each build that is cut down: the manifests that stay, by their keys as written. */
  readonly builds: Readonly<Record<ObjectKey, readonly ObjectKey[]>>;
  /** What the part only waits for, and takes for Ready. */
  readonly provides: readonly ObjectKey[];
}

/** A build that fails in the base. */
export interface BrokenBuild {
  readonly object: ObjectKey;
  readonly error: string;
  readonly isMended: boolean;
}

/** A fault that no run can show, such as a new manifest that nothing applies. */
export interface EvidentFault {
  readonly property: string;
  /** An object's name in reports, or a path. */
  readonly object: string;
  readonly explanation: string;
  readonly location?: Location;
}

/** What the two commits show of a change, before anything is run. */
export interface ChangeFacts {
  readonly base: string;
  readonly creates: readonly ObjectKey[];
  readonly updates: readonly ObjectKey[];
  readonly removes: readonly ObjectKey[];
  /** Whether it can make any difference to the cluster. */
  readonly hasEffect: boolean;
  /** The objects through which the changed manifests reach the cluster. */
  readonly carriers: readonly ObjectKey[];
  /** What is searched: the changed objects, and all that they need. */
  readonly near?: Extent;
  /** What is run in the default order: that, and what lies around it. Absent for the whole cluster. */
  readonly around?: Extent;
  /** The controllers' flags in the base, if the change alters them. */
  readonly controllers?: Flags;
  readonly brokenBuilds: readonly BrokenBuild[];
  readonly faults: readonly EvidentFault[];
}

/** What reading a repository showed. */
export interface RepositoryFacts {
  readonly checked: {
    readonly objects: number;
    readonly files: number;
    readonly unreached: readonly { readonly file: string; readonly because: string }[];
  };
  /** Those of the scenario's assumptions that are unlikely to hide a fault. */
  readonly routine: readonly string[];
  readonly change?: ChangeFacts;
}
