import { linkSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { configMap, kustomization, repository } from '../gitops/repository.js';
import { stuckcheck } from './command.js';
import { folderWith } from './folder.js';

const STUCK = `apiVersion: stuckcheck/v1
kind: Scenario
timeline:
  - apply:
      - apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: { name: app, namespace: default }
        spec: { url: https://git.example.com/app, interval: 1m, secretRef: { name: absent } }
`;
const MODULE = `import { timeline } from './steps.json';
export default { timeline };
`;

async function expectRefusal(args, cwd, file = args.at(-1)) {
  const before = readFileSync(join(cwd, file), 'utf8');
  const { status, stderr } = await stuckcheck(args, { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('is not overwritten')]);
  expect(readFileSync(join(cwd, file), 'utf8')).toBe(before);
}

describe('an output never replaces', { timeout: 60_000 }, () => {
  it('the first file of a pattern, when its own name is forgotten', async () => {
    const cwd = folderWith({ 'a.yaml': STUCK, 'b.yaml': STUCK });
    await expectRefusal(['check', '--save', 'a.yaml', 'b.yaml'], cwd, 'a.yaml');
  });

  it('the first of several pasted reports, likewise', async () => {
    const cwd = folderWith({ 'a.md': 'It is stuck.\n', 'b.md': 'So is this.\n' });
    await expectRefusal(['diagnose', '--output', 'a.md', 'b.md'], cwd, 'a.md');
  });

  it("a JSON manifest in a scenario's Git remote", async () => {
    const remotes = 'remotes: { git: { url: g.io, files: { a.yaml: [a.json] } } }\n';
    const json = Buffer.from(`\ufeff${JSON.stringify(configMap('default/a'))}`, 'utf16le');
    await expectRefusal(
      ['check', 'a.yaml', '--output', 'a.json'],
      folderWith({ 'a.yaml': STUCK + remotes, 'a.json': json }),
    );
  });

  it('an input or other YAML behind a link', async () => {
    const cwd = folderWith({ 'a.yaml': STUCK, 'values.yml': 'replicas: 1\n' });
    linkSync(join(cwd, 'a.yaml'), join(cwd, 'hard.txt'));
    symlinkSync('values.yml', join(cwd, 'soft.txt'));
    for (const name of ['hard.txt', 'soft.txt']) await expectRefusal(['check', 'a.yaml', '--output', name], cwd);
  });

  it("a file of the cluster's repository, from another folder", async () => {
    const files = { 'clusters/prod/apps.yaml': kustomization('apps'), 'apps/a.yaml': configMap('default/a') };
    const { root } = repository({}, { ...files, '.sourceignore': '*.md\n', 'apps/app.env': 'A=b\n' });
    for (const name of ['../.sourceignore', 'app.env', 'a.yaml']) {
      await expectRefusal(['check', '../clusters/prod', '--output', name], join(root, 'apps'));
    }
  });

  it('what a module imports', async () => {
    const steps = JSON.stringify({ timeline: [{ apply: [configMap('default/a')] }] });
    const cwd = folderWith({ 'design.ts': MODULE, 'steps.json': steps });
    await expectRefusal(['check', 'design.ts', '--output', 'steps.json'], cwd);
  });
});

it.each(['text', 'json', 'junit', 'sarif', 'html'])(
  'replaces its own %s report and saved scenario in a repository',
  async (format) => {
    const { root: cwd } = repository({}, { 'clusters/prod/apps.yaml': kustomization('apps') });
    const args = [
      'replay',
      'clusters/prod',
      '--no-remedies',
      '--format',
      format,
      '--output',
      'out',
      '--save',
      's.yaml',
    ];
    for (const _ of [1, 2]) expect((await stuckcheck(args, { cwd })).stderr).toMatch(/Wrote the report.*\nSaved/);
  },
  60_000,
);

it('gives each SARIF result a file, also after a merge and for a diagnosis', async () => {
  const clash = `flux: 2.0.1
cluster: { profile: k3s }
timeline: [{ at: 1m, kubectlGet: { name: helmchart, means: helmcharts.source.toolkit.fluxcd.io } }]
`;
  const table = `$ flux get sources git -A
NAMESPACE\tNAME\tREVISION\tSUSPENDED\tREADY\tMESSAGE
infra\tapp\t\tFalse\tFalse\tfailed to get secret 'infra/auth': secrets "auth" not found
$ kubectl get secrets auth -n infra
Error from server (NotFound): secrets "auth" not found
`;
  const cwd = folderWith({
    'in/clash.yaml': `apiVersion: stuckcheck/v1\nkind: Scenario\n${clash}`,
    'issue.txt': table,
  });
  const filesOf = async (...args) => {
    const { stdout } = await stuckcheck([...args, '--format', 'sarif'], { cwd });
    return JSON.parse(stdout).runs[0].results.map(
      ({ locations }) => locations[0].physicalLocation.artifactLocation.uri,
    );
  };
  await stuckcheck(['replay', 'in', '--no-remedies', '--format', 'json', '--output', 'r.json'], { cwd });
  expect(await filesOf('merge', 'r.json')).toEqual(['in/clash.yaml']);
  expect(await filesOf('diagnose', 'issue.txt', '--flux', '2.4.0', '--no-remedies')).toEqual(['issue.txt']);
}, 60_000);
