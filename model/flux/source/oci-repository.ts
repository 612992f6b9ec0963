import { parseKey } from '../../kubernetes/object.js';
import { digestOf } from '../../remotes/content.js';
import { canonicalName, digestError, repositoryNameError } from '../../remotes/image-name.js';
import { type Identity, Session } from '../../remotes/session.js';
import { registryError, TAG_LIST } from '../../remotes/wording.js';
import type { Client } from '../../runtime/client.js';
import { stop, wrapping } from '../common/calls.js';
import { conditionOf } from '../common/conditions.js';
import { type FetchInput, met } from '../common/fetch-stages.js';
import { fluxGroupKind } from '../kinds.js';
import { artifactOf, newArtifact } from './artifact.js';
import { has } from './behaviours.js';
import { cloudIdentity, lacksIdentityGate } from './credentials.js';
import { isExact } from './git-checkout.js';
import { common, oci, verification } from './messages.js';
import { type OciSpec, pull, resolveTag, unpack } from './oci-content.js';
import { accountSecrets, keychainIdentity } from './pull-secrets.js';
import { checkCertificates, checkProxy, lookUpSecret, readSecret, refuse } from './secret.js';
import { type Fetched, isStored, sourceChart } from './source-chart.js';
import { sourceController } from './source-controller.js';
import { remoteTimeout, VERIFIED } from './summary.js';
import { requireVerifier } from './verification.js';
import type { SourceError, WorkingCopy } from './working-copy.js';

// Source: source-controller v1.4.1 and v1.9.1, ocirepository_controller.go.

function authenticate(session: Session, spec: OciSpec): Identity {
  const { client, url } = session;
  const { secretRef, certSecretRef } = spec;
  const path = `${parseKey(client.key).namespace}/${secretRef?.name}`;
  const own = wrapping(client, oci.secretUnreadable, {}, () => {
    const named = secretRef && wrapping(client, oci.secretMissing, { path }, () => readSecret(client, secretRef));
    return keychainIdentity(session, [...(named ? [named] : []), ...accountSecrets(client, spec.serviceAccountName)]);
  });
  wrapping(client, oci.proxyUnusable, {}, () => checkProxy(client, spec.proxySecretRef));
  if (!own && lacksIdentityGate(client, spec)) {
    const withoutFetchFailed: SourceError = { ...common.identityGateOff({}, client), shownAs: [] };
    stop(withoutFetchFailed);
  }
  if (certSecretRef) {
    wrapping(client, oci.tlsUnusable, { url }, () => checkCertificates(client, lookUpSecret(client, certSecretRef)));
  }
  return own ?? cloudIdentity(spec);
}

function urlError(client: Client, url: string): string | undefined {
  if (!url.startsWith('oci://')) return oci.urlNotOci({});
  const name = url.slice('oci://'.length);
  const tag = /\/[^:]*:([^:]*)/.exec(name)?.[1];
  // The release that made OCI HelmRepositories static also began to parse the URL as a repository.
  return tag && !has(client, 'staticOciHelmRepositories') ? oci.urlHasTag({ tag }) : repositoryNameError(name);
}

function verify(client: Client, copy: WorkingCopy, spec: OciSpec, revision: string, subject: string): void {
  if (!spec.verify) copy.clear(VERIFIED);
  const { object } = copy;
  const isCurrent = conditionOf(object, VERIFIED)?.observedGeneration === object.metadata.generation;
  if (!spec.verify || (isCurrent && artifactOf(object)?.revision === revision)) return;
  requireVerifier(client, spec.verify, subject, false);
  copy.verified(verification.revisionVerified({ revision }));
}

function fetch({ object, waited }: FetchInput, client: Client, copy: WorkingCopy): Fetched {
  const spec: OciSpec = object.spec ?? {};
  const { url = '', ref: { digest, semver } = {}, ignore, layerSelector } = spec;
  const session = new Session(client, url, { timeout: remoteTimeout(spec), waited });
  const identity = authenticate(session, spec);
  const invalid = urlError(client, url);
  if (invalid) stop(oci.urlInvalid({ url, error: invalid }));
  const get = (resource: string): void => {
    const refusal = session.request(`GET ${resource.replace(/\?.*/, '')}`, identity);
    if (refusal) refuse(registryError(refusal, url, resource, spec.insecure));
  };
  const tag = wrapping(client, oci.tagUnresolved, { url }, () => {
    if (semver && !digest) get(TAG_LIST);
    return digest || resolveTag(client, session.remote, spec);
  });
  const manifest = () => {
    get(`manifests/${tag}`);
    return pull(client.world, session.remote, spec, tag);
  };
  // A pinned digest is its own revision, so the registry is asked only if that is not in storage.
  const tagged = wrapping(client, oci.pullFailed, {}, () => {
    const malformed = digest && digestError(digest);
    return malformed ? refuse(malformed) : digest ? undefined : manifest();
  });
  const id = tagged?.id ?? tag.slice('sha256:'.length);
  const revision = digest || (has(client, 'revisionNamesAlgorithm') ? `${tag}@sha256:${id}` : `${tag}/${id}`);
  const name = canonicalName(url.slice('oci://'.length));
  if (artifactOf(object)?.revision !== revision) {
    copy.building(oci.newRevision({ revision, reference: `${name}${digest ? '@' : ':'}${tag}` }));
  }
  verify(client, copy, spec, revision, `${name}@sha256:${id}`);
  const artifact = newArtifact(
    object,
    revision,
    `sha256:${id}.tar.gz`,
    digestOf([id, ignore ?? '', layerSelector ?? {}]),
  );
  const found = { artifact, text: oci.stored({ revision }) };
  if (isStored(object, artifact)) return found;
  const pulled = tagged ?? wrapping(client, oci.digestNotPulled, { url }, manifest);
  if (!pulled.layers && layerSelector?.mediaType) client.assume('The artifact is taken to have the selected layer.');
  if (!pulled.content.chart) session.assumeSameRepository();
  if (!pulled.content.chart && !digest && session.remote?.tags.length === 0 && isExact(pulled.content)) {
    client.assume(`The tag ${tag} is taken to exist, since the remote ${session.remote.name} lists no tags.`);
  }
  const content = unpack(pulled, spec);
  copy.observe({ observedIgnore: ignore, observedLayerSelector: layerSelector });
  return { ...found, content };
}

const work = sourceChart(fetch, {
  authenticating: {
    always: [
      { guard: met(oci.secretUnreadable, oci.proxyUnusable, oci.tlsUnusable), target: 'Generic' },
      { guard: met(common.identityGateOff), target: 'Stalling' },
      { target: 'resolvingTag' },
    ],
  },
  resolvingTag: {
    always: [
      { guard: met(oci.urlInvalid), target: 'Stalling' },
      { guard: met(oci.tagUnresolved, oci.pullFailed), target: 'Generic' },
      { target: 'verifying' },
    ],
  },
  verifying: { always: [{ guard: met(verification.notVerified), target: 'Generic' }, { target: 'pulling' }] },
  pulling: {
    always: [
      { guard: met(oci.digestNotPulled, oci.noLayers, oci.layerNotFound, oci.layerNotTarball), target: 'Generic' },
      { target: 'fetched' },
    ],
  },
});

export const ociRepositories = sourceController({ name: 'ocirepository', kind: fluxGroupKind('OCIRepository'), work });
