import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { analyse } from '../../src/analysis/analyse.js';
import { createProgram } from '../../src/cli/program.js';
import { parseScenario } from '../../src/scenario/load.js';
import { readYaml } from '../../src/scenario/read-yaml.js';
import { ACTION_TYPES } from '../../src/scenario/schema/actions.js';

const page = (name: string) => readFileSync(`docs/${name}.md`, 'utf8');
const yamlIn = (name: string) => [...page(name).matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text = '']) => text);

it('shows a scenario that runs as it says', () => {
  const { result } = analyse(parseScenario(yamlIn('scenarios')[0]), 'replay');
  expect(result).toMatchObject({ verdict: 'holds', expectations: { passed: 1, failed: [] } });
});

it('describes every action', () => {
  expect(ACTION_TYPES.filter((action) => !page('scenarios').includes(`\`${action}\``))).toEqual([]);
});

it('names every command, and every option of check', () => {
  const { commands } = createProgram();
  const options = commands.find((command) => command.name() === 'check')?.options.map(({ long }) => `\`${long}`) ?? [];
  const names = [...commands.map((command) => command.name()), ...options];
  expect(options.length).toBeGreaterThan(10);
  expect(names.filter((name) => !page('command-line').includes(name))).toEqual([]);
});

it('gives sharding recipes that are well formed, with as many shards as they start', () => {
  const [matrix, job] = yamlIn('sharding').map((text) => ({ text, value: readYaml(text)[0]?.value }));
  expect(matrix).toMatchObject({
    text: expect.stringMatching(/--shard .*\/4 /),
    value: { jobs: { shard: { strategy: { matrix: { shard: [1, 2, 3, 4] } } } } },
  });
  expect(job).toMatchObject({ text: expect.stringMatching(/--shard .*\/4 /), value: { spec: { completions: 4 } } });
});

it('keeps the lock file free of download addresses', () => {
  expect(readFileSync('package-lock.json', 'utf8')).not.toMatch(/"resolved": "http/);
});
