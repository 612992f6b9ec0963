import { expect, it } from 'vitest';
import { configMap, kustomization, repository } from '../gitops/repository.js';
import { stuckcheck } from './command.js';

const SCENARIO = JSON.stringify({
  apiVersion: 'stuckcheck/v1',
  kind: 'Scenario',
  name: 'drill',
  timeline: [{ at: '0s', apply: [configMap('default/a')] }],
});

const check = (files, path) => stuckcheck(['check', path, '--no-remedies'], { cwd: repository(files).root });

it('checks the cluster as well as a scenario that lies deep in a folder of another name', async () => {
  const files = {
    'envs/live/apps.yaml': kustomization('apps'),
    'apps/a.yaml': configMap('missing/a'),
    'envs/live/drills/2026/restart.yml': SCENARIO,
    '.sourceignore': 'drills/\n',
  };
  expect(await check(files, 'envs/live')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Kustomization\/flux-system\/apps[\s\S]*drill: /),
  });
});

it.each([
  ['only comments', { 'clusters/prod/apps.yaml': '# kind: Kustomization\n' }],
  ['only ignored files', { 'clusters/prod/apps.yaml': kustomization('apps'), '.sourceignore': 'apps.yaml\n' }],
  ['no YAML', { 'clusters/prod/README.md': 'Moved.\n' }],
  [
    'only an ignored scenario and comments',
    { 'clusters/prod/a.yaml': '#\n', 'clusters/prod/s.yaml': SCENARIO, '.sourceignore': 's.yaml\n' },
  ],
])('does not pass a folder with %s', async (_, files) => {
  const { status, stdout, stderr } = await check(files, 'clusters/prod');
  expect(stdout + stderr).toMatch(/builds no object|holds no scenario|path not found/);
  expect(status).not.toBe(0);
});
