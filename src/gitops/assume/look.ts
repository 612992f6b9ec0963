import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';

/** What came of looking into an object that makes others, such as a Kustomization or a HelmRelease. */
export interface Look {
  readonly into: ObjectKey;
  /** The files that were read for it, as reports name them. */
  readonly files?: readonly string[];
  /** What it was seen to make, if no Kustomization applies that: the objects of a chart. */
  readonly makes?: readonly KubeObject[];
  /** Why some or all of it was not seen. That is inconclusive on a cold start, and if a change touches it. */
  readonly gaps?: readonly string[];
  /** Whether the part that was not seen could create the object. Without this, it creates nothing. */
  readonly mayMake?: (key: ObjectKey) => boolean;
}
