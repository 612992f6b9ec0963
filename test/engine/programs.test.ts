import { describe, expect, it } from 'vitest';
import { Budget } from '../../src/engine/budget.js';
import { simulation } from '../../src/engine/checker.js';
import { counterexample } from '../../src/engine/run/counterexample.js';
import { violationKey } from '../../src/engine/violation.js';
import { programs, systemOf } from './programs.js';
import { searched } from './searched.js';
import { forAll } from './seeded.js';

const suspected = (program, options, isCompared = (_) => true) => {
  const { suspects } = searched(systemOf(program), { passesLivelocks: true, ...options });
  return [...new Set(suspects.filter(isCompared).map(violationKey))].sort();
};

describe('on random programs, the same states are reached, last and are complained of', () => {
  // Workers that wake each other can be cut in each lap, which takes the search without reductions past its level.
  it.each([
    [{ workers: 3 }, {}],
    [{ workers: 3 }, { interruptions: 0 }],
    [{ workers: 3, lines: 4, without: ['wake'] }, { interruptions: 1 }],
    [{ looping: true }, {}],
    [{ timed: true }, {}],
    [{ timed: true, without: ['wake'] }, { interruptions: 1 }],
    [{ timed: true }, { keepPhases: true }],
  ])('with reductions and without: %o %o', (shape, options) => {
    forAll(programs(shape), (program) =>
      expect(suspected(program, options)).toEqual(suspected(program, { ...options, reduce: false })),
    );
  });

  it('in every order and with enough interruptions', () => {
    // A chain does not wait with a step that comes last.
    forAll(programs({ workers: 3, without: ['last', 'wake'] }), (program) =>
      expect(suspected(program, { interruptions: 9 })).toEqual(suspected(program, {})),
    );
  });

  it('whether or not the search starts as if there were no time', () => {
    const isOfPlainMachines = ({ property }) => ['lasts', 'complaint'].includes(property.name);
    forAll(programs({ fused: true, looping: true }), (program) =>
      expect(suspected(program, { startsTimeless: true }, isOfPlainMachines)).toEqual(
        suspected(program, {}, isOfPlainMachines),
      ),
    );
  });
});

it.each([{}, { reduce: false, interruptions: 1 }, { startsTimeless: true }])(
  'the schedule of each suspect shows it, where no timer is idle: %o',
  (options) => {
    const isShown = (program) => {
      const { system, boot } = systemOf(program);
      const { suspects, runtime } = searched({ system, boot }, { passesLivelocks: true, ...options });
      for (const suspect of suspects) {
        const { violations, strayed } = counterexample(simulation(runtime, new Budget()), boot, suspect.schedule());
        expect([strayed, violations.map(violationKey).includes(violationKey(suspect))]).toEqual([false, true]);
      }
    };
    forAll(programs({ fused: true, looping: true }), isShown, { share: 0.5 });
  },
);
