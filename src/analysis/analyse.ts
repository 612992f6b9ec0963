import type { Scenario } from '../../model/world/scenario.js';
import { LimitReached } from '../engine/errors.js';
import type { Result } from '../report/report.js';
import { maskingErrors } from '../secrets/masker.js';
import { checkScenario } from './check-scenario.js';
import type { Case } from './findings.js';
import { fuzzScenario } from './fuzz-scenario.js';
import { Investigation } from './investigation.js';
import { limitKnown } from './known.js';
import type { AnalysisOptions } from './options.js';
import { remediesFor } from './remedies.js';

export interface Analysis {
  readonly result: Result;
  readonly properties: readonly string[];
  /** The first finding, as a scenario that `replay` reproduces. */
  readonly reproduction?: Scenario;
}

/** `expect` describes one run. It stays only where the next step follows it, and is not judged there. */
function forManyRuns(scenario: Scenario): Scenario {
  const { timeline } = scenario;
  const isFollowed = (index: number): boolean => index + 1 < timeline.length && timeline[index + 1]?.at === undefined;
  const kept = timeline.filter(({ action }, index) => action.type !== 'expect' || isFollowed(index));
  return { ...scenario, timeline: kept, schedule: undefined };
}

function replayScenario(investigation: Investigation): void {
  const { system, prover, ledger } = investigation;
  const { timeline, schedule } = system.scenario;
  const witness = prover.confirm(system.boot(), schedule);
  if (witness.strayed)
    ledger.remarks.add('the saved schedule does not fit this run, which went on in the default order');
  ledger.checkExpectations(witness.run);
  ledger.stats.transitions = witness.run.instants.reduce((sum, { steps }) => sum + steps.length, 0);
  investigation.add({ witness, timeline });
}

function reproductionOf(scenario: Scenario, { timeline, witness }: Case): Scenario {
  return { ...scenario, timeline, schedule: witness.schedule, disturb: [] };
}

function untilLimit(work: () => void, onLimit: (limit: LimitReached) => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    onLimit(error);
  }
}

export function analyse(given: Scenario, mode: 'check' | 'replay' | 'fuzz', options: AnalysisOptions = {}): Analysis {
  return maskingErrors(given, () => analysisOf(given, mode, options));
}

function analysisOf(given: Scenario, mode: 'check' | 'replay' | 'fuzz', options: AnalysisOptions): Analysis {
  const scenario = mode === 'replay' ? given : forManyRuns(given);
  const investigation = new Investigation(scenario, mode, options);
  const { system, prover, ledger } = investigation;
  untilLimit(
    () => {
      ({ check: checkScenario, replay: replayScenario, fuzz: fuzzScenario })[mode](investigation);
      if (mode !== 'check' && investigation.suspectsRestlessness) investigation.runWithoutRepeats();
      limitKnown(investigation);
    },
    (limit) => ledger.doubts.add(prover.describe(limit)),
  );
  options.onResult?.(ledger.result(true), true);
  untilLimit(
    () => {
      for (const entry of options.remedies === false ? [] : [...ledger.cases]) {
        options.onProgress?.(`trying remedies for ${entry.finding.object}`);
        ledger.amend(entry, { remedies: remediesFor(entry, system, prover) });
      }
    },
    ({ message }) => ledger.remarks.add(`not all remedies were tried: ${message}`),
  );
  const result = ledger.result(true);
  const [first] = result.findings;
  const shown = ledger.cases.find(
    ({ finding }) => finding.property === first?.property && finding.object === first.object,
  );
  const properties = system.properties.map(({ name }) => name);
  return { result, properties, reproduction: shown && reproductionOf(scenario, shown) };
}
