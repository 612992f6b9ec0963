import { fuzz, sameBoot } from '../../analysis/fuzzing.js';
import { Investigation } from '../../analysis/investigation.js';
import { type Analysis, type AnalysisOptions, DEFAULT_MAX_STATES, type RunMode } from '../../analysis/options.js';
import { ResultBuilder } from '../../analysis/result-builder.js';
import { Budget } from '../../engine/budget.js';
import type { Proof } from '../../engine/checker.js';
import { ALL_BROKEN } from '../../engine/errors.js';
import type { Property } from '../../engine/system.js';
import type { System } from './definition.js';
import { plainFinding } from './findings.js';
import { PlainSystem } from './system.js';

/** Packed states cost a twentieth of those with zones, so many more of them are allowed. */
const DEFAULT_MAX_PACKED_STATES = 100 * DEFAULT_MAX_STATES;
/** With timers, suspects are tried only when a search ends. So a short one comes first, and its findings come at once. */
const STATES_FOR_A_FIRST_LOOK = 10_000;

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
    const { maxStates = DEFAULT_MAX_STATES } = this.options;
    const maxPackedStates = this.options.maxStates ?? DEFAULT_MAX_PACKED_STATES;
    const prove = (states: number): Proof => {
      const budget = new Budget({ ...checker.limits, maxStates: states, maxPackedStates });
      return this.prove(system.boot, { budget, collector, startsTimeless: true });
    };
    const hasTimers = (): boolean => checker.fast.slots.all.some(({ kind }) => kind === 'timer');
    results.bounds.orders = 'every order of the steps of an instant, with each `may` event at any moment';
    const first = prove(Math.min(maxStates, STATES_FOR_A_FIRST_LOOK));
    const hasMore = first.limit === 'states' && maxStates > STATES_FOR_A_FIRST_LOOK && hasTimers();
    const isDecided = (): boolean => results.fails && system.properties.every((property) => this.isShown(property));
    let reasons: Iterable<string> = first.inconclusiveReasons;
    if (hasMore) reasons = isDecided() ? [ALL_BROKEN] : prove(maxStates).inconclusiveReasons;
    for (const reason of reasons) results.inconclusiveReasons.add(reason);
    results.bounds.plan = hasTimers()
      ? 'instants and zones, because there is a timer'
      : 'breadth first on packed states, because there are no timers';
  }

  private isShown(property: Property): boolean {
    return this.checker.happened.has(property) || this.results.has({ property, subject: this.system.definition.name });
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
