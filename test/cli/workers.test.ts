import { chmodSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT, stuckcheck } from './command.js';
import { folderWith } from './folder.js';

const HEALTHY = join(ROOT, 'scenarios/healthy-helm-repository.yaml');
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=128' };
const HOARD = 'for (const all = []; ; ) all.push(new Array(10_000).fill(1.5));';

/** A scenario that runs `code` as it loads. */
const loading = (code) => `${code}\nexport default { timeline: [] };`;

/** A scenario that runs `code` only once it is searched. */
const searching = (code) => `
import { defineController } from 'stuckcheck';
const controller = defineController({ for: 'ConfigMap', *reconcile() { ${code} } });
const apply = [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'default' } }];
export default { controllers: [controller], timeline: [{ at: '0s', apply }] };`;

const check = (text, args, env?) =>
  stuckcheck(['check', 'design.ts', ...args], { cwd: folderWith({ 'design.ts': text }), env });

describe('a worker that dies', () => {
  it.each([
    [[], 2, /design.ts: its code called process.exit/],
    [['--workers', '0'], 70, /ended without a result/],
  ])('as it loads a module is reported (%j)', async (args, status, message) => {
    expect(await check(loading('process.exit(0);'), args)).toMatchObject({
      status,
      stderr: expect.stringMatching(message),
    });
  });

  it.each([['1'], ['2']])('in one job of several costs only that job, with %s workers', async (workers) => {
    const { status, stdout } = await check(searching('process.exit(0);'), [HEALTHY, '--workers', workers]);
    expect(stdout).toMatch(/inconclusive[\s\S]*process.exit\(0\)[\s\S]*healthy-helm-repository: holds/);
    expect(status).toBe(3);
  });

  it('by a signal does not pass', async () => {
    const { status, stdout } = await check(searching("process.kill(process.pid, 'SIGTERM'); for (;;);"), [
      '--allow-inconclusive',
    ]);
    expect({ status, stdout }).toEqual({ status: 3, stdout: expect.stringContaining('interrupted') });
  });
});

describe('reading the input', () => {
  it('is ended by the memory guard, and the other inputs are still checked', async () => {
    const { status, stdout } = await check(loading(HOARD), [HEALTHY], SMALL_HEAP);
    expect(stdout).toMatch(/memory ran out while the input was read[\s\S]*healthy-helm-repository: holds/);
    expect(status).toBe(3);
  });

  it('is ended by --timeout', async () => {
    const { status, stdout } = await check(loading('for (;;);'), ['--timeout', '1s', '--format', 'json']);
    expect(JSON.parse(stdout).results).toMatchObject([{ name: 'design.ts', verdict: 'inconclusive' }]);
    expect(stdout).toContain('while the input was read');
    expect(status).toBe(3);
  });

  it.each([['0'], ['1']])('ends a build at --timeout and leaves no copy behind, with %s workers', async (workers) => {
    const cwd = folderWith({
      'bin/kustomize': '#!/bin/sh\nexec sleep 100\n',
      'clusters/prod/kustomization.yaml': 'resources: []',
    });
    chmodSync(join(cwd, 'bin/kustomize'), 0o755);
    const env = { PATH: `${cwd}/bin${delimiter}${process.env.PATH}`, TMPDIR: folderWith() };
    const args = ['check', 'clusters/prod', '--timeout', '1s', '--workers', workers];
    expect(await stuckcheck(args, { cwd, env })).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('while the input was read'),
    });
    expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith('stuckcheck-'))).toEqual([]);
  });
});
