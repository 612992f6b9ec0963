import { describe, expect, it } from 'vitest';
import { parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';

const widget = (spec: string) => `{ apiVersion: example.com/v1, kind: Widget, metadata: { name: w }, spec: ${spec} }`;
const scenarioOf = (spec: string, set: string[] = []) =>
  parseScenario(
    `remotes: { git: { url: "https://git.example.com/a", files: { w.yaml: [${widget(spec)}] } } }
timeline: [{ apply: [${widget(spec)}] }, { patch: { object: Widget/w, merge: { spec: ${spec} } } }]`,
    { set },
  );

function specsIn({ timeline, remotes }) {
  const [apply, patch] = timeline.map(({ action }) => action);
  return { applied: apply.manifests[0].spec, patched: patch.merge.spec, inGit: remotes.git.files['w.yaml'][0].spec };
}

// As written, as kubectl 1.34 reads it, and as kustomize does if that differs.
const VALUES = [
  ['yes', true, 'yes'],
  ['Y', true, 'Y'],
  ['OFF', false, 'OFF'],
  ['n', false, 'n'],
  ['yEs', 'yEs'],
  ['"yes"', 'yes'],
  ['!!str on', 'on'],
  ['0644', 420],
  ['-010', -8],
  ['0o17', 15],
  ['089', 89],
  ['0X1f', 31],
  ['0b101', 5],
  ['1_000', 1000],
  ['1_0.5e1', 105],
  ['.5', 0.5],
  ['"0644"', '0644'],
  ['"0X1f"', '0X1f'],
  ['"1_0e1"', '1_0e1'],
  ['"1:30"', '1:30'],
  ['1234e567', '1234e567'],
  ['0xfffffffffffffffff', '0xfffffffffffffffff'],
  ['1.2.3', '1.2.3'],
  ['_1', '_1'],
];

describe.each(VALUES)('the value %s', (...[written, sent, built = sent]) => {
  const scenario = scenarioOf(`{ a: ${written}, list: [${written}] }`);
  const spec = (value) => ({ a: value, list: [value] });
  const expected = { applied: spec(sent), patched: spec(sent), inGit: spec(built) };

  it('is read as kubectl reads it in a step, and as kustomize does in a remote', () => {
    expect(specsIn(scenario)).toEqual(expected);
  });

  it('is saved and read back the same', () => {
    expect(specsIn(parseScenario(saveScenario(scenario)))).toEqual(expected);
  });
});

it('reads keys as kubectl does, and saves those that were quoted', () => {
  const scenario = scenarioOf('{ on: a, 010: b, "no": c }');
  for (const each of [scenario, parseScenario(saveScenario(scenario))]) {
    expect(specsIn(each).applied).toEqual({ true: 'a', 8: 'b', no: 'c' });
  }
});

it('follows aliases and merge keys', () => {
  expect(specsIn(scenarioOf('{ a: &a { b: &b off }, c: { <<: *a }, d: *b }')).applied).toEqual({
    a: { b: false },
    c: { b: false },
    d: false,
  });
});

it('reads a value of --set likewise', () => {
  expect(specsIn(scenarioOf('{ a: no }', ['timeline.0.apply.0.spec.b=yes'])).applied).toEqual({ a: false, b: true });
});
