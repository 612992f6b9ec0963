import type { Json, JsonObject } from '../../src/engine/json.js';
import type { KubeObject } from './object.js';

export type WriteRequest = {
  readonly verb: 'create' | 'update' | 'apply' | 'mergePatch' | 'jsonPatch' | 'strategicPatch' | 'delete';
  readonly name: string;
  readonly namespace?: string;
  /** The object, the patch, or DeleteOptions. */
  readonly body?: Json;
  readonly manager?: string;
  readonly force?: boolean;
  readonly dryRun?: boolean;
  /** Only a Namespace has `finalize`. */
  readonly subresource?: 'status' | 'scale' | 'finalize';
};

/** Everything that a write takes from outside. The values are opaque: they are only copied and compared. */
export interface Stamps {
  readonly uid: string;
  /** Used only if the write changes anything. */
  readonly resourceVersion: string;
  readonly now: string;
  /** For a creationTimestamp or a deletionTimestamp, in place of `now`. */
  readonly timestamp?: string;
  /** A node runs a Pod even if it names none. */
  readonly runsPods?: boolean;
  nextGeneration(current: number | undefined): number;
}

export interface WriteResult {
  readonly code: number;
  /** The object or a Status. */
  readonly body: JsonObject;
  readonly stored: KubeObject | null;
  readonly changed: boolean;
}
