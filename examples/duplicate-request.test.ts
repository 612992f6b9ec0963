import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './duplicate-request.js';

test('a generated name lets a second request through, and a fixed name does not', async () => {
  expect(await check(scenario(false))).toViolate('no-duplicate-child');
  expect(await check(scenario(true))).toHold();
});
