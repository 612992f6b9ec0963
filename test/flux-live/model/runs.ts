import type { Scenario } from '../../../model/world/scenario.js';
import { ClusterSystem } from '../../../src/analysis/cluster-system.js';
import { Budget } from '../../../src/engine/budget.js';
import { simulation } from '../../../src/engine/checker.js';
import { follow } from '../../../src/engine/run/follow.js';
import { type Perturbation, perturb } from '../../../src/engine/run/perturb.js';
import type { Run } from '../../../src/engine/run/simulation.js';
import { Runtime } from '../../../src/engine/step/runtime.js';

export const TIME_LIMIT = 60_000;
const IN_ORDER: Perturbation = { faults: [], mishaps: [], orders: [], delays: [], ranking: 0, lateness: [] };

/** A sample of the other orders that `check` tries: some sorts of step lag, or an idle timer has drifted. */
export const OTHER_ORDERS: readonly Perturbation[] = [
  ...[1, 2, 3, 4, 5, 6].map((ranking) => ({ ...IN_ORDER, ranking })),
  ...[0, 1, 2, 3].map((skip) => ({ ...IN_ORDER, delays: [0, 1, 2, 3].map((choice) => ({ skip, choice })) })),
];

/** One run of the model, in the default order unless another is given. */
export function runOf(scenario: Scenario, order?: Perturbation): Run {
  const system = new ClusterSystem(scenario);
  const simulated = simulation(
    new Runtime(system, { counters: 'real' }),
    new Budget({ deadline: performance.now() + TIME_LIMIT }),
  );
  return (order ? perturb(simulated, system.boot(), order) : follow(simulated, system.boot())).run;
}
