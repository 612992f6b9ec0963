import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { fileError, InputError } from '../scenario/input-error.js';

export interface Access {
  readonly url: string;
  readonly token: string;
  /** The server's certificate, in PEM form. */
  readonly certificate: string;
}

const HEADER = '# Written by stuckcheck serve, and of no use once it has stopped.\n';

/** Only a file that is empty, or that an earlier run wrote, is replaced: a user's own kubeconfig is never lost. */
function clearPlace(file: string): void {
  const existing = lstatSync(file, { throwIfNoEntry: false });
  if (!existing) return;
  if (!existing.isFile() || (existing.size > 0 && !readFileSync(file, 'utf8').startsWith(HEADER))) {
    throw new InputError('it exists and was not written by stuckcheck serve; name another file', { file });
  }
  rmSync(file);
}

export function writeKubeconfig(file: string, { url, token, certificate }: Access): void {
  const name = 'stuckcheck';
  const cluster = { server: url, 'certificate-authority-data': Buffer.from(certificate).toString('base64') };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  try {
    clearPlace(file);
    writeFileSync(file, HEADER + stringify(config, { lineWidth: 0 }), { mode: 0o600, flag: 'wx' });
  } catch (error) {
    throw fileError(error, file);
  }
}
