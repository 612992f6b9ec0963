import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './leaderless-gap.js';

test('an event between two leaders is lost, unless the handlers start with the lease', async () => {
  expect(await check(scenario(false))).toViolate('published');
  expect(await check(scenario(true))).toHold();
});
