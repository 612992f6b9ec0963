import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { JSON_SCHEMAS } from '../../scripts/json-schemas.js';
import { findScenarios } from '../../src/scenario/find-scenarios.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { readYaml } from '../../src/scenario/read-yaml.js';
import { saveScenario } from '../../src/scenario/save.js';
import { BASE, withSteps } from './samples.js';

const ajv = new Ajv({ allowUnionTypes: true });
const scenarioSchema = JSON_SCHEMAS['scenario.schema.json'];
const [isScenario, isSettings] = [scenarioSchema, JSON_SCHEMAS['settings.schema.json']].map((it) => ajv.compile(it));
const errorsIn = (text: string, isValid = isScenario) => (isValid(readYaml(text)[0].value) ? [] : isValid.errors);

it.each(['scenarios', 'test/cases/released'])('accepts each scenario in %s', (folder) => {
  const files = findScenarios(folder);
  expect(files.length).toBeGreaterThanOrEqual(5);
  for (const file of files) expect(errorsIn(readFileSync(file, 'utf8')), file).toEqual([]);
});

it('accepts what --save writes', () => {
  expect(errorsIn(saveScenario(loadScenario('scenarios/healthy-installation.yaml')))).toEqual([]);
});

it.each([true, false, '5m'])('takes recovers-within: %s, as the reader does', (value) => {
  const text = `${BASE}properties: { recovers-within: ${value} }`;
  expect(errorsIn(text)).toEqual([]);
  expect(parseScenario(text).properties).toEqual({ 'recovers-within': value === '5m' ? 300_000 : value });
});

it.each([
  ['an unknown key', `${BASE}fault: { restart: 1 }`],
  ['an unknown fault', `${BASE}faults: { restarts: 1 }`],
  ['an unknown profile', `${BASE}cluster: { profile: gke }`],
  ['a duration for a property that takes none', `${BASE}properties: { settles: 5m }`],
  ['an unknown action', withSteps('{ remove: HelmRepository/infra/charts }')],
  ['a time without a unit', withSteps('{ at: 5, restart: source-controller }')],
  ['an action that lacks a key', withSteps('{ issueToken: { remote: charts } }')],
])('refuses %s, as the reader does', (_, text) => {
  expect(errorsIn(text)).not.toEqual([]);
  expect(() => parseScenario(text)).toThrow(/^line \d+: /);
});

it('accepts the stuckcheck.yaml of the docs, and refuses a timeline there', () => {
  const [, settings] = /## stuckcheck\.yaml.*?```yaml\n(.*?)```/s.exec(readFileSync('docs/gitops.md', 'utf8'));
  expect(errorsIn(settings, isSettings)).toEqual([]);
  expect(errorsIn(`${settings}timeline: []`, isSettings)).not.toEqual([]);
});

it('describes each key and each action, for editors to show', () => {
  const { apiVersion, kind, ...keys } = scenarioSchema.properties;
  const entries = Object.entries({ ...keys, ...keys.timeline.items.properties });
  expect(entries.map(([key]) => key)).toEqual(expect.arrayContaining(['remotes', 'at', 'apply']));
  expect(entries.filter(([, { description }]) => !description)).toEqual([]);
});
