import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check } from 'stuckcheck';
import { afterAll, describe, expect, it } from 'vitest';
import 'stuckcheck/vitest';
import { stuckcheck } from '../cli/command.js';

// No package is installed in or above it.
const cwd = mkdtempSync(join(tmpdir(), 'stuckcheck-modules-'));
afterAll(() => rmSync(cwd, { recursive: true }));
const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);
const run = (...args: string[]) => stuckcheck(args, { cwd });

describe('init', () => {
  it('writes a design that holds, and breaks as its comment says, and a saved finding replays', async () => {
    expect(await run('init')).toMatchObject({ status: 0 });
    expect(await run('check', 'design.ts')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^design: holds \(check\)/),
    });

    const design = readFileSync(join(cwd, 'design.ts'), 'utf8');
    write('design.ts', design.replace(/(Swap the next.*\n)(.*\n)(.*\n)/, '$1$3$2'));
    const broken = await run('check', 'design.ts', '--save', 'found.yaml');
    expect(broken).toMatchObject({ status: 1, stdout: expect.stringContaining('shop (design.ts:16)') });
    expect(await run('replay', 'found.yaml')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('no-leaked-route'),
    });

    expect(await run('init')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('design.ts: exists already'),
    });
    expect(readFileSync(join(cwd, 'design.ts'), 'utf8')).not.toBe(design);
  });
});

describe('a YAML scenario', () => {
  write(
    'operator.mjs',
    `import { defineController, never, objects } from 'stuckcheck';
     export const copier = defineController({ name: 'copier', for: 'ConfigMap', *reconcile(key, api) {
       yield* api.apply({ kind: 'Secret', metadata: key });
     } });
     export const properties = [never('no-secret', objects('Secret', () => true))];`,
  );
  const scenario = (rest: string) =>
    `apiVersion: stuckcheck/v1\nkind: Scenario\nmodules: [operator.mjs]\ntimeline:\n- apply: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }]\n${rest}`;

  it('runs the controllers and properties of its modules', async () => {
    write('good.yaml', scenario('- restart: copier'));
    expect(await check(join(cwd, 'good.yaml'))).toViolate('no-secret', 'Secret/default/a');
    expect(await run('check', 'good.yaml', '--set', 'properties.no-secret=false')).toMatchObject({ status: 0 });
  });

  it('is checked against their names', async () => {
    write('bad.yaml', scenario('- restart: copyer'));
    await expect(check(join(cwd, 'bad.yaml'))).rejects.toThrow(/bad\.yaml:6: .*copier/);
  });
});

describe('a module that is at fault', () => {
  it.each([
    ['syntax.ts', 'const a = 1;\nconst b = (;\n', /syntax\.ts:2: /],
    ['throws.ts', '\n\nthrow new Error("no");\n', /throws\.ts:3: no/],
    ['empty.ts', 'export const a = 1;\n', /empty\.ts: must have a scenario or a system/],
    ['import.ts', 'import "./absent.js";\n', /import\.ts.*absent\.js/],
    [
      'clock.ts',
      `import { defineController } from 'stuckcheck';
       const controllers = [defineController({ for: 'Namespace', *reconcile() {}, predicate() {
         return Date.now() > 0;
       } })];
       export default { controllers, timeline: [] };`,
      /reads the clock.*\(clock\.ts:3\)/,
    ],
    [
      'spin.ts',
      `import { defineController } from 'stuckcheck';
       export default { controllers: [defineController({ for: 'Namespace', *reconcile() { for (;;); } })], timeline: [] };`,
      /the reconciler of namespace-controller loops for ever/,
    ],
  ])('%s gives status 2, the place and no stack', async (name, text, message) => {
    write(name, text);
    const { status, stderr } = await run('check', name);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(message) });
    expect(stderr).not.toMatch(/\n\s+at /);
  });
});
