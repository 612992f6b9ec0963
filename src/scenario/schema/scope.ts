import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import type { SourceLocation } from '../../../model/world/scenario.js';
import type { Kinds } from '../kinds.js';
import type { Names } from '../names.js';

export interface LocatedManifest {
  readonly manifest: KubeObject;
  /** The manifest as kubectl reads it. */
  readonly sent: () => KubeObject;
  readonly location: SourceLocation | undefined;
}

/** What the schema needs to know about the one scenario that is being read or written. */
interface Scope {
  /** Paths start from here. */
  readonly folder?: string | undefined;
  /** Resolves names. Without it they stay as written. */
  readonly names?: Names;
  /** The files of manifests that have been read. */
  readonly files?: Map<string, LocatedManifest[]>;
  /** Collects where each object's manifest is first written. */
  readonly locations?: Map<ObjectKey, SourceLocation>;
  /** Tells the writer which kinds need their group. */
  readonly kinds?: Kinds;
}

// Zod passes no context to a schema, and building the schema anew for each file would be slow.
let current: Scope = {};

export const scope = (): Scope => current;

export function within<T>(given: Scope, run: () => T): T {
  current = given;
  try {
    return run();
  } finally {
    current = {};
  }
}
