import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { stuckcheck } from '../cli/command.js';
import { folderWith } from '../cli/folder.js';

const CASES = fileURLToPath(new URL('.', import.meta.url));

const names = readdirSync(CASES, { recursive: true, encoding: 'utf8' })
  .filter((file) => basename(file) === 'case.json')
  .map((file) => dirname(file))
  .sort();

function copyOf(folder: string) {
  const cwd = folderWith();
  const copy = (from: string) => cpSync(from, cwd, { recursive: true, verbatimSymlinks: true });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      stdio: 'ignore',
    });
  const [base, tree] = [join(folder, 'base'), join(folder, 'tree')];
  if (!existsSync(tree)) {
    copy(folder);
    return cwd;
  }
  copy(existsSync(base) ? base : tree);
  git('init', '-b', 'main');
  git('add', '--all');
  git('commit', '-m', 'base');
  for (const entry of readdirSync(cwd)) if (entry !== '.git') rmSync(join(cwd, entry), { recursive: true });
  copy(tree);
  return cwd;
}

it.for(names.map((name) => [name]))('%s', async ([name = '']) => {
  const { why, args, exit, says = [], never = [] } = JSON.parse(readFileSync(join(CASES, name, 'case.json'), 'utf8'));
  const { status, stdout, stderr } = await stuckcheck(args, { cwd: copyOf(join(CASES, name)) });
  const text = stdout + stderr;
  expect([exit].flat(), `${why}\n${text.slice(0, 2000)}`).toContain(status);
  for (const pattern of [says].flat()) expect(text, why).toMatch(new RegExp(pattern, 'i'));
  for (const pattern of [never].flat()) expect(text, why).not.toMatch(new RegExp(pattern, 'i'));
});
