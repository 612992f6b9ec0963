import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { fluxCrd } from '../../model/flux/crds.js';
import { FLUX_KINDS } from '../../model/flux/kinds.js';
import { collect } from '../../src/diagnose/collect/collect.js';
import { parseScenario } from '../../src/scenario/load.js';
import { start, stuckcheck } from '../cli/command.js';
import { Api } from '../flux-live/cluster/api.js';
import { eventually, requireProgram, startRealServer } from './real-server.js';

const PASSWORD = 'plum-tree-4711';
const home = mkdtempSync(join(tmpdir(), 'stuckcheck-collect-'));
const calls = join(home, 'calls');
const env = { HOME: home, KUBECONFIG: join(home, 'config'), PATH: [home, process.env.PATH].join(delimiter) };
afterAll(() => rmSync(home, { recursive: true }));

// The real kubectl, behind a script that notes each command.
writeFileSync(
  join(home, 'kubectl'),
  `#!/bin/sh\necho "$1 $2" >> '${calls}'\nexec '${requireProgram('kubectl')}' "$@"\n`,
);
chmodSync(join(home, 'kubectl'), 0o755);
writeFileSync(env.KUBECONFIG, '');

const diagnose = (...args) => stuckcheck(['diagnose', '--cluster', ...args], { env });

it('is refused without kubectl, and without a context', async () => {
  expect(await stuckcheck(['diagnose', '--cluster'], { env: { ...env, PATH: join(home, 'none') } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs kubectl'),
  });
  expect(await diagnose()).toMatchObject({ status: 2, stderr: expect.stringContaining('no current context') });
});

it('diagnoses what stuckcheck serve serves, and only reads', async () => {
  const server = start([
    'serve',
    'test/flux-live/stuck/values-key-absent.yaml',
    '--at',
    '1h',
    '--kubeconfig',
    env.KUBECONFIG,
  ]);
  try {
    await once(server.child.stdout, 'data');
    const { status, stdout } = await diagnose();
    expect(stdout).toMatch(/HelmRelease\/apps\/web.*values\.yaml/s);
    expect(stdout).not.toMatch(/Not read \([^)]*\):[^:]*\bsecrets\b/);
    expect(status).toBe(1);
    expect(readFileSync(calls, 'utf8')).toMatch(/^((get|logs|api-resources) .*\n|config view\n)+$/);
  } finally {
    server.child.kill();
    await server.finished;
  }
  expect(await diagnose()).toMatchObject({ status: 2, stderr: expect.stringMatching(/context stuckcheck.*refused/) });
});

describe('on a real server', () => {
  beforeAll(async () => {
    const api = new Api(await startRealServer());
    const { groupKind, apiVersion, kind, plural, group } = FLUX_KINDS.GitRepository;
    const create = async (apiVersion, kind, name, namespace, rest = {}) =>
      expect(await api.create({ apiVersion, kind, metadata: { name, namespace }, ...rest })).toMatchObject({
        code: 201,
      });
    await api.create(
      fluxCrd(groupKind, '2.9.0', parseScenario({ timeline: [{ at: '0s', restart: 'source-controller' }] })) as never,
    );
    await eventually(kind, async () => (await api.discover(groupKind)) !== undefined);
    for (const namespace of ['team', 'other']) {
      await create('v1', 'Namespace', namespace, undefined);
      await create(apiVersion, kind, 'fleet', namespace, {
        spec: { interval: '1m', url: 'https://git.example.com/fleet' },
      });
      const ready = {
        type: 'Ready',
        status: 'True',
        reason: 'Succeeded',
        message: 'stored artifact',
        observedGeneration: 1,
        lastTransitionTime: '2025-01-01T00:00:00Z',
      };
      const body = { status: { observedGeneration: 1, conditions: [ready] } };
      await api.send('PATCH', `${groupKind}/${namespace}/fleet`, {
        body,
        subresource: 'status',
        patch: 'merge-patch+json',
      });
    }
    const metadata = { name: 'login', namespace: 'team', annotations: { copy: PASSWORD } };
    await api.create({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { password: PASSWORD } });
    const rbac = 'rbac.authorization.k8s.io';
    await create(`${rbac}/v1`, 'Role', 'reader', 'team', {
      rules: [{ apiGroups: [group], resources: [plural], verbs: ['list'] }],
    });
    await create(`${rbac}/v1`, 'RoleBinding', 'reader', 'team', {
      roleRef: { apiGroup: rbac, kind: 'Role', name: 'reader' },
      subjects: [{ apiGroup: rbac, kind: 'User', name: 'tenant' }],
    });
    const { port, token, authority } = api.server;
    const names = ['admin', 'tenant', 'stranger'];
    const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': authority.toString('base64') };
    const config = {
      ...{ apiVersion: 'v1', kind: 'Config', 'current-context': 'admin', clusters: [{ name: 'real', cluster }] },
      users: names.map((name) => ({ name, user: { token, as: name === 'admin' ? undefined : name } })),
      contexts: names.map((name) => ({ name, context: { cluster: 'real', user: name, namespace: 'team' } })),
    };
    writeFileSync(env.KUBECONFIG, JSON.stringify(config));
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    return () => api.server.stop();
  });

  it("keeps a Secret's keys, and nothing else of it", async () => {
    const { documents, isPartial } = await collect({});
    const secrets = documents.find(({ file }) => file === 'kubectl get secrets -A')?.text ?? '';
    expect(JSON.parse(secrets.replace(/.*/, '')).items).toMatchObject([
      { metadata: { name: 'login' }, data: { password: '' } },
    ]);
    expect(JSON.stringify(documents)).not.toMatch(new RegExp(`${PASSWORD}|${btoa(PASSWORD).slice(0, 12)}`));
    expect(isPartial).toBe(false);
  });

  it('names what a tenant may not read, and does not call the rest well', async () => {
    const { status, stdout } = await diagnose('--context', 'tenant');
    expect(stdout).toContain(
      'Not read (it is forbidden outside the namespace team): gitrepositories.source.toolkit.fluxcd.io.',
    );
    expect(stdout).toMatch(/Not read \(it is forbidden\): configmaps, .*events, .*secrets/);
    expect(status).toBe(3);
    expect(await diagnose('--context', 'tenant', '-n', 'team')).toMatchObject({ status: 0 });
  });

  it('is refused for a user who may read nothing, and for an unknown context', async () => {
    expect(await diagnose('--context', 'stranger')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('forbidden'),
    });
    expect(await diagnose('--context', 'nobody')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nobody'),
    });
  });
});
