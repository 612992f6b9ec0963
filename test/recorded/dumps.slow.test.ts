import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { loadScenario } from '../../src/scenario/load.js';
import { readDumps, truthOf } from '../flux-live/cures/dumps.js';
import { diagnosed, isOnTrack, isRight } from '../flux-live/cures/score.js';

const STUCK = 'test/flux-live/stuck';
const DUMPS = readDumps('test/recorded/dumps.json.gz');
/** In these, `flux get all` does not show what is at fault. */
const NOT_IN_TABLE = [
  'chart-mistyped',
  'drift-fight',
  'two-owners',
  'workload-key-renamed',
  'workload-waits-for-dependant',
];
/** Only an event names what drifts. */
const NOT_IN_FILES = ['drift-fight'];

it('has a dump of each stuck cluster, with no value of a Secret', () => {
  expect(DUMPS.map(({ name }) => `${name}.yaml`).sort()).toEqual(readdirSync(STUCK).sort());
  expect(JSON.stringify(DUMPS)).not.toMatch(new RegExp(`plum-tree|${btoa('plum-tree')}`));
});

describe.for(DUMPS.map((dump) => [dump.name, dump] as const))('%s', ([name, dump]) => {
  const truth = truthOf(loadScenario(`${STUCK}/${name}.yaml`));

  it('gets its cause first from what --cluster collects', () => {
    const result = diagnosed(dump, 'cluster', false);
    expect(isRight(truth, result), JSON.stringify(result.diagnosis?.cases)).toBe(true);
  });

  it.for([
    ['files', NOT_IN_FILES],
    ['table', NOT_IN_TABLE],
  ] as const)('is traced to what is at fault from the %s, if that shows it', ([form, hidden]) => {
    const result = diagnosed(dump, form, false);
    expect(isOnTrack(truth, result), JSON.stringify(result.diagnosis?.cases)).toBe(!hidden.includes(name));
  });
});
