import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { validateXML } from 'xmllint-wasm';
import { renderJunit } from '../../src/report/junit.js';
import { hostile, report, varied } from './html-example.js';

const schema = (name) =>
  readFileSync(createRequire(import.meta.url).resolve(`mocha-junit-reporter/test/resources/${name}`), 'utf8');

it.each(['JUnit.xsd', 'jenkins-junit.xsd'])('validates against %s', async (name) => {
  const xml = [varied, hostile, report()].map((one, index) => ({
    fileName: `${index}.xml`,
    contents: renderJunit(one),
  }));
  expect(await validateXML({ xml, schema: [schema(name)] })).toMatchObject({ valid: true, errors: [] });
});

it('fails a case for each new finding and failed expectation, and does not pass an undecided check', () => {
  const counts = [
    ...renderJunit(varied).matchAll(/<testsuite name="(\w+).*tests="(\d)" failures="(\d)" errors="(\d)"/g),
  ];
  expect(counts.map((match) => match.slice(1).join(' '))).toEqual([
    'example 2 1 0',
    'healthy 1 0 0',
    'large 1 0 1',
    'story 2 1 0',
    'pasted 1 1 0',
  ]);
});

it('says where the manifest is, and keeps escapes as text', () => {
  expect(renderJunit(varied)).toContain('apps/my web.yaml:12');
  expect(renderJunit(hostile)).toContain('&lt;/script&gt;');
  expect(renderJunit(hostile).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});
