import { parseError, pathOf, schemeOf } from '../../remotes/address.js';
import { digestOf, entryOf } from '../../remotes/content.js';
import { indexOf, pathWithin } from '../../remotes/holdings.js';
import type { Remote } from '../../remotes/remote.js';
import { NOT_FOUND, Session } from '../../remotes/session.js';
import { httpError } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import { stop } from '../common/calls.js';
import { type FetchInput, met } from '../common/fetch-stages.js';
import { fluxGroupKind } from '../kinds.js';
import { newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { credentialsUnusable, type HelmRepositorySpec, helmIdentity, isOci } from './helm-auth.js';
import { helmRepository } from './messages.js';
import { type Fetched, sourceChart, unlessStored } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { remoteTimeout } from './summary.js';

// Source: source-controller v0.20.1, v1.0.1 and v1.9.1, helmrepository_controller.go.

export const HELM_REPOSITORY = fluxGroupKind('HelmRepository');

/** A URL that goes on past the repository, to its index or to one of its charts, has no index below it. */
function isPastIndex(remote: Remote | undefined, url: string): boolean {
  const rest = remote ? pathWithin(remote, url) : '';
  return /(^|\/)index\.yaml$|\.tgz$/.test(pathOf(url)) || entryOf(remote?.charts, rest) !== undefined;
}

function fetch({ object, waited }: FetchInput, client: Client): Fetched {
  const spec: HelmRepositorySpec = object.spec ?? {};
  const { url = '' } = spec;
  const scheme = schemeOf(url);
  const isMistyped = scheme === 'oci' && has(client, 'staticOciHelmRepositories');
  const invalid = isMistyped ? helmRepository.typeNotOci({}) : parseError(url);
  if (invalid) stop(helmRepository.urlInvalid({ error: invalid }));
  const identity = helmIdentity(client, spec);
  if (scheme === 'oci' && has(client, 'ociHelmRepositories')) {
    stop(helmRepository.indexUnavailable({ error: helmRepository.indexNotInRegistry({}, client) }, client));
  }
  if (scheme !== 'http' && scheme !== 'https') stop(helmRepository.schemeUnsupported({ scheme }));
  const session = new Session(client, url, { timeout: remoteTimeout(spec), waited });
  const refusal =
    session.request('GET index.yaml', identity) ?? (isPastIndex(session.remote, url) ? NOT_FOUND : undefined);
  if (refusal) {
    const error = httpError(refusal, `${url.replace(/\/+$/, '')}/index.yaml`);
    stop(helmRepository.indexUnavailable({ error }, client));
  }
  session.assumeSameRepository();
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
  authenticating: { always: [{ guard: credentialsUnusable, target: 'Generic' }, { target: 'fetchingIndex' }] },
  fetchingIndex: {
    always: [
      { guard: met(helmRepository.urlInvalid, helmRepository.schemeUnsupported), target: 'Stalling' },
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
