import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { analyse } from '../../src/analysis/analyse.js';
import { FORMATS } from '../../src/cli/formats.js';
import { reportOf } from '../../src/report/merge.js';
import { PLAIN } from '../../src/report/terminal.js';
import { parseScenario } from '../../src/scenario/load.js';
import { saveScenario } from '../../src/scenario/save.js';
import { withoutSecrets } from '../../src/secrets/placeholders.js';
import { clusterAt } from '../../src/serve/cluster-at.js';
import { stuckcheck } from '../cli/command.js';
import { folderWith } from '../cli/folder.js';
import { gitRepository, hasKustomize, manifest, overlay, repository, secret } from '../gitops/repository.js';
import { applications, base64, evidence, installer, Planter, scenario } from './planted.js';

const SEEDS = [1, 2, 3, 4, 5];
const found = ({ findings }) => findings.map(({ property, object }) => `${property} ${object}`);
const inEveryFormat = async (result) =>
  (await Promise.all(Object.values(FORMATS).map((render) => render(reportOf([result]), PLAIN)))).join('\n');

/** All that a run prints and writes. Its JSON report is then turned into each other format. */
async function outputsOf(args, cwd, status) {
  const outputs = ['--format', 'json', '--output', 'report.json', '--save', 'saved.yaml'];
  const run = await stuckcheck([...args, ...outputs], { cwd, env: { STUCKCHECK_DEBUG: '1' } });
  expect(run.status, run.stderr).toBe(status);
  const read = (file) => (existsSync(join(cwd, file)) ? readFileSync(join(cwd, file), 'utf8') : '');
  const results = read('report.json') ? JSON.parse(read('report.json')).results : [];
  return [run.stdout, run.stderr, read('saved.yaml'), ...(await Promise.all(results.map(inEveryFormat)))].join('\n');
}

it('finds a planted secret where there is one', () => {
  const plant = new Planter(1);
  const [text, data] = [plant.text('text'), plant.text('data')];
  expect(plant.leaksIn(`${JSON.stringify(text)} ${base64(data)}`)).toEqual(['text', 'data']);
});

describe.each(SEEDS)('with seed %i, no planted secret is in', { timeout: 120_000 }, (seed) => {
  it('a report, the served cluster or the saved scenario, which still replays', async () => {
    const plant = new Planter(seed);
    const unmet = { object: 'Secret/default/own', field: '.data.c', equals: base64(plant.text('expectation')) };
    const copied = { object: 'ConfigMap/default/copied', field: '.data', equals: 'other' };
    const input = parseScenario(scenario(plant, { steps: [{ expect: unmet }, { expect: copied }] }));
    const { result, reproduction = input } = analyse(input, 'replay', { remedies: seed === 1 });
    expect(found(result)).toContain('eventually-ready GitRepository/default/private');
    expect(result.expectations.failed).toHaveLength(2);
    expect(plant.leaksIn(await inEveryFormat(result))).toEqual([]);
    const served = JSON.stringify(clusterAt(input, 300_000).objects);
    expect(served).toContain('"copied"');
    expect(plant.leaksIn(served)).toEqual([]);
    const saved = saveScenario(withoutSecrets(reproduction));
    expect(plant.leaksIn(saved)).toEqual([]);
    expect(found(analyse(parseScenario(saved), 'replay', { remedies: false }).result)).toEqual(found(result));
  });

  it('an error about the input', () => {
    const plant = new Planter(seed);
    const object = 'Secret/default/own';
    const mistakes = [
      { apply: [secret('default/x', plant.text('stringData as a text'))] },
      { apply: [secret('default/x', { a: { b: plant.text('nested value') } })] },
      { apply: [manifest('v1', 'Secret', 'default/x', { data: { a: `${plant.word('not base64')}!` } })] },
      { apply: [{ kind: 'Secret', stringData: { a: plant.text('no apiVersion') } }] },
      { patch: { object, merge: `stringData: { a: ${plant.word('patch as a text')} }` } },
      { patch: { object, json: [{ op: 'test', path: '/data/c', value: plant.text('failed test') }] } },
      { patch: { object, json: { op: 'add', path: '/data/c', value: plant.text('no list') } } },
      { reconcile: `https://robot:${plant.word('url as a name')}@git.example.com` },
    ];
    for (const step of mistakes) {
      let output = '';
      try {
        const input = parseScenario(scenario(plant, { remotes: { git: { url: 'g.io', files: {} } }, steps: [step] }));
        output = JSON.stringify(analyse(input, 'replay', { remedies: false }).result.expectations.failed[0]);
      } catch (error) {
        output = inspect(error);
      }
      expect(output, JSON.stringify(step)).toBeTruthy();
      expect(plant.leaksIn(output)).toEqual([]);
    }
  });
});

describe('no planted secret is printed or written by the command', { timeout: 180_000 }, () => {
  const known = [{ property: 'eventually-ready' }, { property: 'converges-to-source' }];

  it.each([
    [0, ['replay'], { known }],
    [1, ['fuzz', '--seed', '1', '--runs', '2'], {}],
    [2, ['check', '--set', 'timeline.1.apply.manifests.0.metadata=1'], {}],
    [3, ['check', '--max-states', '1'], { known }],
  ])('on exit status %i', async (status, args, keys) => {
    const plant = new Planter(10 + status);
    const cwd = folderWith({ 'in.yaml': stringify(scenario(plant, keys)) });
    expect(plant.leaksIn(await outputsOf([...args, 'in.yaml', '--no-remedies'], cwd, status))).toEqual([]);
  });

  it.each([
    [1, 'return yield* api.create({ kind: "ConfigMap", metadata: { name: value } })'],
    [2, 'return { requeueAfter: value }'],
    [70, 'process.exit(0)'],
  ])("on exit status %i, when a user's controller misuses one", async (status, line) => {
    const plant = new Planter(20 + status);
    const input = { ...scenario(plant), timeline: [{ apply: [secret('default/a', { a: plant.text('read') })] }] };
    const cwd = folderWith({
      'in.ts': `import { defineController } from 'stuckcheck';
const controller = defineController({
  for: 'Secret',
  *reconcile(key, api) {
    const value = Buffer.from((yield* api.get('Secret', key)).data.a, 'base64').toString();
    ${line};
  },
});
export default { ...${JSON.stringify(input)}, controllers: [controller] };`,
    });
    expect(plant.leaksIn(await outputsOf(['check', 'in.ts', '--workers', '0'], cwd, status))).toEqual([]);
  });

  it('for a Secret of 1 MiB', async () => {
    const plant = new Planter(30);
    const value = `${plant.word('start')}${'x1'.repeat(2 ** 19 - 50)}${plant.word('end')}`;
    const stuck = gitRepository('default/app', 'https://git.example.com/app', { secretRef: { name: 'absent' } });
    const timeline = [{ apply: [secret('default/big', { value }), stuck] }];
    const cwd = folderWith({ 'in.yaml': stringify({ apiVersion: 'stuckcheck/v1', kind: 'Scenario', timeline }) });
    expect(plant.leaksIn(await outputsOf(['check', 'in.yaml', '--no-remedies'], cwd, 1))).toEqual([]);
  });

  it('for a pasted report', async () => {
    const plant = new Planter(40);
    const cwd = folderWith({ 'issue.md': evidence(plant) });
    expect(
      plant.leaksIn(await outputsOf(['diagnose', 'issue.md', '--flux', '2.4.0', '--no-remedies'], cwd, 1)),
    ).toEqual([]);
  });

  it.runIf(hasKustomize)('for a repository, whose saved scenario still replays', async () => {
    const plant = new Planter(50);
    const literals = [`a=${plant.word('literal')}`];
    const misplaced = stringify(secret('default/absent', { a: plant.text('patch that kustomize quotes') }));
    const [, broken] = installer(plant, { path: './broken', patches: [{ patch: misplaced }] });
    const { root } = repository({
      'clusters/prod/apps.yaml': [...installer(plant), { ...broken, metadata: { ...broken.metadata, name: 'broken' } }],
      'apps/all.yaml': applications(plant),
      'apps/app.env': `A=${plant.word('env file')}\n`,
      'apps/kustomization.yaml': overlay({
        resources: ['all.yaml'],
        secretGenerator: [{ name: 'made', namespace: 'default', literals, envs: ['app.env'] }],
      }),
      'broken/a.yaml': secret('default/other', { a: plant.text('beside a failed build') }),
    });
    const outputs = await outputsOf(['replay', 'clusters/prod', '--no-remedies'], root, 1);
    expect(outputs).toContain('Kustomization/flux-system/broken violates');
    expect(plant.leaksIn(outputs)).toEqual([]);
    const again = await stuckcheck(['replay', 'saved.yaml', '--no-remedies', '--format', 'json'], { cwd: root });
    const [first, second] = [readFileSync(join(root, 'report.json'), 'utf8'), again.stdout].map((text) =>
      JSON.parse(text),
    );
    expect(found(second.results[0])).toEqual(found(first.results[0]));
  });
});
