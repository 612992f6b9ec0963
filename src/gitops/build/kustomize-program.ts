import { execFile, spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { MINUTE } from '../../engine/duration.js';
import { InputError } from '../../scenario/input-error.js';
import { BuildFailure, Unbuildable } from '../read/build-errors.js';

const PROGRAMS = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;
const HOW_TO_INSTALL =
  'this overlay needs kustomize, and neither kustomize nor kubectl is on PATH. Install one: ' +
  '"brew install kustomize", "conda install -c conda-forge kustomize", or see ' +
  'https://kubectl.docs.kubernetes.io/installation/kustomize/';
const LONGEST_BUILD = 2 * MINUTE;
const MOST_OUTPUT_BYTES = 2 ** 28;

/** Each overlay reads only files below its own folder. Plugins and Helm are off unless a flag asks for them. */
const FLAGS = ['--load-restrictor', 'LoadRestrictionsRootOnly'];
/** No such port exists, so a request fails before a socket is opened. */
const NO_PROXY_THERE = 'http://127.0.0.1:99999';
/** kustomize has no switch for the network, but Go's HTTP client and git have these. */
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

/** How kustomize reports that it was stopped, with the reason to give. Flux might have built the overlay. */
const STOPPED: readonly (readonly [RegExp, string])[] = [
  [/Get "https?:|failed to run '.*git|no 'git' program/i, 'it needs a file or a base from the network'],
  [/security; file/, "a plugin's configuration that it generates names a file outside the overlay's folder"],
];

function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  // A relative entry in PATH would let the repository under test supply the program.
  return searchPath()
    .map((folder) => join(folder, file))
    .find(isExecutable);
}

const searchPath = (): string[] => (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export const hasKustomize = (): boolean => PROGRAMS.some(([name]) => findProgram(name));

/** The words that start kustomize, up to the folder. `origin` names the overlay if the program is missing. */
export function kustomizeCommand(origin: string): string[] {
  const found = PROGRAMS.map(([name, verb]) => ({ program: findProgram(name), verb })).find(({ program }) => program);
  if (!found?.program) throw new InputError(HOW_TO_INSTALL, { file: origin });
  const unshare = findProgram('unshare');
  // Many containers and some distributions forbid namespaces.
  const isolates = unshare !== undefined && spawnSync(unshare, [...UNSHARE_FLAGS, unshare, '--version']).status === 0;
  return [...(isolates ? [unshare, ...UNSHARE_FLAGS] : []), found.program, found.verb, ...FLAGS];
}

/** What kustomize prints for `folder`. @throws BuildFailure, Unbuildable */
export function runKustomize([program = '', ...args]: string[], folder: string, signal?: AbortSignal): Promise<string> {
  // Version managers need HOME to find the program. The rest of the environment may hold the job's secrets.
  const env = { PATH: searchPath().join(delimiter), HOME: process.env.HOME, ...OFFLINE };
  const options = { env, maxBuffer: MOST_OUTPUT_BYTES, timeout: LONGEST_BUILD, signal };
  return new Promise((resolve, reject) => {
    execFile(program, [...args, folder], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (signal?.aborted) return reject(signal.reason);
      const complaint = /^error: (.*)/ims.exec(stderr)?.[1]?.trim();
      const [, stopped] = STOPPED.find(([pattern]) => pattern.test(stderr)) ?? [];
      if (stopped) reject(new Unbuildable(stopped));
      else if (complaint && error.code === 1 && !complaint.startsWith('unknown flag'))
        reject(new BuildFailure(complaint));
      else reject(new Unbuildable(`kustomize did not finish (${error.signal ?? `exit status ${error.code}`})`));
    });
  });
}
