import { Budget } from '../../src/engine/budget.js';
import { Instants } from '../../src/engine/search/instants.js';
import { Chains, movesIn } from '../../src/engine/search/reductions/chains.js';
import { search } from '../../src/engine/search/search.js';
import { MachineTables } from '../../src/engine/state/machine-table.js';
import { Runtime } from '../../src/engine/step/runtime.js';
import { Space } from '../../src/engine/step/space.js';

/** Shared, since XState would otherwise take most of the time. */
const tables = new MachineTables(false);

function prepared(system, { interruptions, hurries, isSpared, maxStates = 50_000, ...options }) {
  const runtime = new Runtime(system, { counters: 'ranks' }, tables);
  const level =
    interruptions === undefined ? undefined : { chains: new Chains(runtime, hurries), interruptions, isSpared };
  const precision = { reduce: true, keepPhases: false, passesLivelocks: false, mergesZones: false, level, ...options };
  return { runtime, precision, budget: new Budget({ maxStates }) };
}

/** One search, without the confirmation and the more precise searches that would make up for its mistakes. */
export function searched({ system, boot }, options = {}) {
  const { runtime, precision, budget } = prepared(system, options);
  const result = search(runtime, boot, budget, precision);
  if (result.limit && !('maxStates' in options)) throw result.limit;
  const suspected = [...new Set(result.suspects.map(({ property }) => property.name))].sort();
  return { ...result, suspected, runtime, states: budget.states, transitions: budget.transitions };
}

/** The parts of a search, and the state that the boot leaves. */
export function staged({ system, boot }, options = {}) {
  const { runtime, precision, budget } = prepared(system, options);
  const space = new Space(runtime);
  const start = space.take(space.empty, space.impose(0, 'boot', boot));
  return {
    runtime,
    space,
    budget,
    start,
    boot,
    instants: new Instants(space, budget, precision),
    read: (slot) => space.read(start.state, slot),
    offer: (label) => start.offers.find((offer) => offer.label.startsWith(label)),
    slot: (at) => space.slots.component(at).index,
  };
}

/** A move or a chain in short, as in "a0 a1 b0". */
export const told = (move) =>
  movesIn(move)
    .map(({ label }) => label.replace(': part ', ''))
    .join(' ');
