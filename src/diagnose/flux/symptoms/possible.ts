import type { ClusterEvidence, ObjectEvidence } from '../../read/cluster-evidence.js';
import type { Symptom } from '../../symptoms/symptom.js';
import { droppedFields } from './dropped-fields.js';
import { staleArtifact, stalePackage } from './stale-content.js';

/** One example of each sort is enough. The second is there in case the first can't be rebuilt. */
const MOST_OF_A_SORT = 2;

/**
 * Faults that leave every object Ready, and for which the dump shows the conditions that they need. Each is reported,
 * as undecided, only if the models get stuck that way on the cluster's release.
 */
export function possibleSymptoms(cluster: ClusterEvidence): Symptom[] {
  const sorts: ((cluster: ClusterEvidence, evidence: ObjectEvidence) => Symptom | undefined)[] = [
    ...droppedFields,
    stalePackage,
    staleArtifact,
  ];
  return sorts.flatMap((find) => {
    const found: Symptom[] = [];
    for (const evidence of cluster.objects.values()) {
      const symptom = find(cluster, evidence);
      if (symptom && found.push({ ...symptom, tentative: true, speculative: true }) === MOST_OF_A_SORT) break;
    }
    return found;
  });
}
