import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { stuckcheck } from '../cli/command.js';
import { CHANGES, COLD_START, HARMLESS } from './cases.js';
import { hasKustomize, kustomization, overlay, repository, write } from './repository.js';

async function check(root, ...flags) {
  const args = ['check', 'clusters/prod', '--format', 'json', '--no-remedies', ...flags];
  const { status, stdout, stderr } = await stuckcheck(args, { cwd: root });
  expect(stdout, stderr).not.toBe('');
  expect(stdout + stderr).not.toContain('hunter2');
  return { status, ...JSON.parse(stdout).results[0] };
}

const HOLDS = { status: 0, verdict: 'holds', complete: true, findings: [] };

/** The name in the document that starts at a line. */
function nameAt(root, { file, line }) {
  const rest = readFileSync(join(root, file), 'utf8')
    .split('\n')
    .slice(line - 1)
    .join('\n');
  return rest.startsWith('apiVersion') && parse(rest.split('\n---')[0]).metadata.name;
}

describe.each([
  ['a cold start', COLD_START, []],
  ['a change', CHANGES, ['--base', 'main']],
])('%s', (_, cases, flags) => {
  it.each(Object.entries(cases))(
    'has %s, and holds once repaired',
    async (_, { files, base, repair, beforehand, finding }) => {
      const { property = 'eventually-ready', objects, file, says = '', occurs = 'always', isGone } = finding;
      const { root } = repository(files, base);
      const { status, findings } = await check(root, ...flags);
      const one = findings.find((each) => each.property === property);
      const found = one && { ...one, location: one.objectLocation ?? one.location };
      expect({ status, found }, JSON.stringify(findings.map(({ explanation }) => explanation))).toMatchObject({
        status: 1,
        found: { occurs, explanation: expect.stringContaining(says), location: file ? { file } : {} },
      });
      expect(objects).toContain(found.object);
      if (!isGone) expect(found.object).toMatch(new RegExp(`${nameAt(root, found.location)}$`));
      const twin = repository(files, base && { ...base, ...beforehand }).root;
      write(twin, repair ?? {});
      expect(await check(twin, ...flags)).toMatchObject(HOLDS);
    },
  );
});

it.each(Object.entries(HARMLESS))('raises no alarm over %s', async (_, files) => {
  expect(await check(repository(files).root)).toMatchObject(HOLDS);
});

it('accepts what stuckcheck.yaml knows of', async () => {
  const known = 'known: [{ property: eventually-ready, object: Kustomization/flux-system/apps }]\n';
  const { root } = repository({ ...COLD_START['a path that does not exist'].files, 'stuckcheck.yaml': known });
  expect(await check(root)).toMatchObject({ status: 0, findings: [{ known: true }] });
});

it.skipIf(!hasKustomize)('is inconclusive about what it cannot build offline', async () => {
  const { root } = repository({
    'clusters/prod/apps.yaml': kustomization('apps'),
    'apps/kustomization.yaml': overlay({ resources: ['https://git.example.invalid/base'] }),
  });
  expect(await check(root)).toMatchObject({ status: 3, verdict: 'inconclusive' });
  expect(await check(root, '--allow-inconclusive')).toMatchObject({ status: 0, verdict: 'inconclusive' });
});

it('says what it proved and what it only sampled when it is cut short', async () => {
  const { root } = repository(HARMLESS['a missing dependsOn that retries make up for']);
  const { status, coverage } = await check(root, '--max-states', '5');
  expect(status).toBe(3);
  expect(coverage.sampled).toContain('Kustomization/flux-system/apps');
});

it.skipIf(!hasKustomize)('points SARIF at the manifest behind an overlay', async () => {
  const { root } = repository({
    'clusters/prod/apps.yaml': kustomization('apps'),
    'apps/kustomization.yaml': overlay({ resources: ['../base/all.yaml'], namePrefix: 'live-' }),
    'base/all.yaml': [kustomization('fine', { path: './empty' }), kustomization('lost')],
    'empty/.keep': '',
  });
  const { stdout } = await stuckcheck(['check', 'clusters/prod', '--format', 'sarif', '--no-remedies'], { cwd: root });
  expect(JSON.parse(stdout).runs[0].results.map(({ locations }) => locations[0].physicalLocation)).toEqual([
    { artifactLocation: { uri: 'base/all.yaml' }, region: { startLine: 26 } },
  ]);
});
