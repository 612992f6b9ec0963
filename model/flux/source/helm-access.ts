import type { Identity } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { met } from '../common/fetch-stages.js';
import { wrapping } from '../common/reconcile-error.js';
import { has } from './behaviours.js';
import { type AuthSpec, cloudIdentity, requireOtherSecrets, secretIdentity } from './credentials.js';
import { helmRepository } from './messages.js';

export type HelmRepositorySpec = AuthSpec & {
  readonly url?: string;
  readonly type?: string;
  readonly timeout?: string;
};

export function isOci(holder: Parameters<typeof has>[0], spec: HelmRepositorySpec | undefined): boolean {
  return spec?.type === 'oci' && has(holder, 'ociHelmRepositories');
}

/** The repository's credentials, which a HelmChart reads for itself. `secret` is how the error names the Secret. */
export function helmIdentity(client: Client, spec: HelmRepositorySpec, secret: string): Identity {
  const { secretRef, certSecretRef } = spec;
  wrapping(client, helmRepository.tlsSecretUnreadable, {}, () => requireOtherSecrets(client, { certSecretRef }));
  if (!secretRef) return isOci(client, spec) && has(client, 'helmCloudLogin') ? cloudIdentity(spec) : {};
  return wrapping(client, helmRepository.secretUnreadable, { secret }, () => secretIdentity(client, secretRef));
}

export const credentialsUnreadable = met(helmRepository.secretUnreadable, helmRepository.tlsSecretUnreadable);
