import type { Searched } from '../../engine/search/search.js';
import type { ResultBuilder, RootCause } from '../result-builder.js';

/**
 * Says of the findings of the default order whether any order escapes them. An escape may rest on an idle timer firing
 * early, so it counts only if the phases are kept.
 */
export function markOccurrence(
  results: ResultBuilder,
  concerns: (cause: RootCause) => boolean,
  searched: Searched,
  keepingPhases: () => Searched,
): void {
  let precise: Searched | undefined;
  for (const entry of results.cases.filter(
    ({ counterexample, finding }) => !counterexample.schedule && finding.occurs !== 'always',
  )) {
    const { root } = entry.cause;
    if (searched.isInevitable(root)) results.amend(entry, { occurs: 'always' });
    else if (concerns(entry.cause) && !entry.finding.occurs) {
      precise ??= keepingPhases();
      if (!precise.limit) results.amend(entry, { occurs: precise.isInevitable(root) ? 'always' : 'in-some-orders' });
    }
  }
}
