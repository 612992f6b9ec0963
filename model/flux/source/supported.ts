import type { KubeObject } from '../../kubernetes/object.js';
import { fluxKindOf } from '../kinds.js';
import { isWithin } from '../releases.js';
import { BEHAVIOURS } from './behaviours.js';

/** False if the release is older than the manifest's kind or type. It then fails for that, whatever else is wrong. */
export function isSupported(flux: string, manifest: KubeObject): boolean {
  const kind = fluxKindOf(manifest);
  const isOci = kind?.kind === 'HelmRepository' && manifest.spec?.type === 'oci';
  return isWithin(flux, isOci ? BEHAVIOURS.ociHelmRepositories : { from: kind?.since });
}
