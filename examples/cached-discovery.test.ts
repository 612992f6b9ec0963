import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './cached-discovery.js';

test('a kind that arrives under a new version is never found', async () => {
  expect(await check(scenario(false))).toViolate('eventually-ready', 'HealthCheck/default/berrys');
});

test('a miss that refreshes discovery finds it', async () => {
  expect(await check(scenario(true))).toHold();
});
