import { Budget } from '../engine/budget.js';
import type { ProofOptions } from '../engine/prove.js';
import type { Investigation } from './investigation.js';

const STATES_FOR_SCOUTING = 5000;
/** After fewer, the full search is over in a moment too. */
const STATES_WORTH_STOPPING_FOR = 1000;

/**
 * Tries the faults at every point of one order, which finds most of what they can do to a user's controller at a small
 * part of the full search's cost. Says whether that is enough: it has broken the last of the user's own properties.
 */
export function scoutFaults(investigation: Investigation, hooks: Pick<ProofOptions, 'counts' | 'onWitness'>): boolean {
  const { system, prover, ledger, options } = investigation;
  const { extension, maxStates, reduce = true, shard } = options;
  const hasFaults = Object.values(system.scenario.faults).some(Boolean);
  if (!extension || !hasFaults || !reduce || maxStates !== undefined || shard?.index) return false;
  const own = (extension.properties?.(system.world) ?? []).filter(({ mode }) => mode !== 'sometimes');
  const known = system.scenario.known.map(({ property }) => property);
  const unbroken = (): string[] =>
    own
      .map(({ name }) => name)
      .filter((name) => known.includes(name) || !ledger.cases.some(({ finding }) => finding.property === name));
  const scouts = unbroken();
  const budget = new Budget({ ...prover.limits, maxStates: STATES_FOR_SCOUTING });
  prover.prove(system.boot(), { budget, reduce, scouts, known: ledger.shown, ...hooks });
  ledger.stats.states += budget.states;
  ledger.stats.transitions += budget.transitions;
  if (budget.states < STATES_WORTH_STOPPING_FOR || scouts.length === 0 || unbroken().length > 0) return false;
  ledger.doubts.add('the search stopped once each of your properties was violated; with --max-states it goes on');
  return true;
}
