import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { behavioursIn } from '../../model/flux/common/process-settings.js';
import { bundledScenarios } from '../../scripts/bundled-scenarios.js';
import { behaviourModules } from '../../scripts/flux-modules.js';
import { loadScenario } from '../../src/scenario/load.js';
import { findingsOf, run } from './outcome.js';

const tables = [...(await behaviourModules()).values()].map(({ BEHAVIOURS }) => BEHAVIOURS);
const activeIn = ({ flux }) => new Set(tables.flatMap((table) => behavioursIn(table, flux)));

function outcomeOf(scenario) {
  const result = run(scenario, 'replay');
  return JSON.stringify([findingsOf(result), result.expectations.failed.map(({ time }) => time)]);
}

// A behaviour that leaves nothing stuck, such as a new wording, is shown by the expectations of a scenario in releases/.
const RELEASES = join(import.meta.dirname, 'releases');
const unbundled = readdirSync(RELEASES).map((name) => ({
  name,
  load: () => loadScenario(join(RELEASES, name)),
  twins: [],
}));

it.each(unbundled)('$name meets its expectations', ({ load }) => {
  expect(run(load(), 'replay').expectations.failed).toEqual([]);
});

const runs = [...unbundled, ...bundledScenarios()].flatMap(({ load, twins }) => {
  const versions = [load(), ...twins.map((twin) => twin.load())];
  const sets = versions.map(activeIn);
  const differing = new Set(sets.flatMap((set) => [...set].filter((name) => !sets.every((other) => other.has(name)))));
  return versions.map((scenario, index) => ({ scenario, active: sets[index], differing, isTwin: index > 0 }));
});

it.each([...new Set(tables.flatMap((table) => Object.keys(table)))])(
  '%s changes the result of some scenario',
  (name) => {
    // Most are found at once, in a scenario whose twin is on the release that brings or ends them.
    const distance = ({ differing, isTwin }) => (differing.has(name) ? differing.size : 1000 + Number(isTwin));
    const candidates = runs.filter(({ active }) => active.has(name)).sort((a, b) => distance(a) - distance(b));
    const changed = candidates.find((candidate) => {
      candidate.outcome ??= outcomeOf(candidate.scenario);
      return outcomeOf({ ...candidate.scenario, without: [name] }) !== candidate.outcome;
    });
    expect(changed).toBeDefined();
  },
);

it('names the source of each behaviour', () => {
  const unsourced = tables
    .flatMap((table) => Object.entries(table))
    .filter(([, { source }]) => !/^\S+ \S*v\d+\.\d+\.\d+\S* \S+/.test(source));
  expect(unsourced).toEqual([]);
});
