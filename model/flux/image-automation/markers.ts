import type { KubeObject } from '../../kubernetes/object.js';
import type { Files } from '../../remotes/content.js';

/** A comment such as `# {"$imagepolicy": "flux-system:app:tag"}` in a real repository. */
export type Marker = {
  readonly file: string;
  /** `namespace:name`. */
  readonly policy: string;
  /** The tag that the marked field has. */
  readonly tag: string;
};

/** Builds lose their comments, so a commit of a real repository carries its markers in a file of their own. */
const FILE = '.prebuilt/image-markers';

export function markersFile(markers: readonly Marker[]): Files {
  const holder = { apiVersion: 'stuckcheck/v1', kind: 'ImageMarkers', metadata: { name: 'markers' }, markers };
  return markers.length > 0 ? { [FILE]: [holder as KubeObject] } : {};
}

export const markersIn = (files: Files): readonly Marker[] => (files[FILE]?.[0]?.markers ?? []) as readonly Marker[];
