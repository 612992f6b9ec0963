// The files in v1/ are what stuckcheck/v1 was released with. They never change: the code has to keep up with them.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { stuckcheck } from './command.js';

const REPORT = 'test/cli/v1/report.json';
const frozen = JSON.parse(readFileSync(REPORT, 'utf8'));

/** Each key's path and type. The keys of `bounds`, and what a step's changes hold, are data. */
function shapeOf(value: unknown, path = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => shapeOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [`${path}: ${value === null ? 'null' : typeof value}`];
  if (/\.(bounds|owners|fields\[\])$/.test(path)) return [`${path}: object`];
  return Object.entries(value).flatMap(([key, entry]) => shapeOf(entry, `${path}.${key}`));
}

it('finds the same in a v1 scenario, and reports it with every key that v1 had', async () => {
  const { status, stdout } = await stuckcheck(['replay', 'test/cli/v1/scenario.yaml', '--format', 'json']);
  const report = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(report.results).toMatchObject([
    {
      name: 'frozen-v1',
      flux: '2.0.0',
      verdict: 'violated',
      findings: [{ property: 'eventually-ready', object: 'HelmRepository/infra/charts', known: true }],
      expectations: frozen.results[0].expectations,
    },
  ]);
  expect(shapeOf(report)).toEqual(expect.arrayContaining([...new Set(shapeOf(frozen))]));
});

it('reads a v1 report, and writes it again unchanged or in any format', async () => {
  expect(JSON.parse((await stuckcheck(['merge', REPORT, '--format', 'json'])).stdout)).toEqual(frozen);
  for (const format of ['text', 'junit', 'sarif', 'html']) {
    const { status, stdout } = await stuckcheck(['merge', REPORT, '--format', format]);
    expect(stdout, format).toContain('HelmRepository/infra/charts');
    expect(status).toBe(0);
  }
});
