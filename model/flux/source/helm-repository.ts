import { parseError, schemeOf } from '../../remotes/address.js';
import { digestOf } from '../../remotes/content.js';
import { indexOf } from '../../remotes/holdings.js';
import { type Identity, Session } from '../../remotes/session.js';
import { httpError } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import { stop, wrapping } from '../common/calls.js';
import { type FetchInput, met } from '../common/fetch-stages.js';
import { fluxGroupKind } from '../kinds.js';
import { newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { type AuthSpec, cloudIdentity, requireOtherSecrets, secretIdentity } from './credentials.js';
import { helmRepository } from './messages.js';
import { type Fetched, sourceChart, unlessStored } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { remoteTimeout } from './summary.js';

// Source: source-controller v0.20.1, v1.0.1 and v1.9.1, helmrepository_controller.go.

export const HELM_REPOSITORY = fluxGroupKind('HelmRepository');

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

function urlError(client: Client, url: string): string | undefined {
  const scheme = schemeOf(url);
  if (scheme === 'http' || scheme === 'https') return parseError(url);
  return scheme === 'oci' && has(client, 'staticOciHelmRepositories')
    ? "'oci' URL scheme cannot be used with 'default' HelmRepository type"
    : `scheme "${scheme}" not supported`;
}

function fetch({ object, waited }: FetchInput, client: Client): Fetched {
  const spec: HelmRepositorySpec = object.spec ?? {};
  const { url = '' } = spec;
  const identity = helmIdentity(client, spec, `${object.metadata.namespace}/${spec.secretRef?.name}`);
  const invalid = urlError(client, url);
  if (invalid) stop(helmRepository.urlInvalid({ error: invalid }));
  const session = new Session(client, url, { timeout: remoteTimeout(spec), waited });
  const refusal = session.request('GET index.yaml', identity);
  if (refusal) {
    const error = httpError(refusal, `${url.replace(/\/+$/, '')}/index.yaml`);
    stop(helmRepository.indexUnavailable({ error }, client));
  }
  const { remote } = session;
  const digest = digestOf(remote ? [remote.name, remote.charts] : url);
  const revision = has(client, 'revisionNamesAlgorithm') ? `sha256:${digest}` : digest;
  return unlessStored(object, {
    artifact: newArtifact(object, revision, `index-${digest}.yaml`, digest),
    content: remote ? { index: indexOf(remote) } : { assumed: true },
    text: helmRepository.stored({ revision }, client),
  });
}

const work = sourceChart(fetch, {
  authenticating: { always: [{ guard: credentialsUnreadable, target: 'Generic' }, { target: 'fetchingIndex' }] },
  fetchingIndex: {
    always: [
      { guard: met(helmRepository.urlInvalid), target: 'Stalling' },
      { guard: met(helmRepository.indexUnavailable), target: 'Generic' },
      { target: 'fetched' },
    ],
  },
});

export const helmRepositories = sourceController({
  name: 'helmrepository',
  kind: HELM_REPOSITORY,
  handles: (object, settings) => !isOci({ settings }, object.spec),
  work,
});
