import type { Identity } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { has } from './behaviours.js';
import { type AuthSpec, cloudIdentity, requireOtherSecrets, secretIdentity } from './credentials.js';
import { wrapping } from './problem.js';

export type HelmRepositorySpec = AuthSpec & {
  readonly url?: string;
  readonly type?: string;
  readonly timeout?: string;
};

export function isOci(holder: Parameters<typeof has>[0], spec: HelmRepositorySpec | undefined): boolean {
  return spec?.type === 'oci' && has(holder, 'ociHelmRepositories');
}

/** The repository's credentials, which a HelmChart reads for itself. `shown` is how the error names the Secret. */
export function helmIdentity(client: Client, spec: HelmRepositorySpec, shown: string): Identity {
  const { secretRef, certSecretRef } = spec;
  wrapping('AuthenticationFailed', 'failed to get TLS authentication secret', () =>
    requireOtherSecrets(client, { certSecretRef }),
  );
  if (!secretRef) return isOci(client, spec) && has(client, 'helmCloudLogin') ? cloudIdentity(spec) : {};
  const secret = has(client, 'helmClientOptions') ? 'authentication secret' : 'secret';
  const prefix = has(client, 'sourceRewrite') ? `failed to get ${secret} '${shown}'` : 'auth secret error';
  return wrapping('AuthenticationFailed', prefix, () => secretIdentity(client, secretRef));
}
