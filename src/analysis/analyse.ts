import type { Scenario } from '../../model/world/scenario.js';
import { Budget } from '../engine/budget.js';
import { simulation } from '../engine/checker.js';
import { follow } from '../engine/run/follow.js';
import { Runtime } from '../engine/step/runtime.js';
import type { Result } from '../report/report.js';
import { maskingErrors } from '../secrets/masker.js';
import { ChangeJudge, inMode } from './change/investigate-change.js';
import { ClusterInvestigation } from './cluster-investigation.js';
import { ClusterSystem, type Extension } from './cluster-system.js';
import { expectationsIn, isExpect, withoutExpects } from './expectations.js';
import { doubtGuessedCharts } from './findings/guessed-charts.js';
import { lookBehindKnown } from './findings/known.js';
import { suggestSettings } from './findings/suggest-settings.js';
import type { Analysis, AnalysisOptions, RunMode } from './options.js';

/** `expect` describes the one run that `replay` makes of the scenario as written. So that run is made for it. */
function judgeExpects({ system, checker, results }: ClusterInvestigation, given: Scenario): void {
  if (!given.timeline.some(isExpect)) return;
  if (given.changedBy) {
    results.notes.add(`the expect steps were not judged, because ${given.changedBy} changed the scenario`);
    return;
  }
  const written = new ClusterSystem(given, system.extension);
  const runtime = new Runtime(written, { counters: 'real' }, checker.fast.slots.tables);
  const simulated = simulation(runtime, new Budget(checker.limits));
  const { run } = follow(simulated, written.boot(), given.schedule);
  results.expectations = expectationsIn(run, given.timeline);
}

/** Checks, replays or fuzzes a scenario, to which `extension` adds users' code. */
export function analyse(
  given: Scenario,
  mode: RunMode,
  options: AnalysisOptions = {},
  extension?: Extension,
): Analysis {
  const scenario = mode === 'replay' ? given : withoutExpects(given);
  return maskingErrors(given, () => {
    const { change } = scenario;
    const { investigation, explore } = change
      ? new ChangeJudge({ ...scenario, change }, mode, options, extension).prepare()
      : inMode(new ClusterInvestigation(new ClusterSystem(scenario, extension), mode, options), mode);
    const { results, system } = investigation;
    results.checked = scenario.repository?.checked;
    const result = investigation.run(() => {
      explore();
      lookBehindKnown(investigation);
      doubtGuessedCharts(investigation);
      if (scenario.repository && results.fails) results.suggestedSettings = suggestSettings(investigation);
      if (mode !== 'replay') judgeExpects(investigation, given);
    });
    const properties = system.properties.map(({ name }) => name);
    const first = results.first;
    if (!first) return { result, properties };
    const { timeline, counterexample } = first;
    const isRepeatable = JSON.stringify(timeline) === JSON.stringify(system.scenario.timeline);
    // A saved scenario has only the change's flags, under which its base would seem to have the failure too.
    const judged = scenario.repository?.change?.controllers ? { change: undefined } : {};
    const reproduction = { ...system.scenario, ...judged, timeline, schedule: counterexample.schedule, disturb: [] };
    const { unbuilt, checker } = investigation;
    const replay = (edited: Scenario, timeout?: number): Result =>
      analyse(edited, 'replay', { remedies: false, timeout }, extension).result;
    const rebuilding = { scenario, deadline: checker.limits.deadline, replay };
    const rebuilt = async (): Promise<Result> =>
      (await import('./remedies/edits/rebuild.js')).withRebuiltCures(result, unbuilt, rebuilding);
    return {
      result,
      ...(unbuilt.length > 0 && { rebuilt }),
      properties,
      reproduction,
      schedule: isRepeatable ? (counterexample.schedule ?? { prefix: [] }) : undefined,
    };
  });
}
