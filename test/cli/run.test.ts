import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { RELEASES } from '../../model/flux/releases.js';
import { check } from '../../src/api/index.js';
import { start, stuckcheck } from './command.js';
import { folderWith } from './folder.js';

const BLOCKED = 'scenarios/blocked-repository.yaml';
const HEALTHY = 'scenarios/healthy-helm-repository.yaml';
const UNKNOWN = ['--set', 'known=[]', '--no-remedies'];
/** A search that goes on for far longer than any test. */
const ENDLESS = ['--no-reduce', '--faults', '50', '--max-states', '1e9'];

async function json(...args: string[]) {
  const { status, stdout, stderr } = await stuckcheck([...args, '--format', 'json']);
  expect(stderr).toBe('');
  return { status, ...JSON.parse(stdout, (key, value) => (key === 'milliseconds' ? 0 : value)) };
}

describe('the exit status', () => {
  it.each([
    [0, 'holds', ['check', HEALTHY]],
    [0, 'violated', ['check', BLOCKED, '--no-remedies']],
    [1, 'violated', ['check', BLOCKED, ...UNKNOWN]],
    [1, 'holds, 1 expectation failed', ['replay', HEALTHY, '--set', 'timeline.2.expect.status=False']],
    [3, 'inconclusive', ['check', HEALTHY, '--max-states', '10']],
    [3, 'inconclusive', ['check', HEALTHY, ...ENDLESS, '--timeout', '200ms']],
    [0, 'inconclusive', ['check', HEALTHY, '--max-states', '10', '--allow-inconclusive']],
  ])('is %i when the first line says %s (%#)', async (expected, verdict, args) => {
    const { status, stdout, stderr } = await stuckcheck(args);
    expect(stdout.split('\n')[0]).toContain(`: ${verdict} (`);
    expect(stdout).not.toContain('\u001b');
    expect({ status, stderr }).toEqual({ status: expected, stderr: '' });
  });

  it.each([
    [['check', HEALTHY, 'absent.yaml'], 'stuckcheck: absent.yaml: no such file or folder'],
    [['check', 'package.json'], 'package.json:1: is not a scenario'],
    [['check', HEALTHY, '--flux', '9.9'], '--flux: unknown Flux release "9.9"'],
    [['check', HEALTHY, '--timeout', 'soon'], 'must be a duration'],
    [['check', HEALTHY, '--max-states', '0'], 'must be a whole number of 1 or more'],
    [['check', HEALTHY, '--shard', '0/2'], 'with I from 1 to N'],
    [['check', HEALTHY, '--base', 'main'], "is for a cluster's folder"],
    [['check', HEALTHY, '--formt', 'json'], 'Did you mean --format?'],
    [['check', HEALTHY, '--output', 'absent/report.txt'], 'absent: no such file or folder'],
    [['merge', 'package.json'], 'package.json: is not a report'],
    [['chek'], 'Did you mean check?'],
    [[], 'Usage: stuckcheck'],
  ])('is 2 for %j, before anything runs', async (args, message) => {
    const { status, stdout, stderr } = await stuckcheck(args);
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  });

  it('stays the verdict when the reader closes the pipe', async () => {
    const { child, finished } = start(['check', BLOCKED, ...UNKNOWN]);
    child.stdout.destroy();
    expect(await finished).toMatchObject({ status: 1, stderr: '' });
  });
});

describe('files', () => {
  it('writes --output and leaves standard output empty', async () => {
    const folder = folderWith();
    const { stdout, stderr } = await stuckcheck([
      'replay',
      HEALTHY,
      '--format',
      'json',
      '--output',
      join(folder, 'r.json'),
    ]);
    expect(stdout).toBe('');
    expect(stderr).toContain('healthy-helm-repository: holds');
    expect(readdirSync(folder)).toEqual(['r.json']);
    expect(JSON.parse(readFileSync(join(folder, 'r.json'), 'utf8')).results).toMatchObject([{ verdict: 'holds' }]);
  });

  it.each(['--output', '--save'])('never lets %s replace an input', async (option) => {
    const text = readFileSync(BLOCKED, 'utf8');
    const cwd = folderWith({ 'a/s.yaml': text });
    expect(await stuckcheck(['check', 'a', option, './a/../a/s.yaml'], { cwd })).toMatchObject({ status: 2 });
    expect(readFileSync(join(cwd, 'a/s.yaml'), 'utf8')).toBe(text);
  });

  it.each([
    ['check', BLOCKED, ...UNKNOWN],
    ['fuzz', HEALTHY, '--seed', '1', '--runs', '50', '--no-remedies'],
  ])('saves a finding of %s that replays to the same finding', async (...args) => {
    const saved = join(folderWith(), 'saved.yaml');
    const found = await stuckcheck([...args, '--format', 'json', '--save', saved]);
    const { property, object, explanation, trace } = JSON.parse(found.stdout).results[0].findings[0];
    const { status, results } = await json('replay', saved, '--no-remedies');
    expect(status).toBe(1);
    expect(results[0].findings[0]).toMatchObject({ property, object, explanation, trace: { loop: trace.loop } });
    expect(results[0].notes.join()).not.toContain('schedule');
  });

  it('saves nothing where there is no finding, and says so', async () => {
    const saved = join(folderWith(), 'saved.yaml');
    expect((await stuckcheck(['replay', HEALTHY, '--save', saved])).stderr).toContain('is not written');
    expect(existsSync(saved)).toBe(false);
  });
});

describe('one report', () => {
  it('comes from the seed that a run prints', async () => {
    const fuzz = ['fuzz', HEALTHY, '--runs', '20', '--no-remedies'];
    const first = await json(...fuzz);
    expect(await json(...fuzz, '--seed', String(first.results[0].seed))).toEqual(first);
  });

  it('comes from any number of workers, and from shards', async () => {
    const check = ['check', BLOCKED, HEALTHY, 'scenarios/secret-arrives-late.yaml', '--no-remedies'];
    const whole = await json(...check, '--workers', '0');
    expect(await json(...check, '--workers', '3')).toEqual(whole);
    const folder = folderWith();
    const files = [1, 2].map((index) => join(folder, `${index}.json`));
    for (const [at, file] of files.entries()) {
      await stuckcheck([...check, '--shard', `${at + 1}/2`, '--format', 'json', '--output', file]);
    }
    expect(await json('merge', ...files.toReversed())).toEqual(whole);
    expect(await json('merge', ...files.slice(0, 1))).toMatchObject({
      status: 3,
      results: [{ verdict: 'violated' }, { verdict: 'inconclusive' }, { verdict: 'violated' }],
    });
  });

  it('has a result for every release under --flux all, the same as on that release alone', async () => {
    const check = ['check', 'scenarios/frozen-watch-cache.yaml', '--no-remedies'];
    const { results } = await json(...check, '--flux', 'all');
    expect(results.map(({ flux }) => flux)).toEqual(RELEASES.map(({ flux }) => flux));
    for (const flux of ['0.38.3', '0.39.0']) {
      expect(results).toContainEqual((await json(...check, '--flux', flux)).results[0]);
    }
  });
});

it('shows the affected releases as ranges, from the first that can run the scenario', async () => {
  const { stdout } = await stuckcheck(['check', 'scenarios/ecr-token-expires.yaml', '--flux', 'all', '--no-remedies']);
  expect(stdout.split('\n').slice(1, 4)).toEqual([
    expect.stringMatching(/^ {2}0\.31\.0 to 0\.31\.2 +violated: eventually-ready/),
    expect.stringMatching(/^ {2}0\.31\.3 to \S+ +holds$/),
    '',
  ]);
  expect(stdout).toContain('releases before 0.31.0 are left out');
});

describe('a run that cannot finish', () => {
  it('prints what it has on Ctrl-C', async () => {
    const folder = folderWith({ 'empty.yaml': 'apiVersion: stuckcheck/v1\nkind: Scenario\ntimeline: []' });
    const { child, finished } = start(['check', folder, HEALTHY, ...ENDLESS, '--allow-inconclusive']);
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    const { status, stdout } = await finished;
    expect(stdout).toMatch(/^empty: .*Effort: .*healthy-helm-repository: inconclusive.*interrupted/s);
    expect(status).toBe(3);
  });

  it('is inconclusive when memory runs out, and the next one still runs', async () => {
    const env = { NODE_OPTIONS: '--max-old-space-size=40' };
    const { status, stdout } = await stuckcheck(['check', HEALTHY, HEALTHY, ...ENDLESS, '--workers', '1'], { env });
    expect(stdout.match(/: inconclusive \(.*\n.*memory/g)).toHaveLength(2);
    expect(status).toBe(3);
  });
});

it.each([
  ['Flux objects', readFileSync(BLOCKED, 'utf8')],
  [
    'no Flux object',
    `apiVersion: stuckcheck/v1
kind: Scenario
timeline:
  - apply: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }]
  - expect: { object: ConfigMap/a, exists: true }
`,
  ],
])('gives a file with %s the result that the library gives it', async (_, text) => {
  const file = join(folderWith({ 's.yaml': text }), 's.yaml');
  const [{ file: _file, ...printed }] = (await json('check', file, '--no-remedies')).results;
  const { properties, schedule: _schedule, ...returned } = await check(file, { remedies: false });
  expect({ ...returned, stats: { ...returned.stats, milliseconds: 0 } }).toEqual(printed);
  expect(properties).toHaveLength(6);
});
