import { otherVersionOf } from '../kubernetes/builtin/api-versions.js';
import type { KubeObject } from '../kubernetes/object.js';
import { isWithin } from './releases.js';

/** Source: flux2 v2.2.0, cmd/flux/check.go, which asks for Kubernetes 1.26 or later. */
const NEEDS_1_26 = { from: '2.2.0' };

/** Whether no cluster that can run this release of Flux serves the built-in kind in that version. */
export function isGoneFor(flux: string, manifest: KubeObject): boolean {
  const servers = otherVersionOf(manifest);
  return servers === 'none' || (servers === 'up to 1.25' && isWithin(flux, NEEDS_1_26));
}
