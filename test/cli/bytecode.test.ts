import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import * as library from '../../src/api/index.js';
import { commandFile } from './command.js';

const built = (name: string): string => join(dirname(commandFile()), name);
const imported = (name: string): string => `await import(${JSON.stringify(pathToFileURL(built(name)).href)})`;
const evaluate = (code: string, ...flags: string[]): string =>
  execFileSync(process.execPath, [...flags, '--input-type=module', '--eval', code], { encoding: 'utf8' }).trim();

describe('the bytecode that the build keeps', () => {
  const isRejected = (): string => `
    const { bytecodeFile, scriptOf } = ${imported('compiled-code.js')};
    const file = ${JSON.stringify(built('cli.cjs'))};
    console.log(scriptOf(file, (await import('node:fs')).readFileSync(bytecodeFile(file))).cachedDataRejected);`;

  it('is accepted by a Node with the default flags', () => {
    expect(evaluate(isRejected())).toBe('false');
  });

  it('is passed over under other flags, and the command still runs', () => {
    expect(evaluate(isRejected(), '--no-opt')).toBe('true');
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(execFileSync(process.execPath, ['--no-opt', commandFile(), '--version']).toString().trim()).toBe(version);
  });

  it("gives the same modules as a user's import of the library", () => {
    const shared = evaluate(`
      const compiled = (${imported('compiled-code.js')}).requireCompiled('./index.cjs');
      const library = ${imported('index.js')};
      console.log(Object.keys(library).filter((name) => library[name] === compiled[name]).join());`);
    expect(shared.split(',')).toEqual(Object.keys(library).sort());
  });
});
