import { check, fuzz } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './stale-list.js';

test("a delete by name can hit the next Queue's StatefulSet, and a delete by uid cannot", async () => {
  expect(await check(scenario(false))).toViolate('loses-live-set');
  expect(await fuzz(scenario(false), { seed: 1 })).toViolate('loses-live-set');
  expect(await check(scenario(true))).toHold();
});
