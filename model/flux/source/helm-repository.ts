import { parseError, schemeOf } from '../../remotes/address.js';
import { digestOf } from '../../remotes/content.js';
import { indexOf } from '../../remotes/holdings.js';
import { Session } from '../../remotes/session.js';
import { httpError } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import { fluxGroupKind } from '../kinds.js';
import { newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { type HelmRepositorySpec, helmIdentity, isOci } from './helm-access.js';
import { stop } from './problem.js';
import { type Fetched, type FetchInput, sourceChart, unlessStored } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { timeoutOf } from './summary.js';

// Source: source-controller v0.20.1, v1.0.1 and v1.9.1, helmrepository_controller.go.

export const HELM_REPOSITORY = fluxGroupKind('HelmRepository');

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
  const rewritten = has(client, 'sourceRewrite');
  const identity = helmIdentity(client, spec, `${object.metadata.namespace}/${spec.secretRef?.name}`);
  const invalid = urlError(client, url);
  if (invalid) stop({ reason: 'URLInvalid', message: `invalid Helm repository URL: ${invalid}`, retry: 'stall' });
  const session = new Session(client, url, { timeout: timeoutOf(spec), waited });
  const refusal = session.request('GET index.yaml', identity);
  if (refusal) {
    const error = httpError(refusal, `${url.replace(/\/+$/, '')}/index.yaml`);
    stop(
      rewritten
        ? { reason: 'Failed', message: `failed to fetch Helm repository index: ${error}` }
        : { reason: 'IndexationFailed', message: `failed to download repository index: ${error}` },
    );
  }
  const { remote } = session;
  const digest = digestOf(remote ? [remote.name, remote.charts] : url);
  const revision = has(client, 'revisionNamesAlgorithm') ? `sha256:${digest}` : digest;
  return unlessStored(object, {
    artifact: newArtifact(object, revision, `index-${digest}.yaml`, digest),
    content: remote ? { index: indexOf(remote) } : { assumed: true },
    ...(rewritten
      ? { reason: 'Succeeded', message: `stored artifact: revision '${revision}'` }
      : { reason: 'IndexationSucceed', message: `Fetched revision: ${revision}` }),
  });
}

export const helmRepositories = sourceController({
  name: 'helmrepository',
  kind: HELM_REPOSITORY,
  handles: (object, settings) => !isOci({ settings }, object.spec),
  work: sourceChart('helmRepository', fetch),
});
