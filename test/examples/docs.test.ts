import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { blocksIn, fixed, tutorialFiles } from '../../scripts/tutorial.js';

// Within the repository, so that its vitest and TypeScript settings give 'stuckcheck' its meaning.
mkdirSync('.cache', { recursive: true });
const folder = mkdtempSync('.cache/docs-');
afterAll(() => rmSync(folder, { recursive: true }));

const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
const run = (program: string, ...args: string[]) => {
  const env = { ...process.env, NO_COLOR: '1' };
  const { status, stdout, stderr } = spawnSync(`node_modules/.bin/${program}`, args, { encoding: 'utf8', env });
  return { status, output: (stdout + stderr).replaceAll(`${folder}/`, '') };
};
const vitest = (name: string) => run('vitest', 'run', '--dir', folder, '--maxWorkers=1', '--no-isolate', name);

describe('the code in the docs', () => {
  const tutorial = readFileSync('docs/tutorial.md', 'utf8');
  const files = tutorialFiles(tutorial);

  it('fails as the tutorial tells', () => {
    for (const [name, text] of Object.entries(files)) write(name, text);
    const { status, output } = vitest('design');
    for (const line of blocksIn(tutorial, 'text')[0].split('\n')) if (line !== '...') expect(output).toContain(line);
    expect(status).toBe(1);
  });

  it('passes once it is fixed, as does all of the reference', () => {
    write('design.ts', fixed(files['design.ts'], tutorial));
    const blocks = blocksIn(readFileSync('docs/api.md', 'utf8'), 'ts');
    for (const [index, text] of blocks.entries()) write(`api-${index}.test.ts`, text);
    expect(vitest('test')).toEqual({ status: 0, output: expect.stringContaining(`${blocks.length + 1} passed`) });
  });

  it('compiles under strict TypeScript, and so do the tests of the types', () => {
    const include = ['*.ts', '../../examples', '../../test/library/types.ts'];
    write('tsconfig.json', JSON.stringify({ extends: '../../tsconfig.json', include, exclude: [] }));
    expect(run('tsc', '--noEmit', '--project', folder)).toEqual({ status: 0, output: '' });
  });
});
