import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './stale-account.js';

test('a Ready issuer misses its new key', async () => {
  expect(await check(scenario(false))).toViolate('account-matches-key', 'ClusterIssuer/acme');
});

test('an issuer that compares keys follows it', async () => {
  expect(await check(scenario(true))).toHold();
});
