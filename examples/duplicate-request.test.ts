import { check } from 'stuckcheck';
import { expect, test } from 'vitest';
import 'stuckcheck/vitest';
import { scenario } from './duplicate-request.js';

test('a generated name lets a second request through, and a fixed name does not', async () => {
  const result = await check(scenario(false));
  expect(result).toViolate('no-duplicate-child');
  expect(JSON.stringify(result.findings)).toMatch(/should be one: web-\w+, web-\w+\./);
  expect(JSON.stringify(result.findings)).toContain('does not yet see CertificateRequest/default/web-');
  expect(await check(scenario(true))).toHold();
});
