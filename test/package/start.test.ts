import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { commandFile } from '../cli/command.js';

it('shows the five founding bugs on one screen, as the README says, and exits with 0', () => {
  const { status, stdout } = spawnSync('node_modules/.bin/tsx', ['scripts/start.ts', commandFile()], {
    encoding: 'utf8',
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining('Success')]);
  expect(stdout.match(/Found: /g)).toHaveLength(5);
  expect(stdout.split('\n').length).toBeLessThanOrEqual(40);
  expect(stdout).toContain(/```text\n(.*?)```/s.exec(readFileSync('README.md', 'utf8'))?.[1]);
}, 180_000);
