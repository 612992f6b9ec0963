import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { accessSync, constants, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request as httpsRequest } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiRequest, ApiResponse } from '../../src/api/kubernetes.js';

export interface RealServer {
  request(request: ApiRequest): Promise<ApiResponse>;
  stop(): Promise<void>;
}

/** A program in the folder that KUBEBUILDER_ASSETS names, or else on PATH. */
export function findProgram(name: string): string | undefined {
  const folders = [process.env.KUBEBUILDER_ASSETS, ...(process.env.PATH ?? '').split(delimiter)];
  return folders
    .flatMap((folder) => (folder ? [join(folder, name)] : []))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

export function requireProgram(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} is neither on PATH nor in KUBEBUILDER_ASSETS; see docs/api-server.md`);
  return path;
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function eventually(what: string, holds: () => Promise<boolean>, seconds = 60): Promise<void> {
  for (const deadline = Date.now() + 1000 * seconds; !(await holds().catch(() => false)); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`);
  }
}

export function client(port: number, token: string, authority: () => string | Buffer): RealServer['request'] {
  let agent: Agent | undefined;
  return ({ method, path, contentType = 'application/json', accept = 'application/json', body }) =>
    new Promise((resolve, reject) => {
      agent ??= new Agent({ keepAlive: true, ca: authority() });
      const payload = typeof body === 'string' ? body : (JSON.stringify(body) ?? '');
      const headers = {
        authorization: `Bearer ${token}`,
        accept,
        'content-type': contentType,
        'content-length': Buffer.byteLength(payload),
      };
      const sent = httpsRequest({ host: '127.0.0.1', port, method, path, agent, headers }, (response) => {
        const parse = (received: string): ApiResponse['body'] => {
          if (!response.headers['content-type']?.includes('json')) return { text: received };
          if (!path.includes('watch=true')) return JSON.parse(received);
          return {
            events: received
              .split('\n')
              .filter(Boolean)
              .map((line) => JSON.parse(line)),
          };
        };
        const reply = (received: string): ApiResponse => ({ code: response.statusCode ?? 0, body: parse(received) });
        text(response).then(reply).then(resolve, reject);
      });
      sent.on('error', reject).end(payload);
    });
}

function flags(values: Record<string, string | number | undefined>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}

/** Starts etcd and kube-apiserver on loopback, with their files in a temporary folder. */
export async function startRealServer(
  moreFlags: Parameters<typeof flags>[0] = {},
): Promise<RealServer & { port: number; token: string; authority: Buffer }> {
  const [etcd, apiserver] = [requireProgram('etcd'), requireProgram('kube-apiserver')];
  const folder = mkdtempSync(join(tmpdir(), 'stuckcheck-live-'));
  const [port = 0, clientPort, peerPort] = await freePorts(3);
  const [clients, peers] = [`http://127.0.0.1:${clientPort}`, `http://127.0.0.1:${peerPort}`];
  const token = randomBytes(16).toString('hex');
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFileSync(join(folder, 'sa.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${token},admin,admin,system:masters\n`);
  const log = openSync(join(folder, 'log'), 'a');
  const run = (program: string, options: Parameters<typeof flags>[0]): ChildProcess =>
    spawn(program, flags(options), { cwd: folder, stdio: ['ignore', log, log] });
  const children = [
    run(etcd, {
      ...{ 'data-dir': 'etcd', 'unsafe-no-fsync': 'true', 'initial-cluster': `default=${peers}` },
      ...{ 'listen-client-urls': clients, 'advertise-client-urls': clients },
      ...{ 'listen-peer-urls': peers, 'initial-advertise-peer-urls': peers },
    }),
    run(apiserver, {
      ...{ 'etcd-servers': clients, 'bind-address': '127.0.0.1', 'secure-port': port, 'cert-dir': '.' },
      ...{
        'advertise-address': '127.0.0.1',
        'endpoint-reconciler-type': 'none',
        'service-cluster-ip-range': '10.0.0.0/16',
      },
      ...{
        'token-auth-file': 'tokens.csv',
        'authorization-mode': 'RBAC',
        'service-account-issuer': `https://127.0.0.1:${port}`,
      },
      ...{ 'service-account-key-file': 'sa.key', 'service-account-signing-key-file': 'sa.key' },
      ...moreFlags,
    }),
  ];
  const exits = children.map((child) => once(child, 'exit'));
  const kill = (): void => {
    for (const child of children) child.kill('SIGKILL');
  };
  const stop = async (): Promise<void> => {
    kill();
    await Promise.all(exits);
    rmSync(folder, { recursive: true, force: true });
  };
  process.once('exit', kill);
  const certificate = (): Buffer => {
    // The key is written after the certificate, so by then the certificate is whole.
    accessSync(join(folder, 'apiserver.key'));
    return readFileSync(join(folder, 'apiserver.crt'));
  };
  const request = client(port, token, certificate);
  try {
    for (const path of ['/readyz', '/api/v1/namespaces/default']) {
      await eventually(path, async () => (await request({ method: 'GET', path })).code === 200, 120);
    }
  } catch (error) {
    const tail = readFileSync(join(folder, 'log'), 'utf8').slice(-2000);
    await stop();
    throw new Error(`kube-apiserver did not start:\n${tail}`, { cause: error });
  }
  return { request, stop, port, token, authority: certificate() };
}

export function kubeconfigOf({ port, token, authority }: Awaited<ReturnType<typeof startRealServer>>): string {
  const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority-data': authority.toString('base64') };
  return JSON.stringify({
    ...{ apiVersion: 'v1', kind: 'Config', 'current-context': 'live' },
    clusters: [{ name: 'live', cluster }],
    users: [{ name: 'live', user: { token } }],
    contexts: [{ name: 'live', context: { cluster: 'live', user: 'live' } }],
  });
}
