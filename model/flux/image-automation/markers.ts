import type { JsonObject } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';
import { asList } from '../../kubernetes/plain-data.js';
import type { Files } from '../../remotes/content.js';
import { textAt } from '../kinds/references.js';
import { cleanPath } from '../source/tree.js';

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

/** Builds lose their folders too, so another file lists each `update.path` that the commit lacks. */
const MISSING = '.prebuilt/missing-update-paths';

function carrying(file: string, kind: string, fields: JsonObject): Files {
  return { [file]: [{ apiVersion: 'stuckcheck/v1', kind, metadata: { name: 'markers' }, ...fields }] };
}

export const markersFile = (markers: readonly Marker[]): Files =>
  markers.length > 0 ? carrying(FILE, 'ImageMarkers', { markers }) : {};

export const missingPathsFile = (paths: readonly string[]): Files =>
  paths.length > 0 ? carrying(MISSING, 'MissingPaths', { paths }) : {};

export const missingPathsIn = (files: Files) => asList(files[MISSING]?.[0]?.paths);

export const markersIn = (files: Files): readonly Marker[] => (files[FILE]?.[0]?.markers ?? []) as readonly Marker[];

export const updatePathOf = ({ spec }: KubeObject): string => cleanPath(textAt(spec, 'update', 'path'));
