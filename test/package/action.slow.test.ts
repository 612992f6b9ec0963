import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { after, configMap, kustomization, repository, write } from '../gitops/repository.js';

const step = parse(readFileSync('action.yml', 'utf8')).runs.steps.at(-1);
const git = (cwd: string, ...args: string[]): string =>
  execFileSync(
    'git',
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
    { cwd },
  )
    .toString()
    .trim();

/** Runs the action's last step as the runner does. An expression that the event lacks is empty. */
function runStep(cwd: string, given: Record<string, string>) {
  const { root: temp } = repository({ summary: '', output: '' });
  const [summary, output] = [join(temp, 'summary'), join(temp, 'output')];
  const env = {
    ...process.env,
    ...Object.fromEntries(Object.keys(step.env).map((name) => [name, given[name] ?? ''])),
    ...{ GITHUB_ACTION_PATH: resolve('.'), RUNNER_TEMP: temp, GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: output },
  };
  const run = spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return { ...run, summary: readFileSync(summary, 'utf8'), output: readFileSync(output, 'utf8') };
}

it('judges a pull request from a shallow checkout of its merge, and marks the line', () => {
  const base = { 'clusters/prod/apps.yaml': kustomization('apps'), 'apps/a.yaml': configMap('default/a') };
  const { root: origin } = repository({}, base);
  const commit = (files): string => {
    write(origin, files);
    git(origin, 'add', '--all');
    git(origin, 'commit', '--quiet', '--message=change');
    return git(origin, 'rev-parse', 'HEAD');
  };
  const opened = git(origin, 'rev-parse', 'HEAD');
  git(origin, 'checkout', '--quiet', '-b', 'topic');
  const head = commit({
    'clusters/prod/web.yaml': kustomization('web', after('aps')),
    'web/b.yaml': configMap('default/b'),
  });
  git(origin, 'checkout', '--quiet', 'main');
  commit({ 'apps/later.yaml': configMap('default/later') });
  git(origin, 'checkout', '--quiet', '-b', 'merged');
  git(origin, 'merge', '--quiet', '--no-edit', 'topic');
  const { root: checkout } = repository({});
  git(checkout, 'clone', '--quiet', '--depth=1', `file://${origin}`, '.');

  const { status, stdout, stderr, summary, output } = runStep(checkout, {
    ...{ EVENT_BASE: opened, PULL_REQUEST_HEAD: head, CHECK_ARGS: '--no-remedies\n--workers 0' },
  });
  expect(status, stderr).toBe(1);
  expect(stdout).toMatch(
    /^::error file=clusters\/prod\/web.yaml,line=17,title=Kustomization\/flux-system\/web violates/m,
  );
  expect(summary).toMatch(/`clusters\/prod` ❌ violated.*Creates.*Kustomization\/flux-system\/web/s);
  expect(summary).not.toContain('later');
  expect(JSON.parse(readFileSync(/^sarif=(.*)/m.exec(output)[1], 'utf8')).runs[0].results).toHaveLength(1);
});

it('fails with the reason if there is nothing to check', () => {
  const { root } = repository({}, { 'notes.txt': '' });
  const { status, stderr, summary } = runStep(root, { EVENT_BASE: '0'.repeat(40) });
  expect({ status, stderr, summary }).toEqual({
    status: 2,
    stderr: expect.stringContaining('found no cluster'),
    summary: expect.stringContaining('no verdict'),
  });
});
