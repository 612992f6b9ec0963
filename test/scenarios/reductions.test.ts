import { expect, it } from 'vitest';
import { bundledScenarios } from '../../scripts/bundled-scenarios.js';
import { findingsOf, run } from './outcome.js';

const SMALL_ENOUGH = Number(process.env.UNREDUCED_STATES ?? 3000);

it('gives the same findings without reductions, on each bundled scenario that is small enough', () => {
  const compared = [];
  for (const { name, load } of bundledScenarios()) {
    const unreduced = run(load(), 'check', { reduce: false, maxStates: SMALL_ENOUGH });
    if (!unreduced.complete) continue;
    compared.push(name);
    expect(findingsOf(run(load(), 'check')), name).toEqual(findingsOf(unreduced));
  }
  console.info(`${compared.length} scenarios compared`);
  expect(compared.length).toBeGreaterThan(20);
}, 3_600_000);
