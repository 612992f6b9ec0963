import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { MINUTE } from '../../engine/duration.js';

/** For one run of a program. */
export const RUN_LIMITS = { timeout: 2 * MINUTE, maxBuffer: 2 ** 28 };

/** No such port exists, so a request fails before a socket is opened. */
const NO_PROXY_THERE = 'http://127.0.0.1:99999';
/** kustomize and helm have no switch for the network, but Go's HTTP client and git have these. */
const OFFLINE = {
  GIT_ALLOW_PROTOCOL: 'none',
  HTTP_PROXY: NO_PROXY_THERE,
  HTTPS_PROXY: NO_PROXY_THERE,
  // Go bypasses the proxy for loopback. But as a CGI script it refuses all plain HTTP (x/net, http/httpproxy)...
  REQUEST_METHOD: 'GET',
  // ...and with no trusted certificate, HTTPS ends at the handshake.
  SSL_CERT_FILE: '/dev/null',
  SSL_CERT_DIR: '/dev/null',
};
/** A Linux network namespace has no way out at all, not even to the machine's loopback. */
const UNSHARE_FLAGS = ['--user', '--map-root-user', '--net'];

/** A relative entry in PATH would let the repository under test supply the program. */
const searchPath = (): string[] => (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));

export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return searchPath()
    .map((folder) => join(folder, file))
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The words that start a program without a network, where the system allows that. */
export function isolated(program: string): string[] {
  const unshare = findProgram('unshare');
  // Many containers and some distributions forbid namespaces.
  const isolates = unshare !== undefined && spawnSync(unshare, [...UNSHARE_FLAGS, unshare, '--version']).status === 0;
  return isolates ? [unshare, ...UNSHARE_FLAGS, program] : [program];
}

/** Version managers need HOME to find the program. The rest of the environment may hold the job's secrets. */
export const offlineEnvironment = (): NodeJS.ProcessEnv => ({
  PATH: searchPath().join(delimiter),
  HOME: process.env.HOME,
  ...OFFLINE,
});
