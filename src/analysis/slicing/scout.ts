import { Budget } from '../../engine/budget.js';
import type { Collector } from '../../engine/checker.js';
import type { ClusterSystem } from '../cluster-system.js';
import type { Investigation } from '../investigation.js';

const STATES_FOR_SCOUTING = 5000;
/** After fewer, the full search is over in a moment too. */
const STATES_WORTH_STOPPING_FOR = 1000;

/**
 * Tries the faults at every point of one order, which finds most of what they can do to a user's controller at a small
 * part of the full search's cost. Says whether that is enough: it has broken the last of the user's own properties.
 */
export function scoutFaults(investigation: Investigation<ClusterSystem>, collector: Collector): boolean {
  const { system, checker, results } = investigation;
  const own = (system.extension.properties ?? []).filter(({ mode }) => mode !== 'sometimes');
  const known = system.scenario.known.map(({ property }) => property);
  const unbroken = (): string[] =>
    own
      .map(({ name }) => name)
      .filter((name) => known.includes(name) || !results.cases.some(({ finding }) => finding.property === name));
  const scouts = unbroken();
  const budget = new Budget({ ...checker.limits, maxStates: STATES_FOR_SCOUTING });
  investigation.prove(system.boot(), { budget, scouts, collector });
  if (budget.states < STATES_WORTH_STOPPING_FOR || scouts.length === 0 || unbroken().length > 0) return false;
  results.inconclusiveReasons.add(
    'the search stopped once each of your properties was violated; with --max-states it goes on',
  );
  results.bounds.orders = 'one order, with each fault at every point of it';
  return true;
}
