import type { Searched } from '../engine/search/search.js';
import type { Ledger } from './ledger.js';
import type { Cause } from './root-cause.js';

/**
 * Says of the findings of the default order whether any order escapes them. An escape may rest on an idle timer firing
 * early, so it counts only if the phases are kept.
 */
export function markOccurrence(
  ledger: Ledger,
  concerns: (cause: Cause) => boolean,
  searched: Searched,
  keepingPhases: () => Searched,
): void {
  let precise: Searched | undefined;
  for (const entry of ledger.cases.filter(({ witness, finding }) => !witness.schedule && finding.occurs !== 'always')) {
    const { root } = entry.cause;
    if (searched.isInevitable(root)) ledger.amend(entry, { occurs: 'always' });
    else if (concerns(entry.cause) && !entry.finding.occurs) {
      precise ??= keepingPhases();
      if (!precise.limit) ledger.amend(entry, { occurs: precise.isInevitable(root) ? 'always' : 'in-some-orders' });
    }
  }
}
