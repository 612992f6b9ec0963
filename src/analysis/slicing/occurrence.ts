import type { Searched } from '../../engine/search/search.js';
import type { ResultBuilder, RootCause } from '../result-builder.js';

/** Says of the findings of the default order whether any order escapes them. */
export class Occurrences {
  /** The number of interruptions up to which no order escapes. */
  private readonly inevitable = new Map<RootCause, number>();

  constructor(private readonly results: ResultBuilder) {}

  /** An escape may rest on an idle timer firing early, so it counts only if the phases are kept. */
  mark(
    interruptions: number,
    concerns: (cause: RootCause) => boolean,
    searched: Pick<Searched, 'isInevitable'>,
    keepingPhases: () => Searched,
  ): void {
    const { results, inevitable } = this;
    let precise: Searched | undefined;
    for (const entry of results.cases.filter(({ counterexample }) => !counterexample.schedule)) {
      const { cause, finding } = entry;
      if ((inevitable.get(cause) ?? -1) >= interruptions) continue;
      let isInevitable = searched.isInevitable(cause.root);
      if (!isInevitable) {
        if (!concerns(cause) || finding.occurs === 'in-some-orders') continue;
        precise ??= keepingPhases();
        if (precise.limit) continue;
        isInevitable = precise.isInevitable(cause.root);
      }
      if (isInevitable) inevitable.set(cause, interruptions);
      results.amend(entry, { occurs: isInevitable ? 'always' : 'in-some-orders' });
    }
  }
}
