import { expect, it } from 'vitest';
import { bundledScenarios } from '../../scripts/bundled-scenarios.js';
import { findingsOf, run } from './outcome.js';

const bundled = bundledScenarios();

it('gives every stuck scenario a twin', () => {
  expect(
    bundled.filter(({ load, twins }) => load().known.length > 0 && twins.length === 0).map(({ name }) => name),
  ).toEqual([]);
});

it.each(bundled.flatMap(({ name, twins }) => twins.map((twin) => ({ name, ...twin }))))(
  '$name holds with $flags',
  ({ load }) => {
    const result = run(load(), 'check');
    expect(findingsOf(result)).toEqual([]);
    expect(result.verdict).toBe('holds');
  },
);
