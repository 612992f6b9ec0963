import type { KubeObject } from '../../kubernetes/object.js';
import { behavioursIn } from '../common/process-settings.js';
import { FLUX_KINDS, isFluxKind } from '../kinds.js';
import { compareVersions } from '../releases.js';
import { BEHAVIOURS } from './behaviours.js';

/** False if the release is older than the manifest's kind or type. It then fails for that, whatever else is wrong. */
export function isSupported(flux: string, { apiVersion, kind, spec }: KubeObject): boolean {
  if (!isFluxKind(kind) || !apiVersion.startsWith(`${FLUX_KINDS[kind].group}/`)) return true;
  if (kind === 'HelmRepository' && spec?.type === 'oci') {
    return behavioursIn(BEHAVIOURS, flux).includes('ociHelmRepositories');
  }
  return compareVersions(flux, FLUX_KINDS[kind].since) >= 0;
}
