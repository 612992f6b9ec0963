import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './expired-token.js';

test('a refused revocation fails another store', async () => {
  expect(await check(scenario(false))).toViolate('fails-with-good-credentials', 'ExternalSecret/default/b');
});

test('ignoring the refusal lets every store log in', async () => {
  expect(await check(scenario(true))).toHold();
});
