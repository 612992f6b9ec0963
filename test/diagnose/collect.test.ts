import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { collect, withGaps } from '../../src/diagnose/collect/collect.js';
import { investigate } from '../../src/diagnose/diagnosis.js';

const home = mkdtempSync(join(tmpdir(), 'stuckcheck-kubectl-'));
afterAll(() => rmSync(home, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const listOf = (...items) => `echo '${JSON.stringify({ items })}'`;
const source = {
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'GitRepository',
  metadata: { name: 'fleet', namespace: 'apps', generation: 1 },
  spec: { interval: '1m', url: 'https://git.example.com/fleet' },
  status: { observedGeneration: 1, conditions: [{ type: 'Ready', status: 'True', message: 'stored artifact' }] },
};
const controller = (replicas, ready) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'source-controller', namespace: 'flux-system', generation: 1 },
  spec: { replicas, template: { spec: { containers: [{ image: 'ghcr.io/fluxcd/source-controller:v1.9.1' }] } } },
  status: {
    ...{ observedGeneration: 1, replicas, updatedReplicas: replicas, readyReplicas: ready, availableReplicas: ready },
    conditions: [{ type: 'Available', status: ready < replicas ? 'False' : 'True' }],
  },
});

/** Diagnoses through a script that stands for kubectl. `answers` has its commands, by the start of its arguments. */
async function diagnosed(answers) {
  const all = {
    config: 'echo lab',
    'api-resources': `printf 'NAME  SHORTNAMES  APIVERSION  NAMESPACED  KIND\\n%s\\n%s\\n' 'gitrepositories  gitrepo  source.toolkit.fluxcd.io/v1  true  GitRepository' 'buckets    source.toolkit.fluxcd.io/v1  true  Bucket'`,
    'get gitrepositories': listOf(source),
    'get deployments': listOf(controller(1, 1)),
    logs: 'true',
    ...answers,
  };
  const cases = Object.entries(all).map(([start, answer]) => `'${start}'*) ${answer};;`);
  const script = ['#!/bin/sh', `printf '%s\\n' "$*" >> '${home}/calls'`, 'case "$*" in', ...cases];
  writeFileSync(join(home, 'kubectl'), [...script, '*go-template*) ;;', `*) ${listOf()};;`, 'esac\n'].join('\n'), {
    mode: 0o755,
  });
  vi.stubEnv('PATH', [home, process.env.PATH].join(delimiter));
  vi.stubEnv('KUBECONFIG', join(home, 'config'));
  const collection = await collect({});
  return withGaps(investigate(collection.documents, { remedies: false }).result, collection);
}

describe.skipIf(process.platform === 'win32')('a live cluster', () => {
  it('is well if all its objects are Ready, and each call names the context', async () => {
    expect(await diagnosed({})).toMatchObject({ verdict: 'holds', flux: '2.9.0' });
    const calls = readFileSync(join(home, 'calls'), 'utf8').trim().split('\n');
    expect(calls.filter((call) => !call.endsWith('--context=lab'))).toEqual([expect.stringMatching(/^config view/)]);
    expect(calls).toContainEqual(expect.stringMatching(/^logs deployment\/source-controller -n flux-system --tail/));
  });

  it.for([
    ['scaled to zero', controller(0, 0)],
    ['not available', controller(1, 0)],
  ])('is not well with a controller that is %s, whatever its objects last said', async ([, deployment]) => {
    const { verdict, diagnosis } = await diagnosed({ 'get deployments': listOf(deployment) });
    expect(verdict).not.toBe('holds');
    expect(diagnosis?.cases[0]?.object).toBe('Deployment/flux-system/source-controller');
  });

  it.for(['echo Welcome', 'echo null', 'true'])('is not called well if `%s` answers for a kind', async (answer) => {
    expect(await diagnosed({ 'get buckets': answer })).toMatchObject({
      verdict: 'inconclusive',
      notes: expect.arrayContaining([expect.stringMatching(/other than a list.*buckets/)]),
    });
  });

  it("names a log that can't be read", async () => {
    const { notes } = await diagnosed({ logs: 'echo "Error from server (Forbidden): no" >&2; exit 1' });
    expect(notes).toContain('Not read (it is forbidden): the log of source-controller.');
  });
});
