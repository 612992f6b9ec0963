import { parseKey } from '../../kubernetes/object.js';
import { hostIn } from '../../remotes/docker-config.js';
import type { Identity } from '../../remotes/session.js';
import type { Client } from '../../runtime/client.js';
import { wrapping } from '../common/calls.js';
import { met } from '../common/fetch-stages.js';
import type { InRelease } from '../common/messages.js';
import { has } from './behaviours.js';
import { type AuthSpec, cloudIdentity, identityIn } from './credentials.js';
import { helmRepository as say, secret as words } from './messages.js';
import { checkBasicAuth, checkCertificates, DOCKER_CONFIG, readSecret, refuse, type Secret } from './secret.js';

// Source: source-controller v1.4.1 and v1.9.1, internal/helm/getter/client_opts.go and internal/helm/registry/auth.go.

export type HelmRepositorySpec = AuthSpec & {
  readonly url?: string;
  readonly type?: string;
  readonly timeout?: string;
};

export function isOci(holder: InRelease, spec: HelmRepositorySpec | undefined): boolean {
  return spec?.type === 'oci' && has(holder, 'ociHelmRepositories');
}

function fromDockerConfig({ name, outline: { docker }, identity }: Secret, url: string): Identity {
  const host = hostIn(url.replace(/^\w+:\/\//, ''));
  if (docker && 'error' in docker) refuse(words.dockerConfigUnreadable({ name, error: docker.error }));
  else if (docker && !docker.registries.map(hostIn).includes(host)) refuse(words.noAuthConfig({ host, name }));
  return identity;
}

/** The repository's credentials, which a HelmChart reads for itself. */
export function helmIdentity(client: Client, spec: HelmRepositorySpec): Identity {
  const { secretRef, certSecretRef, url = '' } = spec;
  const { namespace } = parseKey(client.key);
  if (certSecretRef) {
    const names = { namespace, name: certSecretRef.name };
    const certificates = wrapping(client, say.tlsSecretUnreadable, names, () => readSecret(client, certSecretRef));
    wrapping(client, say.tlsSecretUnusable, {}, () => checkCertificates(client, certificates));
  }
  if (!secretRef) {
    return isOci(client, spec) && has(client, 'helmCloudLogin') ? cloudIdentity(spec) : (identityIn(url) ?? {});
  }
  // Before the two kinds shared this code, a HelmChart left out the namespace.
  const isShort = !has(client, 'helmClientOptions') && parseKey(client.key).kind === 'HelmChart';
  const path = isShort ? secretRef.name : `${namespace}/${secretRef.name}`;
  const secret = wrapping(client, say.secretUnreadable, { secret: path }, () => readSecret(client, secretRef));
  if (secret.fitsAnyReader) return secret.identity;
  wrapping(client, say.secretUnusable, {}, () => checkBasicAuth(client, secret));
  if (isOci(client, spec) && secret.outline.type === DOCKER_CONFIG) {
    return wrapping(client, say.loginUnusable, {}, () => fromDockerConfig(secret, url));
  }
  if (secret.holds('username') && secret.holds('password')) return secret.identity;
  return identityIn(url) ?? secret.anonymous('username and password');
}

export const credentialsUnusable = met(
  say.tlsSecretUnreadable,
  say.tlsSecretUnusable,
  say.secretUnreadable,
  say.secretUnusable,
  say.loginUnusable,
);
