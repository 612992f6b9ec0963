import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { KubeObject } from '../../model/kubernetes/object.js';
import { createApiServer } from '../../model/kubernetes/server/api-server.js';
import { badRequest } from '../../model/kubernetes/status.js';
import { InputError } from '../scenario/input-error.js';
import { type Backend, requestListener } from './http.js';
import { type Access, writeKubeconfig } from './kubeconfig.js';

export interface ServeOptions {
  readonly crds?: readonly KubeObject[];
  /** Stored objects, managedFields included. */
  readonly objects?: readonly KubeObject[];
  /** The file to write. */
  readonly kubeconfig: string;
  /** By default, any that is free. */
  readonly port?: number;
}

export interface Serving extends Access {
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
const STANDARD_NAMESPACES = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];
const IP_ADDRESS_NAME = 7;

/** kubectl sends a token only over TLS. The key lives in memory, for this process alone. */
async function selfSigned(): Promise<{ key: string; cert: string }> {
  const { generate } = await import('selfsigned');
  const pair = await generate([{ name: 'commonName', value: 'stuckcheck' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: IP_ADDRESS_NAME, ip: LOOPBACK }] }],
  });
  return { key: pair.private, cert: pair.cert };
}

async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`port ${port} ${code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`}`, {
      file: '--port',
    });
  }
  return `https://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

function answerGarbledRequests(server: Server): void {
  const status = JSON.stringify(badRequest('the request is not valid HTTP, or its headers are too large').status);
  const head = [
    'HTTP/1.1 400 Bad Request',
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${status.length}`,
  ];
  server.on('clientError', (_error, socket) => socket.end([...head, '', status].join('\r\n'), () => socket.destroy()));
}

let keys: ReturnType<typeof selfSigned> | undefined;

/** What every cluster has, and programs count on. */
export function standardNamespaces(namespaces: readonly string[] = []): KubeObject[] {
  return [...new Set([...STANDARD_NAMESPACES, ...namespaces])].map((name) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name },
  }));
}

/** Serves the model on loopback, behind a new token, and writes a kubeconfig for it. */
export function serve({ crds, objects = [], kubeconfig, port }: ServeOptions): Promise<Serving> {
  const model = createApiServer({ crds, objects, controllers: true, workloads: true, clock: () => new Date() });
  for (const body of standardNamespaces())
    model.request({ method: 'POST', path: '/api/v1/namespaces', body, userAgent: 'kube-apiserver' });
  return serveBackend(model, kubeconfig, port);
}

export async function serveBackend(model: Backend, kubeconfig: string, port = 0): Promise<Serving> {
  const token = randomBytes(32).toString('hex');
  keys ??= selfSigned();
  const { key, cert } = await keys;
  // Closing an idle connection can fail the write that a client has just sent on it: a fault that nobody asked for.
  const server = createServer({ key, cert, keepAliveTimeout: 0 }, requestListener(model, token));
  answerGarbledRequests(server);
  const access = { url: await listen(server, port), token, certificate: cert };
  const close = async (): Promise<void> => {
    server.close();
    server.closeAllConnections();
    await once(server, 'close');
  };
  try {
    writeKubeconfig(kubeconfig, access);
  } catch (error) {
    await close();
    throw error;
  }
  return { ...access, close };
}
