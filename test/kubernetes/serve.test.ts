import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { connect } from 'node:tls';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadScenario, parseScenario } from '../../src/scenario/load.js';
import { clusterAt } from '../../src/serve/cluster-at.js';
import { type Serving, serve } from '../../src/serve/serve.js';
import { start, stuckcheck } from '../cli/command.js';
import { client } from '../live/real-server.js';
import { CONFIG_MAPS, configMap } from './server.js';

const folder = mkdtempSync(join(tmpdir(), 'stuckcheck-serve-'));
const kubeconfig = join(folder, 'config');
afterAll(() => rmSync(folder, { recursive: true }));

describe('the server', () => {
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'a', namespace: 'default' },
    data: { password: btoa('hunter2') },
  };
  let serving: Serving;
  const port = () => Number(new URL(serving.url).port);
  const request = (sent, token = serving.token) => client(port(), token, () => serving.certificate)(sent);
  const alive = async () => expect((await request({ method: 'GET', path: CONFIG_MAPS })).code).toBe(200);
  beforeAll(async () => {
    serving = await serve({ objects: [secret], kubeconfig });
  });
  afterAll(() => serving.close());

  it('is on loopback, and only its owner can read the kubeconfig', () => {
    const { clusters, users } = parse(readFileSync(kubeconfig, 'utf8'));
    expect([clusters[0].cluster.server, users[0].user.token]).toEqual([`https://127.0.0.1:${port()}`, serving.token]);
    expect(statSync(kubeconfig).mode & 0o777).toBe(0o600);
  });

  it.for(['', 'wrong'])('answers 401 to the token "%s"', async (token) => {
    expect(await request({ method: 'GET', path: '/version' }, token)).toMatchObject({
      code: 401,
      body: { kind: 'Status' },
    });
  });

  it.for([
    [400, '{"kind":'],
    [413, 'x'.repeat(5_000_000)],
  ])('answers %i to a bad body, and lives', async ([code, body]) => {
    expect(await request({ method: 'POST', path: CONFIG_MAPS, body })).toMatchObject({
      code,
      body: { kind: 'Status', code },
    });
    await alive();
  });

  it('answers what is not HTTP with a Status, and lives', async () => {
    const socket = connect({ host: '127.0.0.1', port: port(), ca: serving.certificate });
    socket.write('nonsense\r\n\r\n');
    expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*"kind":"Status"/s);
    await alive();
  });

  it('serves the objects that it was given', async () => {
    const { body } = await request({ method: 'GET', path: '/api/v1/namespaces/default/secrets/a' });
    expect(atob(body.data.password)).toBe('hunter2');
  });

  it('streams a watch until its timeout', async () => {
    const options = { ca: serving.certificate, headers: { authorization: `Bearer ${serving.token}` } };
    const [response] = await once(get(`${serving.url}${CONFIG_MAPS}?watch=true&timeoutSeconds=2`, options), 'response');
    await request({ method: 'POST', path: CONFIG_MAPS, body: configMap('watched') });
    expect(JSON.parse(await text(response))).toMatchObject({
      type: 'ADDED',
      object: { metadata: { name: 'watched' } },
    });
  });

  it('says so when its port is taken', async () => {
    await expect(serve({ kubeconfig, port: port() })).rejects.toThrow(`port ${port()} is in use`);
  });
});

describe("a scenario's cluster", () => {
  it('is as the replay has it at that time', () => {
    const scenario = loadScenario('scenarios/secret-ref-stays.yaml');
    const kinds = (time) => clusterAt(scenario, time).objects.map(({ kind }) => kind);
    expect([kinds(0).includes('Kustomization'), kinds(60_000).includes('Kustomization')]).toEqual([false, true]);
    const uids = clusterAt(scenario, 60_000).objects.map(({ metadata }) => metadata.uid);
    expect(new Set(uids).size).toBe(uids.length);
  });

  it("hides a Secret's value where it has reached another object", () => {
    const metadata = { name: 'a', namespace: 'default' };
    const manifests = [
      { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { password: 'hunter2' } },
      configMap('a', { metadata, data: { dsn: 'password=hunter2' } }),
    ];
    const { objects } = clusterAt(parseScenario({ timeline: [{ at: '0s', apply: manifests }] }), 0);
    expect(JSON.stringify(objects)).not.toMatch(/hunter2|aHVudGVyMg/);
    expect(objects.find(({ kind }) => kind === 'ConfigMap').data.dsn).toMatch(/^password=redacted-\d$/);
  });
});

describe('stuckcheck serve', () => {
  it('runs until it is interrupted, replacing the kubeconfig of an earlier run', async () => {
    const { child, finished } = start([
      'serve',
      'scenarios/secret-ref-stays.yaml',
      '--at',
      '1h',
      '--kubeconfig',
      kubeconfig,
    ]);
    const [greeting] = await once(child.stdout, 'data');
    child.kill('SIGINT');
    expect(readFileSync(kubeconfig, 'utf8')).toContain(/https:\S+\d/.exec(greeting)[0]);
    expect(await finished).toMatchObject({ status: 0, stderr: '' });
  });

  it("leaves a user's own kubeconfig alone", async () => {
    const own = join(folder, 'own');
    writeFileSync(own, 'kind: Config\n');
    const { status, stderr } = await stuckcheck(['serve', '--kubeconfig', own]);
    expect([status, readFileSync(own, 'utf8')]).toEqual([2, 'kind: Config\n']);
    expect(stderr).toContain('was not written by stuckcheck serve');
  });
});
