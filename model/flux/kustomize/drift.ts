// Source: fluxcd/pkg ssa/v0.8.0 and ssa/v0.76.1 ssa/manager_diff.go.
import { jsonEqual } from '../../../src/engine/json.js';
import type { KubeObject } from '../../kubernetes/object.js';

/** Whether a dry run's answer differs from the live object. Ownership, finalizers and status are not compared. */
export function hasDrifted(live: KubeObject, dryRun: KubeObject, metadataRemovalIsNoDrift: boolean): boolean {
  const metadataDrifted = (['labels', 'annotations'] as const).some((map) => {
    const [before = {}, after = {}] = [live.metadata[map], dryRun.metadata[map]];
    if (!metadataRemovalIsNoDrift) return !jsonEqual(before, after);
    return Object.entries(after).some(([key, value]) => value !== '' && before[key] !== value);
  });
  const ignored = { apiVersion: undefined, metadata: undefined, status: undefined };
  return metadataDrifted || !jsonEqual({ ...live, ...ignored }, { ...dryRun, ...ignored });
}
