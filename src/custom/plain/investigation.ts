import { Investigation } from '../../analysis/investigation.js';
import { type Analysis, type AnalysisOptions, DEFAULT_MAX_STATES, type RunMode } from '../../analysis/options.js';
import { ResultBuilder } from '../../analysis/result-builder.js';
import { Budget } from '../../engine/budget.js';
import { searchPacked } from '../../engine/search/packed/packed-search.js';
import type { System } from './definition.js';
import { plainFinding } from './findings.js';
import { PlainSystem } from './system.js';

/** Packed states cost a twentieth of the general search's, so many more of them are allowed. */
const DEFAULT_MAX_PACKED_STATES = 100 * DEFAULT_MAX_STATES;

class PlainInvestigation extends Investigation<PlainSystem> {
  readonly collector = this.collecting((counterexample, cause) => ({
    counterexample,
    cause,
    finding: plainFinding(this.system, counterexample.run, cause.root),
  }));

  constructor(system: PlainSystem, mode: RunMode, options: AnalysisOptions) {
    super(system, new ResultBuilder({ name: system.definition.name, mode, flux: null }, system.properties), options);
    Object.assign(this.results.bounds, {
      orders: 'random orders, delays and `may` events',
      time: 'steps take no time',
    });
  }

  check(): void {
    const { system, checker, results, collector } = this;
    const budgetOf = (states: number): Budget =>
      new Budget({ ...checker.limits, maxStates: this.options.maxStates ?? states });
    results.bounds.orders = 'every order of the steps of an instant, with each `may` event at any moment';
    const budget = budgetOf(DEFAULT_MAX_PACKED_STATES);
    const packed = searchPacked(checker.fast, system.boot, Object.keys(system.definition.components), budget);
    if (!packed) {
      results.bounds.plan = 'the general search, because there is a timer, a `must` event or a property of whole runs';
      const { inconclusiveReasons } = this.prove(system.boot, { budget: budgetOf(DEFAULT_MAX_STATES), collector });
      for (const reason of inconclusiveReasons) results.inconclusiveReasons.add(reason);
      return;
    }
    results.bounds.plan = 'breadth first on packed states, because there are only `may` events and invariants';
    results.countWork(budget);
    results.countJudged(packed.judged);
    for (const schedule of packed.schedules) {
      const counterexample = checker.confirm(system.boot, schedule);
      if (counterexample.violations.length === 0)
        results.inconclusiveReasons.add('a suspected violation could not be confirmed');
      collector.add(counterexample);
    }
    if (packed.limit) results.inconclusiveReasons.add(checker.describe(packed.limit));
  }
}

/** As `analyse`, for a system of plain machines. */
export async function analysePlain(definition: System, mode: RunMode, options: AnalysisOptions): Promise<Analysis> {
  // Loading fast-check would add a fifth to a short check.
  const fuzzing = mode === 'fuzz' ? await import('../../analysis/fuzzing.js') : undefined;
  const investigation = new PlainInvestigation(new PlainSystem(definition), mode, options);
  const { system, collector, results } = investigation;
  const offered = Object.values(definition.components).flatMap(({ may = [] }) => may).length;
  const events = offered && Math.min(Math.max(2 * offered, 16), 60);
  const explore = {
    check: () => investigation.check(),
    replay: () => investigation.replay(system.boot, collector),
    fuzz: () => fuzzing?.fuzz(investigation, system.boot, fuzzing.sameBoot(system.boot, events, collector)),
  };
  const result = investigation.run(explore[mode]);
  const { first } = results;
  return {
    result,
    properties: system.properties.map(({ name }) => name),
    schedule: first && (first.counterexample.schedule ?? { prefix: [] }),
  };
}
