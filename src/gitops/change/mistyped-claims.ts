import { displayKey, keyOf, objectKey } from '../../../model/kubernetes/object.js';
import { podOf, volumesOf } from '../../../model/kubernetes/workloads/needs.js';
import { isWorkload } from '../../../model/kubernetes/workloads/rollout.js';
import type { EvidentFault } from '../../../model/world/repository.js';
import { valueAt } from '../../engine/json.js';
import type { Survey } from '../assume/survey.js';
import type { Difference } from './difference.js';
import { justMissed, newFaults } from './slips.js';

const CLAIM = 'PersistentVolumeClaim';

/** A claim that no manifest creates is taken to be made some other way, unless one nearly has its name. */
function mistypedIn({ all }: Survey): EvidentFault[] {
  const claims = all.map(({ manifest }) => manifest).filter(({ kind }) => kind === CLAIM);
  return all.flatMap(({ manifest, location }) => {
    const { namespace } = manifest.metadata;
    const volumes = claims.length > 0 && isWorkload(manifest) ? volumesOf(podOf(manifest)) : [];
    return volumes.flatMap((volume) => {
      const name = valueAt(volume, 'persistentVolumeClaim', 'claimName');
      if (typeof name !== 'string') return [];
      const names = claims.flatMap(({ metadata }) => (metadata.namespace === namespace ? [metadata.name] : []));
      const meant = justMissed(name, names);
      if (!meant) return [];
      const object = displayKey(keyOf(manifest));
      const explanation = `${object} mounts ${displayKey(objectKey(CLAIM, namespace, name))}, which nothing creates, so its pods stay Pending. Did you mean ${meant}?`;
      return [{ property: 'eventually-ready', object, explanation, location }];
    });
  });
}

export const newlyMistypedClaims = (difference: Difference): EvidentFault[] => newFaults(difference, mistypedIn);
