import fc from 'fast-check';
import { expect, it } from 'vitest';
import { actionsFor, disturbed } from '../../properties/disturbances.js';
import { bundledScenarios } from '../../scripts/bundled-scenarios.js';
import { findingsOf, run } from './outcome.js';

const COUNT = Number(process.env.MUTATED_SCENARIOS ?? 6);
const seed = Number(process.env.MUTATED_SEED ?? 1);
const MOST_STATES = 40_000;

const ACTIONS = ['second-manager', 'hand-edit', 'drop-field', 'recreate', 'late-secret'];
const FAULTS = [{}, {}, {}, { apiError: 1 }, { restart: 1 }];

/** A bundled scenario with a user's action more, a step less, or a fault. */
function mutated([which, sort, action, dropped, fault]) {
  const all = bundledScenarios();
  const { name, load } = all[which % all.length];
  const scenario = load();
  const actions = actionsFor(ACTIONS[sort % ACTIONS.length], scenario);
  const added = actions.length > 0 ? [actions[action % actions.length]] : [];
  const kept = scenario.timeline.filter(
    (_, index) => index === 0 || index !== dropped % (2 * scenario.timeline.length),
  );
  const faults = { ...scenario.faults, ...FAULTS[fault % FAULTS.length] };
  return { ...scenario, name, faults, known: [], schedule: undefined, timeline: disturbed(kept, added) };
}

it('by default finds all that every order finds, on mutated scenarios', () => {
  const draws = fc.sample(fc.array(fc.noBias(fc.nat(9999)), { minLength: 5, maxLength: 5 }), { seed, numRuns: COUNT });
  const counts = { scenarios: draws.length, complete: 0, violated: 0, sameFindings: 0 };
  const missed = [];
  for (const draw of draws) {
    const scenario = mutated(draw);
    const all = run(scenario, 'check', { interruptions: 'all', maxStates: MOST_STATES });
    counts.complete += Number(all.complete);
    if (all.findings.length === 0) continue;
    counts.violated++;
    const byDefault = run(scenario, 'check');
    const lacking = findingsOf(all).filter((finding) => !findingsOf(byDefault).includes(finding));
    counts.sameFindings += Number(lacking.length === 0);
    if (lacking.length > 0) missed.push(`${scenario.name} ${draw}: ${byDefault.verdict}, without ${lacking}`);
  }
  console.info(counts);
  expect(missed).toEqual([]);
  expect(counts.violated).toBeGreaterThan(0);
}, 3_600_000);
