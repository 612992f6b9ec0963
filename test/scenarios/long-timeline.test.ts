import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isFact } from '../../model/runtime/facts.js';
import { ClusterSystem } from '../../src/analysis/cluster-system.js';
import { Checker } from '../../src/engine/checker.js';
import { parseScenario } from '../../src/scenario/load.js';
import { run } from './outcome.js';

const MAP = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'default' } };

/** A patch for each timing, which writes its own index. */
const patches = (timings, ...others) =>
  parseScenario({
    timeline: [
      { at: '0s', apply: [MAP, ...others] },
      ...timings.map((timing, index) => ({
        ...timing,
        patch: { object: 'ConfigMap/default/a', merge: { data: { n: String(index) } } },
      })),
    ],
  });

function defaultRun(scenario) {
  const system = new ClusterSystem(scenario);
  return new Checker(system, {}).run(system.boot()).run;
}

/** Each patch that was made, as its second and its index. */
const writesIn = ({ instants }) =>
  instants.flatMap(({ at, steps }) =>
    steps
      .flatMap(({ move }) => move.facts)
      .flatMap((fact) => (isFact(fact, 'write') && fact.after?.data ? [[at / 1000, Number(fact.after.data.n)]] : [])),
  );

it('takes each step at its time, and those of one time in the order written', () => {
  const times = fc.array(fc.option(fc.integer({ min: 0, max: 4 }), { nil: undefined }), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(times, fc.boolean(), (drawn, sorts) => {
      const seconds = sorts ? drawn.toSorted() : drawn;
      const expected = seconds.map((_, index) => [seconds.slice(0, index + 1).findLast(Number.isInteger) ?? 0, index]);
      const scenario = patches(seconds.map((at) => (at === undefined ? {} : { at: `${at}s` })));
      expect(writesIn(defaultRun(scenario))).toEqual(expected.sort(([a], [b]) => a - b));
    }),
    { seed: 1, numRuns: 25 },
  );
});

it('counts `until` from the beginning, and runs what follows a repeating step once', () => {
  const scenario = patches([
    { at: '5s' },
    { at: '10s', every: '10s', until: '30s' },
    {},
    { at: '25s' },
    { at: '35s' },
    { at: '45s' },
  ]);
  expect(writesIn(defaultRun(scenario)).join(' ')).toBe('5,0 10,1 10,2 20,1 25,3 30,1 35,4 45,5');
});

it('keeps one timer for a timeline of any length', () => {
  const { instants } = defaultRun(patches(Array.from({ length: 100 }, (_, index) => ({ at: `${index + 1}m` }))));
  expect(Math.max(...instants.map(({ from }) => from.timers.length))).toBe(1);
});

it('searches many steps of one time without trying their timers in every order', () => {
  const source = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'HelmRepository',
    metadata: { name: 'charts', namespace: 'default' },
    spec: { interval: '100h', url: 'https://charts.example.com' },
  };
  expect(run(patches(Array(60).fill({ at: '1m' }), source), 'check').verdict).toBe('holds');
});
