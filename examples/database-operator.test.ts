import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './database-operator.js';

test('a server leaks if only the status tells of it, and not if its name does', async () => {
  expect(await check(scenario(false), { remedies: false })).toViolate('no-leaked-resource');
  expect(await check(scenario(true), { interruptions: 0 })).toHold();
});
