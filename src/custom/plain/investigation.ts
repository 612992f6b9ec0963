import { fuzz, sameBoot } from '../../analysis/fuzzing.js';
import { Investigation } from '../../analysis/investigation.js';
import { type Analysis, type AnalysisOptions, DEFAULT_MAX_STATES, type RunMode } from '../../analysis/options.js';
import { ResultBuilder } from '../../analysis/result-builder.js';
import { Budget } from '../../engine/budget.js';
import type { System } from './definition.js';
import { plainFinding } from './findings.js';
import { PlainSystem } from './system.js';

/** Packed states cost a twentieth of those with zones, so many more of them are allowed. */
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
    const { maxStates } = this.options;
    const budget = new Budget({
      ...checker.limits,
      maxStates: maxStates ?? DEFAULT_MAX_STATES,
      maxPackedStates: maxStates ?? DEFAULT_MAX_PACKED_STATES,
    });
    results.bounds.orders = 'every order of the steps of an instant, with each `may` event at any moment';
    const { inconclusiveReasons } = this.prove(system.boot, { budget, collector, startsTimeless: true });
    for (const reason of inconclusiveReasons) results.inconclusiveReasons.add(reason);
    results.bounds.plan = checker.fast.slots.all.some(({ kind }) => kind === 'timer')
      ? 'instants and zones, because there is a timer'
      : 'breadth first on packed states, because there are no timers';
  }
}

/** As `analyse`, for a system of plain machines. */
export function analysePlain(definition: System, mode: RunMode, options: AnalysisOptions): Analysis {
  const investigation = new PlainInvestigation(new PlainSystem(definition), mode, options);
  const { system, collector, results } = investigation;
  const offered = Object.values(definition.components).flatMap(({ may = [] }) => may).length;
  const events = offered && Math.min(Math.max(2 * offered, 16), 60);
  const explore = {
    check: () => investigation.check(),
    replay: () => investigation.replay(system.boot, collector),
    fuzz: () => fuzz(investigation, system.boot, sameBoot(system.boot, events, collector)),
  };
  const result = investigation.run(explore[mode]);
  const { first } = results;
  return {
    result,
    properties: system.properties.map(({ name }) => name),
    schedule: first && (first.counterexample.schedule ?? { prefix: [] }),
  };
}
