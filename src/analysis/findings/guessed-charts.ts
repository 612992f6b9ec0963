import { guessedReleases, mayComeOfGuess } from '../../../model/flux/helm/rendering.js';
import { displayKey } from '../../../model/kubernetes/object.js';
import { STAND_IN } from '../../secrets/masker.js';
import type { ClusterInvestigation } from '../cluster-investigation.js';

const OF_OBJECTS = ['settles', 'converges-to-source'];

/** A failure among objects that were rendered without all their values is no finding. It makes the result inconclusive. */
export function doubtGuessedCharts({ results, system: { world } }: ClusterInvestigation): void {
  for (const entry of results.cases.filter(({ finding }) => !finding.known)) {
    const { root } = entry.cause;
    const named = entry.finding.explanation.split(/[.,]?(?:\s|$)/);
    const isDoubted =
      root.property.name === 'eventually-ready'
        ? mayComeOfGuess(world, root.subject, String(root.detail), STAND_IN)
        : OF_OBJECTS.includes(root.property.name) &&
          guessedReleases(world).some((key) => named.includes(displayKey(key)));
    if (!isDoubted) continue;
    results.cases.splice(results.cases.indexOf(entry), 1);
    results.inconclusiveReasons.add(`${entry.finding.explanation} Values that cannot be seen may mend that.`);
  }
}
