import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './provider-removed.js';

test('a resource loses the controller that would finalize it', async () => {
  expect(await check(scenario(false))).toViolate('deletion-completes', 'Database/default/orders');
});

test('a provider that waits for its CRD lets everything go', async () => {
  expect(await check(scenario(true))).toHold();
});
