import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, it } from 'vitest';
import { renderSarif } from '../../src/report/sarif.js';
import { finding, hostile, report, result, varied } from './html-example.js';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const runOf = (one) => JSON.parse(renderSarif(one)).runs[0];

it('validates against the schema', () => {
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const outside = report(result({ findings: [finding({ location: { file: '/else where/a.yaml', line: 1 } })] }));
  const repeated = report(...[1, 2].map(() => result({ notes: ['The same.', 'The same.'] })));
  for (const one of [varied, hostile, outside, repeated, report()]) {
    expect(validate(JSON.parse(renderSarif(one))) || validate.errors).toBe(true);
  }
});

it('points at the manifest, and suppresses what is known', () => {
  const { results, tool } = runOf(varied);
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'apps/my%20web.yaml' },
    region: { startLine: 12 },
  });
  expect(
    results.map(({ ruleIndex, level, suppressions }) => [
      tool.driver.rules[ruleIndex].id,
      level,
      Boolean(suppressions),
    ]),
  ).toEqual([
    ['eventually-ready', 'error', false],
    ['settles', 'note', true],
    ['expect', 'error', false],
    ['eventually-ready', 'error', false],
  ]);
});

it('warns of a check that did not finish', () => {
  expect(runOf(varied).invocations[0].toolExecutionNotifications).toMatchObject([
    { level: 'warning', message: { text: 'large is inconclusive. Out of time.' } },
  ]);
});

it('keeps escapes and links as text', () => {
  expect(renderSarif(hostile).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(runOf(hostile).results[0].message.text).toContain('\\[a\\](1)');
});
