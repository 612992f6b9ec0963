import type { Dossier, Picture } from '../picture.js';
import { droppedFields } from './dropped-fields.js';
import { staleArtifact, stalePackage } from './stale-content.js';
import type { Suspect } from './suspect.js';

/** One example of each sort makes the point, and the second stands in if the first can't be rebuilt. */
const MOST_OF_A_SORT = 2;

/**
 * What would leave no trace but in Git, and whose preconditions the evidence shows. Each is reported, as undecided, only
 * if the models do get stuck so on the cluster's release.
 */
export function possibleTroubles(picture: Picture): Suspect[] {
  const sorts: ((picture: Picture, dossier: Dossier) => Suspect | undefined)[] = [
    ...droppedFields,
    stalePackage,
    staleArtifact,
  ];
  return sorts.flatMap((find) => {
    const found: Suspect[] = [];
    for (const dossier of picture.dossiers.values()) {
      const suspect = find(picture, dossier);
      if (suspect && found.push({ ...suspect, tentative: true, speculative: true }) === MOST_OF_A_SORT) break;
    }
    return found;
  });
}
