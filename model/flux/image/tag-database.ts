import type { Address, View } from '../../../src/engine/system.js';
import { readCell } from '../../runtime/cell.js';

/** The tags of an image, or `assumed` for a registry that the scenario does not describe. */
export type Tags = readonly string[] | 'assumed';

/** The name of an ImageRepository in `cluster.provides`, which is never scanned. */
export const PROVIDED_IMAGE = 'provided';

export const tagsAddress = (canonicalName: string): Address => `image-tags image-reflector-controller ${canonicalName}`;

/** The database is on the controller's disk, and is keyed by image, not by object. */
export function storedTags(view: View, canonicalName: string | undefined): Tags {
  if (canonicalName === PROVIDED_IMAGE) return 'assumed';
  return (canonicalName && readCell<Tags>(view, tagsAddress(canonicalName))) || [];
}
