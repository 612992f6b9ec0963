// A reduction that stops working changes no verdict, so it shows only in the number of states.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import * as controllers from './controllers.js';
import { programs, systemOf } from './programs.js';
import { searched } from './searched.js';

const FAMILIES = {
  programs: [programs({ workers: 4, lines: 4, without: ['wake'] }), systemOf, 25],
  'timed programs': [programs({ workers: 3, timed: true, without: ['wake'] }), systemOf, 20],
  controllers: [controllers.designs({ count: 3, calls: 4 }), (design) => controllers.systemOf(design, () => {}), 12],
  'timed controllers': [controllers.designs({ timed: true }), (design) => controllers.systemOf(design, () => {}), 8],
};

// Each ceiling is about 2% above what the search takes. Lower it when the search gets better.
it.each([
  ['programs', undefined, 1360],
  ['programs', 0, 960],
  ['programs', 1, 2000],
  ['timed programs', undefined, 1450],
  ['timed programs', 1, 785],
  ['controllers', undefined, 16000],
  ['controllers', 0, 366],
  ['controllers', 2, 6380],
  ['timed controllers', undefined, 2850],
  ['timed controllers', 1, 1455],
])('seeded %s with %s interruptions take at most %i states', (family, interruptions, ceiling) => {
  const [arbitrary, build, numRuns] = FAMILIES[family];
  const drawn = fc.sample(fc.noBias(arbitrary), { seed: 1, numRuns });
  const states = drawn.map((each) => searched(build(each), { interruptions, mergesZones: true }).states);
  expect(states.reduce((sum, each) => sum + each)).toBeLessThanOrEqual(ceiling);
});
