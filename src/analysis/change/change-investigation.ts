import { displayKey, type ObjectKey } from '../../../model/kubernetes/object.js';
import type { Run } from '../../engine/run/simulation.js';
import type { Violation } from '../../engine/violation.js';
import { misspellingsIn } from '../../scenario/misspellings.js';
import { allManifests } from '../../scenario/scenario-manifests.js';
import { ClusterInvestigation } from '../cluster-investigation.js';
import type { AnalysisOptions, RunMode } from '../options.js';
import type { RootCause } from '../result-builder.js';
import type { BeforeAndAfter } from './before-and-after.js';
import { baseOf } from './narrow.js';

/** An investigation in which only the failures that the change brings count. */
export class ChangeInvestigation extends ClusterInvestigation {
  constructor(
    { system, scenario }: BeforeAndAfter,
    private readonly isBrought: (cause: RootCause, run: Run) => boolean,
    mode: RunMode,
    options: AnalysisOptions,
  ) {
    super(system, mode, options);
    for (const old of allManifests(baseOf(scenario)).flatMap(misspellingsIn))
      this.results.inconclusiveReasons.delete(old);
  }

  protected override causesIn(run: Run, violations: readonly Violation[]): RootCause[] {
    return super.causesIn(run, violations).filter((cause) => this.isBrought(cause, run));
  }

  /** Says of each old failure that is a finding why it is one. */
  explainWaiting(waiting: (cause: RootCause) => readonly ObjectKey[]): void {
    for (const entry of [...this.results.cases]) {
      const names = waiting(entry.cause).map(displayKey).join(', ');
      const explanation = `${entry.finding.explanation} The base has this failure, and the change leaves ${names} stuck as well.`;
      if (names) this.results.amend(entry, { explanation });
    }
  }
}
