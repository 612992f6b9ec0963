import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { start, stuckcheck } from '../cli/command.js';
import { findProgram } from '../live/real-server.js';
import { OPERATOR, write } from './scenarios.js';

const folder = mkdtempSync(join(tmpdir(), 'programs-'));
afterAll(() => rmSync(folder, { recursive: true }));
const ALLOW = '--allow-processes';
const PATIENTLY = { timeout: 60_000 };

function scenarioFile(name: string, habits: string[], more: object = {}, env = {}): string {
  const file = join(folder, `${name}.yaml`);
  const command = [process.execPath, resolve(OPERATOR), ...habits];
  const processes = [{ name: 'copier', command, env: { REPORT: `${file}.json`, ...env } }];
  const head = { apiVersion: 'stuckcheck/v1', kind: 'Scenario' };
  writeFileSync(file, JSON.stringify({ ...head, processes, quiet: '250ms', timeline: [write('one')], ...more }));
  return file;
}

const reportOf = (file: string): { pids: number[]; env: Record<string, string> } =>
  JSON.parse(readFileSync(`${file}.json`, 'utf8'));

/** One that has ended may stay listed until its parent asks for it. */
const isAlive = (pid: number): boolean =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

async function expectAllGone(file: string): Promise<void> {
  const { pids, env } = reportOf(file);
  await vi.waitFor(() => expect([...pids.filter(isAlive), existsSync(env.HOME ?? '')]).toEqual([false]), PATIENTLY);
}

describe('safety', () => {
  it('starts nothing from YAML without the flag', async () => {
    const file = scenarioFile('unasked', ['spawns']);
    expect(await stuckcheck(['replay', file])).toMatchObject({ status: 2, stderr: expect.stringContaining(ALLOW) });
    expect(existsSync(`${file}.json`)).toBe(false);
  });

  it("hides the user's environment, and leaves no process or file", async () => {
    const file = scenarioFile('plain', ['spawns']);
    const env = { KUBECONFIG: join(folder, 'mine'), KUBERNETES_SERVICE_HOST: 'mine.invalid', CLOUD_TOKEN: 'mine' };
    expect((await stuckcheck(['replay', file, ALLOW], { env })).status).toBe(0);
    expect(JSON.stringify({ ...reportOf(file).env, PATH: '' })).not.toContain('mine');
    expect(reportOf(file).env.HOME).not.toBe(process.env.HOME);
    await expectAllGone(file);
  });

  it.each([
    ['SIGINT', '1'],
    ['SIGINT', '0'],
    ['SIGKILL', '1'],
  ] as const)('ends every process on %s with --workers %s', async (signal, workers) => {
    const file = scenarioFile(signal + workers, ['spawns'], { quiet: '1h' });
    const { child, finished } = start(['replay', file, ALLOW, '--workers', workers]);
    await vi.waitFor(() => reportOf(file), PATIENTLY);
    await new Promise((done) => setTimeout(done, 2000));
    expect(reportOf(file).pids.filter(isAlive)).toHaveLength(3);
    child.kill(signal);
    expect((await finished).status).not.toBe(0);
    await expectAllGone(file);
  });
});

describe('a finding', () => {
  it('is saved by request and without secrets, and replays in every format', async () => {
    const file = scenarioFile('crash', ['two-writes', 'leaks'], {}, { API_TOKEN: 'hunter2-hunter2' });
    const saved = join(folder, 'saved.yaml');
    const found = await stuckcheck(['fuzz', file, ALLOW, '--runs', '1', '--save', saved]);
    expect(found).toMatchObject({ status: 1, stdout: expect.stringContaining('logs: using (hidden) and (hidden)') });
    expect(readFileSync(saved, 'utf8')).toContain('request: create ConfigMap/default/a-copy');
    expect(readFileSync(saved, 'utf8')).not.toContain('hunter2');
    const report = join(folder, 'report.json');
    expect((await stuckcheck(['replay', saved, ALLOW, '--format', 'json', '--output', report])).status).toBe(1);
    for (const format of ['html', 'junit', 'sarif', 'markdown'])
      expect((await stuckcheck(['merge', report, '--format', format])).stdout).toContain('is missing in the end');
  });

  it('in a module needs no flag, but its saved file does', async () => {
    const [file, saved] = [join(folder, 'design.ts'), join(folder, 'of-module.yaml')];
    const operator = { name: 'copier', command: [process.execPath, resolve(OPERATOR), 'two-writes'] };
    const rest = JSON.stringify({ quiet: '250ms', timeline: [write('one')] });
    const scenario = `{ controllers: [defineProcess(${JSON.stringify(operator)})], ...${rest} }`;
    writeFileSync(file, `import { defineProcess } from 'stuckcheck';\nexport default ${scenario};`);
    expect((await stuckcheck(['fuzz', file, '--runs', '1', '--save', saved])).status).toBe(1);
    expect((await stuckcheck(['replay', saved])).status).toBe(2);
    expect((await stuckcheck(['replay', saved, ALLOW])).status).toBe(1);
  });
});

describe.each([
  ['site', 'node, site-operator.mjs', ['Secret/default/shop-key-*', 'Service/default/shop']],
  ['note', 'sh, note-operator.sh', ['ConfigMap/default/greeting']],
])('the %s example', (name, command, objects) => {
  const test = it.skipIf(name === 'note' && !findProgram('kubectl'));
  const fuzz = (...more: string[]) =>
    stuckcheck(['fuzz', `examples/processes/${name}.yaml`, ALLOW, '--seed', '1', '--format', 'json', ...more]);

  test('has its bugs', { timeout: 600_000 }, async () => {
    const [{ findings }] = JSON.parse((await fuzz()).stdout).results;
    expect(findings.map(({ object }: { object: string }) => object).sort()).toEqual(objects);
  });

  test('holds once it is fixed', { timeout: 600_000 }, async () => {
    const { stdout } = await fuzz('--set', `processes.0.command=[${command}, --fixed]`);
    expect(JSON.parse(stdout).results).toMatchObject([{ verdict: 'holds' }]);
  });
});
