import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { bundledScenarios } from '../../scripts/bundled-scenarios.js';
import { confirmation } from '../../scripts/catalogue/incidents.js';
import { messagesPage } from '../../scripts/catalogue/messages.js';
import { statechartsPage } from '../../scripts/catalogue/statecharts.js';

it('lists exactly the stuck scenarios (else: npm run catalogue)', () => {
  const listed = [...readFileSync('docs/catalogue.md', 'utf8').matchAll(/^## \[(.+?)\]/gm)].map(([, name]) => name);
  expect(listed).toEqual(bundledScenarios().flatMap(({ name, load }) => (load().known.length > 0 ? [name] : [])));
});

it('says of each scenario what the recordings show (else: npm run catalogue)', () => {
  const page = readFileSync('docs/catalogue.md', 'utf8');
  const names = [...page.matchAll(/^## \[(.+?)\]/gm)].map(([, name]) => name);
  expect([...page.matchAll(/\*\*Real Flux:\*\* (.+)/g)].map(([, text]) => text)).toEqual(names.map(confirmation));
});

it('shows the statecharts as they are (else: npm run catalogue -- --statecharts)', () => {
  expect(readFileSync('docs/statecharts.md', 'utf8')).toBe(statechartsPage());
});

it('lists each message with releases that have it (else: npm run catalogue -- --statecharts)', async () => {
  expect(readFileSync('docs/flux/messages.md', 'utf8')).toBe(await messagesPage());
});
