import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './project-gone.js';

test('an Application that outlives its project stays for ever', async () => {
  expect(await check(scenario(false))).toViolate('deletion-completes', 'Application/default/web');
});

test('a finalizer on the project lets everything go', async () => {
  expect(await check(scenario(true))).toHold();
});
