import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './refresh-loop.js';

test('a refresh on each event never pauses, and one that looks at the time does', async () => {
  expect(await check(scenario(false))).toViolate('settles');
  expect(await check(scenario(true))).toHold();
});
