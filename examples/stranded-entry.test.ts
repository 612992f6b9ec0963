import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './stranded-entry.js';

test('a claim that goes before it is noted blocks provisioning, unless such notes are cleared', async () => {
  expect(await check(scenario(false))).toViolate('has-a-node');
  expect(await check(scenario(true))).toHold();
});
