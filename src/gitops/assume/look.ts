import type { KubeObject, ObjectKey } from '../../../model/kubernetes/object.js';
import type { Files } from '../../../model/remotes/content.js';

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

/** What came of the charts of one commit. */
export interface Charts {
  readonly looks: readonly Look[];
  /** What the models read, as files of the commit. `slim` leaves out an object's bulk. */
  files(slim: (object: KubeObject) => KubeObject): Files;
  readonly assumptions: readonly { readonly sentence: string; readonly releases: readonly ObjectKey[] }[];
  /** With any, the verdict is never `holds`, whatever the change is. */
  readonly unchecked: readonly string[];
}
