import { check, fuzz } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario, teardown } from './missed-state.js';

test('the claim leaks if the pod is gone before a pass sees it terminating', async () => {
  expect(await check(scenario('original'))).toViolate('no-leaked-claim', 'PersistentVolumeClaim/default/data-dc-1');
  expect(await fuzz(scenario('original'), { seed: 1 })).toViolate('no-leaked-claim');
});

test('the first fix stops the leak, but leaves pods terminating once the data centre is gone', async () => {
  expect(await check(scenario('first-fix'))).toHold();
  expect(await check(teardown('first-fix'), { interruptions: 1 })).toViolate('deletion-completes', 'Pod/default/dc-0');
});

test('the second fix does neither', async () => {
  expect(await check(scenario('fixed'))).toHold();
  expect(await check(teardown('fixed'), { interruptions: 1 })).toHold();
});
