import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../src/scenario/input-error.js';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { folderWith } from '../cli/folder.js';
import { BASE, withSteps } from './samples.js';

function errorOf(read: () => unknown) {
  try {
    read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  return undefined;
}
const errorIn = (text: unknown) => errorOf(() => parseScenario(text, { file: 's.yaml' }));

it.each([
  ['{ at: 1m, restrat: source-controller }', 'unknown key "restrat"; did you mean "restart"?'],
  ['{ at: 5 minutes, restart: source-controller }', '"5 minutes" is not a duration'],
  ['{ at: 5, restart: source-controller }', '"5" is not a duration'],
  ['{ at: -1s, restart: source-controller }', '"-1s" is not a duration'],
  ['{ at: 2h..1h, restart: source-controller }', 'the window ends before it starts'],
  ['{ every: 0s, restart: source-controller }', 'must be at least 1ms'],
  ['{ until: 1h, restart: source-controller }', 'ends only a step with "every"'],
  ['{ at: 2h, until: 1h, stall: { kind: Secret } }', 'is before "at"'],
  ['{ at: 1m }', 'needs an action'],
  ['{ restart: source-controller, upgrade: 2.1.0 }', 'has both "restart" and "upgrade"'],
  ['{ restart: sorce-controller }', 'did you mean "source-controller"?'],
  ['{ delete: HelmRepository/infra/chart }', 'did you mean "HelmRepository/infra/charts"?'],
  ['{ delete: HelmRepository/charts }', 'did you mean "HelmRepository/infra/charts"?'],
  ['{ delete: HelmRepositry/infra/charts }', 'unknown kind "HelmRepositry"; did you mean "HelmRepository"?'],
  ['{ delete: charts }', 'is not Kind/namespace/name'],
  ['{ setRemote: { remote: chart, down: true } }', 'unknown remote "chart"; did you mean "charts"?'],
  ['{ upgrade: 0.3 }', 'unknown Flux release "0.3"'],
  ['{ upgrade: 2.0.9 }', 'that series has'],
  ['{ apply: [nowhere.yaml] }', 'nowhere.yaml: no such file'],
  ['{ apply: [{ apiVersion: v1, kind: Secret, metadata: {} }] }', 'metadata.name: is missing'],
  ['{ patch: { object: Secret/infra/auth } }', 'needs either "merge" or "json"'],
  ['{ patch: { object: Secret/infra/auth, json: [{ op: remove, path: data }] } }', 'must be a JSON pointer'],
  ['{ expect: { object: Secret/infra/auth, exists: true, reason: Why } }', 'cannot be used with "exists"'],
  ['{ expect: { object: Secret/infra/auth, field: type } }', 'needs "equals" or "absent"'],
  ['{ expect: { object: Secret/infra/auth, field: "data[", absent: true } }', 'must be a JSONPath'],
  ['{ at: 1m, at: 2m }', 'the key "at" appears twice'],
  ['{ at: 1m', 'not valid YAML'],
  ['*nothing', 'unknown anchor'],
  ['&self [*self]', 'unknown anchor'],
  ['{ apply: {{ .Values.manifests }} }', 'unrendered template'],
])('names the line and cause of %s', (step, cause) => {
  expect(errorIn(withSteps(step))).toMatchObject({ file: 's.yaml', line: 15, cause: expect.stringContaining(cause) });
});

it.each([
  ['properties: { eventualy-ready: false }', 'did you mean "eventually-ready"?'],
  ['properties: { recovers-within: soon }', 'is not a duration'],
  ['properties: { settles: 5m }', 'must be true or false'],
  ['faults: { restarts: 1 }', 'did you mean "restart"?'],
  ['faults: { restart: -1 }', 'must be a whole number'],
  ['disturb: [late-secrets]', 'did you mean "late-secret"?'],
  ['assume: [anything]', 'unknown assumption'],
  ['cluster: { profile: gke-autopilot }', 'expected one of: upstream, eks, k3s'],
  ['known: [{ property: settles, object: Secret/infra/other }]', 'unknown object'],
  ['controllers: { helm-controller: { args: [--max-retry-delay, 5] } }', '"5" is not a duration'],
  ['controllers: { helm-controller: { args: [--watch-configs-label-selector=a b] } }', 'is not a label selector'],
  ['modules: [absent.ts]', 'no such file'],
])('names the line and cause of %s', (line, cause) => {
  expect(errorIn(`${BASE}${line}\n`)).toMatchObject({ line: 15, cause: expect.stringContaining(cause) });
});

it.each([
  [BASE.replace('interval: 5m', 'interval:\u00a05m'), 14, 'no-break space'],
  [`${BASE}        \u00a0\u00a0suspend: true\n`, 15, 'no-break space'],
  [BASE.replace('charts.example', 'charts.exmaple'), 6, 'no source reads it, but one reads "charts.example.com"'],
  [BASE.replace('.com,', '.com/stable,').replace('.com,', '.com/stabel/redis,'), 6, '"charts.example.com/stabel"'],
])('refuses a slip that would silently change the scenario (%#)', (text, line, cause) => {
  expect(errorIn(text)).toMatchObject({ line, cause: expect.stringContaining(cause) });
});

it.each([
  '"hunter2\\q"',
  '*hunter2',
  '@hunter2',
  '|hunter2',
  '"a" hunter2',
  'a: hunter2',
  '[hunter2',
  '"hunter2',
  '!hunter2!x y',
])('does not quote the broken Secret value %s', (value) => {
  const step = `apply:\n      apiVersion: v1\n      kind: Secret\n      metadata: { name: a }\n      stringData:\n        password: ${value}`;
  const { message } = errorIn(withSteps(step)) ?? {};
  expect(message).toMatch(/^s\.yaml:20: not valid YAML/);
  expect(message).not.toContain('hunter2');
});

it.each([
  [`\`\`\`yaml\n${BASE}\`\`\`\n`, 'remove the Markdown fence'],
  [BASE.replace(': ', ':\u00a0'), 'no-break space'],
  [`<<<<<<< HEAD\n${BASE}`, 'merge conflict'],
])('names what pasting or merging left behind (%#)', (text, cause) => {
  expect(errorIn(text)).toMatchObject({ line: 1, cause: expect.stringContaining(cause) });
});

it('refuses files that are missing, empty, binary, too large or no scenario', () => {
  const folder = folderWith({ empty: '# nothing', binary: Buffer.from([31, 139, 8, 0, 0]), large: '', other: 'a: 1' });
  truncateSync(join(folder, 'large'), 17 * 1024 * 1024);
  const causes = ['absent', 'empty', 'binary', 'large', 'other'].map(
    (name) => errorOf(() => loadScenario(join(folder, name)))?.cause.split(':')[0],
  );
  expect(causes).toEqual([
    'no such file or folder',
    'the scenario is empty',
    'is not a text file',
    'is larger than the limit of 16 MiB',
    'is not a scenario',
  ]);
});

it('refuses deep nesting, however it is built', () => {
  const chain = Array.from({ length: 300 }, (_, at) => `k${at + 1}: &a${at + 1} [*a${at}]`);
  const cycle: Record<string, unknown> = configuration();
  cycle.data = cycle;
  for (const input of [
    '['.repeat(1e6),
    '- '.repeat(1e5),
    `k: &a0 x\n${chain.join('\n')}`,
    { timeline: [{ apply: [cycle] }] },
  ]) {
    expect(errorIn(input)?.cause).toContain('nested deeper than the limit');
  }
  function configuration() {
    return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } };
  }
});

it('refuses an alias bomb, and takes thousands of honest aliases', () => {
  const levels = Array.from({ length: 12 }, (_, at) => `k${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`);
  expect(errorIn(`k: &a0 x\n${levels.join('\n')}`)?.cause).toContain('aliases expand to more than the limit');
  const many = withSteps('&step { restart: source-controller }', ...Array(2000).fill('*step'));
  expect(parseScenario(many).timeline).toHaveLength(2003);
});

it('either reads a mangled scenario or names a line', () => {
  const piece = fc.constantFrom(
    '',
    '\n',
    ':',
    '[',
    '{',
    '}',
    '- ',
    '"',
    '*',
    '&',
    '\t',
    'null',
    '1',
    '? ',
    '---\n',
    '<<: ',
  );
  const edit = fc.record({ at: fc.nat(BASE.length), length: fc.nat(30), piece });
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (rest, one) => rest.slice(0, one.at) + one.piece + rest.slice(one.at + one.length),
        BASE,
      );
      const error = errorIn(text);
      if (error) expect(error.line).toBeGreaterThan(0);
    }),
    { seed: 1, numRuns: 400 },
  );
});
