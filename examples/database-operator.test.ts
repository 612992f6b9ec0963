import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './database-operator.js';

test('a create that is tried again leaks a server, unless it has a token', async () => {
  expect(await check(scenario(false), { remedies: false })).toViolate('no-leaked-resource');
  expect(await check(scenario(true), { interruptions: 0 })).toHold();
});
